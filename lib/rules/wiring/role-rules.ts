/** The API server takes any word in a role's rule, and one that names nothing grants nothing. */
import { once } from '../../core/once';
import { editDistance, nearest } from '../../core/suggest';
import { valueAt } from '../../core/value';
import { groupOf } from '../../kubernetes/identity';
import { allBuiltinKinds } from '../../schema/builtin';
import type { Field } from '../../schema/field';
import { rootOf } from '../checked-object';
import { fieldsAt } from './fields-at';
import { isNearName, MOST_COMPARED } from './near-names';
import type { ObjectIndex } from './object-index';
import { unknownPermission } from './rules';

const VERBS = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete', 'deletecollection'];
const SPECIAL_VERBS = /^(\*|bind|escalate|use|approve|sign|attest|proxy|impersonate.*|.*[-:].*)$/;

/** What people write for a verb, and what grants it. */
const MEANT_VERBS = new Map([
  ...['read', 'view', 'describe'].map((word) => [word, 'get, list and watch'] as const),
  ...['write', 'edit', 'apply', 'modify'].map((word) => [word, 'create, update and patch'] as const),
  ['exec', 'create on pods/exec'],
  ['logs', 'get on pods/log'],
  ['remove', 'delete'],
  ['all', '"*"'],
]);

/** Resources that have no stored kind among the bundled ones, or that older clusters had. */
const OTHER_RESOURCES: Readonly<Record<string, string>> = {
  '': 'bindings componentstatuses groups users',
  'authentication.k8s.io': 'selfsubjectreviews tokenreviews uids userextras',
  'authorization.k8s.io':
    'localsubjectaccessreviews selfsubjectaccessreviews selfsubjectrulesreviews subjectaccessreviews',
  'certificates.k8s.io': 'signers',
  policy: 'podsecuritypolicies',
  extensions: 'podsecuritypolicies',
};

const POD_SUBRESOURCES = ['attach', 'binding', 'eviction', 'exec', 'log', 'portforward', 'proxy', 'resize', 'status'];

/** The resources of each API group, each under its plural. */
type Groups = ReadonlyMap<string, ReadonlySet<string>>;

function grouped(resources: readonly (readonly [group: string, plural: string])[]): Groups {
  const groups = new Map<string, Set<string>>();
  for (const [group, plural] of resources) groups.set(group, (groups.get(group) ?? new Set<string>()).add(plural));
  return groups;
}

const builtinGroups = once(() =>
  grouped([
    ...allBuiltinKinds().map(({ apiVersion, plural }) => [groupOf(apiVersion), plural] as const),
    ...Object.entries(OTHER_RESOURCES).flatMap(([group, all]) => all.split(' ').map((each) => [group, each] as const)),
  ]),
);

function customGroups(index: ObjectIndex): Groups {
  return grouped(
    index.ofKind('CustomResourceDefinition.apiextensions.k8s.io').flatMap(({ object }) => {
      const [group, plural] = [valueAt(object, 'spec', 'group'), valueAt(object, 'spec', 'names', 'plural')];
      return typeof group === 'string' && typeof plural === 'string' ? [[group, plural] as const] : [];
    }),
  );
}

function checkVerb(verb: Field, isBuiltin: boolean): void {
  const { text } = verb;
  if (!text || VERBS.includes(text) || SPECIAL_VERBS.test(text)) return;
  // An extension may ask the authorizer about verbs of its own.
  const meant = VERBS.find((known) => isNearName(text, known)) ?? (isBuiltin ? MEANT_VERBS.get(text) : undefined);
  if (meant) verb.report(unknownPermission, `Kubernetes has no verb ${verb.shown}.`, `did you mean ${meant}?`);
}

