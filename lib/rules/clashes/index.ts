/** What only one object of a cluster can have. */
import type { ReportOptions, RuleInfo } from '../../core/finding';
import { fingerprint, type Value } from '../../core/value';
import { describeObject, objectKey } from '../../kubernetes/identity';
import type { Field } from '../../schema/field';
import { type CheckedObject, type DeclaredObject, rootOf } from '../checked-object';
import { fieldsAt, ingressClassOf } from '../wiring/fields-at';
import type { ObjectIndex } from '../wiring/object-index';
import { duplicateObject } from '../wiring/rules';
import { alreadyTaken, duplicatePath, sharedSelector } from './rules';

interface Exclusive {
  readonly field: Field;
  /** Completes "… has". */
  readonly what: string;
  /** What else must be equal for two of them to clash. */
  readonly scope?: (Value | undefined)[];
  /** What it is used for. An object clashes with itself only where this differs. */
  readonly use?: Value;
  readonly options?: ReportOptions;
}

interface Clash {
  readonly kinds: readonly string[];
  readonly exclusivesOf: (root: Field, subject: CheckedObject) => Exclusive[];
  readonly rule: RuleInfo;
  /** Completes "… has it too, and". */
  readonly outcome: string;
  readonly fix?: string;
}

function addressesOf(service: Field): Exclusive[] {
  const [type, ip] = [service.at('spec', 'type').text, service.at('spec', 'clusterIP')];
  const hasNodePorts = type === 'NodePort' || type === 'LoadBalancer';
  const ports = hasNodePorts ? ['spec.ports[].nodePort', 'spec.healthCheckNodePort'] : [];
  return [
    ...(ip.text && ip.text !== 'None' ? [{ field: ip, what: `the cluster IP ${ip.text}` }] : []),
    ...ports
      .flatMap((path) => fieldsAt(service, path))
      .flatMap((field) => (field.number ? { field, what: `the node port ${field.number}` } : [])),
  ];
}

function defaultClass(kind: string, ...annotations: string[]): Clash {
  const exclusivesOf = (root: Field): Exclusive[] =>
    annotations
      .map((key) => root.at('metadata', 'annotations', `${key}.kubernetes.io/is-default-class`))
      .filter(({ text }) => text === 'true')
      .map((field) => ({ field, what: 'the place of the default class', options: { severity: 'warning' } }));
  return { kinds: [kind], exclusivesOf, rule: alreadyTaken, outcome: 'whichever is created last wins' };
}

/** With these annotations, controllers tell requests for one host and path apart, or merge the Ingresses. */
const ROUTES_BY_MORE =
  /canary|entrypoints|router\.(priority|tls$)|konghq\.com\/(headers|methods|snis|protocols)|mergeable|predicate|conditions\.|listen-port/;
/** Each Ingress of these classes gets a load balancer of its own. */
const OWN_BALANCER = /^(alb|gce|tailscale)\b/;

function pathsOf(ingress: Field, { identity }: CheckedObject): Exclusive[] {
  const annotations = ingress.at('metadata', 'annotations');
  const className = ingressClassOf(ingress);
  const isApart = annotations.entries.some(({ name }) => name === undefined || ROUTES_BY_MORE.test(name));
  if (isApart || annotations.isUnknown || OWN_BALANCER.test(className.text ?? '')) return [];
  // The webhook of ingress-nginx refuses the second.
  const isNginx = className.text === 'nginx';
  return fieldsAt(ingress, 'spec.rules[]').flatMap((rule) => {
    const host = rule.get('host');
    if (host.isEmpty && !isNginx) return [];
    return fieldsAt(rule, 'http.paths[]').map((entry) => {
      const [path, type] = [entry.get('path'), entry.get('pathType')];
      return {
        field: path,
        what: `the path ${path.isEmpty ? '"/"' : path.shown} of ${host.isEmpty ? 'any host' : host.shown}`,
        scope: [className.value, host.value, path.value || '/', type.isUnknown ? type.value : type.text === 'Exact'],
        use: [identity.namespace ?? null, entry.get('backend').value ?? null],
        options: isNginx ? { severity: 'error' } : {},
      };
    });
  });
}

/** Only a route that names its hosts, and a match that asks for nothing but a path. */
function matchesOf(route: Field, { identity }: CheckedObject): Exclusive[] {
  const gateways = fieldsAt(route, 'spec.parentRefs[]').filter(
    (each) => each.get('kind').textOr('Gateway') === 'Gateway',
  );
  const listeners = gateways.map((parent) => [
    parent.get('namespace').value ?? identity.namespace,
    ...['name', 'sectionName', 'port'].map((key) => parent.get(key).value),
  ]);
  const paths = fieldsAt(route, 'spec.rules[].matches[]').filter(
    (match) => match.has('path') && match.entries.length === 1,
  );
  return paths.flatMap((match) => {
    const [path, type] = [match.at('path', 'value'), match.at('path', 'type')];
    const use = [identity.namespace ?? null, match.parent?.parent?.get('backendRefs').value ?? null];
    return fieldsAt(route, 'spec.hostnames[]').flatMap((host) =>
      listeners.map((listener) => ({
        field: path,
        what: `the path ${path.isEmpty ? '"/"' : path.shown} of ${host.shown}`,
        scope: [...listener, host.value, path.value || '/', type.value ?? 'PathPrefix'],
        use,
      })),
    );
  });
}