/** The group that was meant by one that can't exist. That of a CRD has a dot, and no group has a version. */
function meantGroup(text: string): string | undefined {
  const builtin = [...builtinGroups().keys()];
  if (builtin.includes(text)) return undefined;
  if (/^(core|api|(core\/)?v1)$/.test(text)) return '';
  if (/\/v\d\w*$/.test(text)) return groupOf(text);
  return builtin.find((group) => group !== '' && (group.startsWith(`${text}.`) || editDistance(text, group, 1) <= 1));
}

const isPluralOf = (plural: string, word: string): boolean =>
  isNearName(word, plural) || [`${word}es`, word.replace(/y$/, 'ies')].some((each) => each.toLowerCase() === plural);

/** Why a resource is in none of these groups, and the fix. `isGranted` tells of the role's other rules. */
function faultOf(
  resource: string,
  groups: readonly string[],
  custom: Groups,
  isGranted: (group: string, resource: string) => boolean,
): [message: string, fix: string] | undefined {
  const builtin = builtinGroups();
  const offered = groups.map((group) => builtin.get(group) ?? custom.get(group));
  if (offered.some((resources) => resources?.has(resource) ?? true)) return undefined;
  const where = `The API group ${groups.map((group) => `"${group}"`).join(' or ')} has no resource "${resource}"`;
  const message = `${where}, so this grants nothing.`;

  const homes = [...builtin].flatMap(([group, resources]) => (resources.has(resource) ? group : []));
  if (homes.length > 0 && groups.every((group) => builtin.has(group))) {
    return homes.some((home) => isGranted(home, resource)) ? undefined : [message, `list it under "${homes[0]}".`];
  }
  // A newer cluster, or a CRD from elsewhere, may have a resource that is unknown here.
  const candidates = offered.flatMap((resources) => [...(resources ?? [])].slice(0, MOST_COMPARED));
  const meant = candidates.find((plural) => isPluralOf(plural, resource));
  return meant === undefined || groups.some((group) => isGranted(group, meant))
    ? undefined
    : [message, `did you mean ${meant}?`];
}

const textsIn = (rule: Field, key: string): string[] => rule.get(key).items.map(({ text = '*' }) => text);

function checkRules(rules: readonly Field[], custom: Groups): void {
  const granted = once(() =>
    grouped(
      rules.flatMap((rule) =>
        textsIn(rule, 'apiGroups').flatMap((group) => textsIn(rule, 'resources').map((each) => [group, each] as const)),
      ),
    ),
  );
  const isGranted = (group: string, resource: string): boolean =>
    [group, '*'].some((key) => granted().get(key)?.has(resource) || granted().get(key)?.has('*'));

  for (const rule of rules) {
    const groups = textsIn(rule, 'apiGroups');
    if (groups.length === 0) continue;
    const isBuiltin = groups.every((group) => builtinGroups().has(group));
    for (const verb of rule.get('verbs').items) checkVerb(verb, isBuiltin);
    for (const group of rule.get('apiGroups').items) {
      const meant = group.text === undefined || custom.has(group.text) ? undefined : meantGroup(group.text);
      if (meant === undefined || groups.includes(meant)) continue;
      group.report(unknownPermission, `There is no API group ${group.shown}.`, `did you mean "${meant}"?`);
    }
    for (const field of rule.get('resources').items) {
      const [resource = '*', subresource] = field.text?.split('/') ?? [];
      const fault = resource === '*' ? undefined : faultOf(resource, groups, custom, isGranted);
      if (fault) field.report(unknownPermission, ...fault);
      const meant = resource === 'pods' && subresource && nearest(subresource, POD_SUBRESOURCES);
      if (!meant || meant === subresource || isGranted('', `pods/${meant}`)) continue;
      field.report(unknownPermission, `Pods have no subresource "${subresource}".`, `did you mean pods/${meant}?`);
    }
  }
}

export function checkRoleRules(index: ObjectIndex): void {
  const custom = once(() => customGroups(index));
  for (const role of index.ofKind('Role.rbac.authorization.k8s.io', 'ClusterRole.rbac.authorization.k8s.io')) {
    checkRules(fieldsAt(rootOf(role), 'rules[]'), custom());
  }
}