const TO_ONE = 'the server gives it to one';

const CLASHES: readonly Clash[] = [
  { kinds: ['Service'], exclusivesOf: addressesOf, rule: alreadyTaken, outcome: TO_ONE },
  {
    kinds: ['PriorityClass.scheduling.k8s.io'],
    exclusivesOf: (root) =>
      fieldsAt(root, 'globalDefault').flatMap((field) =>
        field.boolean ? { field, what: 'the place of the default priority' } : [],
      ),
    rule: alreadyTaken,
    outcome: TO_ONE,
  },
  defaultClass('StorageClass.storage.k8s.io', 'storageclass', 'storageclass.beta'),
  defaultClass('IngressClass.networking.k8s.io', 'ingressclass'),
  {
    kinds: ['PersistentVolumeClaim'],
    exclusivesOf: (root) =>
      fieldsAt(root, 'spec.volumeName').flatMap((field) =>
        field.text ? { field, what: `the PersistentVolume ${field.text}`, options: { onCreate: 'broken' } } : [],
      ),
    rule: alreadyTaken,
    outcome: 'one of the two would stay Pending',
  },
  {
    kinds: ['Ingress.networking.k8s.io'],
    exclusivesOf: pathsOf,
    rule: duplicatePath,
    outcome: 'only one backend would get the requests',
  },
  {
    kinds: ['HTTPRoute.gateway.networking.k8s.io'],
    exclusivesOf: matchesOf,
    rule: duplicatePath,
    outcome: 'only one backend would get the requests',
  },
  {
    kinds: ['Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps'],
    exclusivesOf: (root, { identity }) =>
      fieldsAt(root, 'spec.selector').map((field) => ({
        field,
        what: 'this selector',
        scope: [identity.namespace, field.value],
      })),
    rule: sharedSelector,
    outcome: "autoscalers, budgets and kubectl would take each one's pods for the other's",
    fix: 'give each a label of its own, in its selector and in its pod template.',
  },
];

export function checkDuplicates(subjects: readonly CheckedObject[], raw: readonly DeclaredObject[]): void {
  const seen = new Map<string, CheckedObject>();
  for (const subject of subjects) {
    const { identity, conditional, rendered } = subject;
    // Helm passes over a CRD of crds/ that exists.
    if (conditional || rendered?.inCrds || identity.kind === undefined || identity.name === undefined) continue;
    const key = objectKey(identity);
    const first = seen.get(key);
    if (first === undefined) {
      seen.set(key, subject);
      continue;
    }
    const [other, user] = rendered && !first.rendered ? [subject, first] : [first, subject];
    reportDuplicate(user, other);
    // Each of two stacks hears of it, since a test may look at only one.
    if (other.stack !== user.stack) reportDuplicate(other, user);
  }
  for (const other of raw) {
    const twin = other.conditional ? undefined : seen.get(objectKey(other.identity));
    // An override may give a raw resource another name.
    if (twin) reportDuplicate(twin, other, { severity: 'warning' });
  }
}

function reportDuplicate(
  { identity, context }: CheckedObject,
  { rendered, construct }: Pick<CheckedObject, 'rendered' | 'construct'>,
  options?: ReportOptions,
): void {
  const owner = rendered ? `installed by the chart of ${construct} (${rendered.file})` : `declared by ${construct}`;
  const message = `${describeObject(identity)} is ${owner} too.`;
  context.reporter.report(duplicateObject, ['metadata', 'name'], message, 'remove or rename one of the two.', options);
}

export function checkClashes(index: ObjectIndex): void {
  for (const { kinds, exclusivesOf, rule, outcome, fix = 'change or remove it in one of the two.' } of CLASHES) {
    const holders = new Map<string, { holder: CheckedObject; use?: Value }>();
    const subjects = index.ofKind(...kinds).filter(({ conditional }) => !conditional);
    // The later of two is reported, and the user's own object is the easier to change.
    for (const subject of subjects.sort((a, b) => Number(!a.rendered) - Number(!b.rendered))) {
      for (const { field, what, scope = [], use, options } of exclusivesOf(rootOf(subject), subject)) {
        const key = [what, ...scope].map(fingerprint).join();
        const first = holders.get(key) ?? { holder: subject, use };
        holders.set(key, first);
        const isSame = objectKey(first.holder.identity) === objectKey(subject.identity);
        if (isSame && (first.holder !== subject || fingerprint(first.use) === fingerprint(use))) continue;
        const message = `${describeObject(first.holder.identity)} has ${what} ${isSame ? 'twice' : 'too'}, and ${outcome}.`;
        field.report(rule, message, fix, options);
      }
    }
  }
}
