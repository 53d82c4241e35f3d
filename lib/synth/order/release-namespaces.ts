/** The namespaces that only the `createNamespace` of a release brings. */
import type { TerraformResource } from 'cdktf';
import { withLiterals } from '../../check/literal-names';
import { namedObjectsOf } from '../../check/objects-of';
import { groupBy } from '../../core/group-by';
import { visitValues } from '../../core/leaves';
import type { Value } from '../../core/value';
import { asName, isKind, type ObjectId, RELEASE_KIND } from '../../kubernetes/identity';
import { lookupKey } from '../../rules/wiring/object-index';
import { usesOf } from '../../rules/wiring/references';
import { idsOf, IN_EVERY_CLUSTER } from '../../rules/wiring/references/known-names';
import type { CheckedResource } from '../checked-resource';
import type { RawObject } from '../read/raw-objects';
import { namespaceKey } from './needs';

/** A release with `createNamespace`. */
export interface NamespaceCreator {
  readonly resource: TerraformResource;
  /** What it may wait for in that namespace, so that nothing there can safely wait for it. */
  readonly needs?: ObjectId;
}

/** By the `lookupKey` of the Namespace. */
export type NamespaceCreators = ReadonlyMap<string, readonly NamespaceCreator[]>;

interface Release {
  readonly resource: TerraformResource;
  readonly namespace: ObjectId['name'];
  /** Whether its apply may not end without this object. */
  readonly mayNeed: (id: ObjectId) => boolean;
}

const NEEDED_BY_PODS = new Set([
  'Secret',
  'ConfigMap',
  'ServiceAccount',
  'PersistentVolumeClaim',
  'Service',
  RELEASE_KIND,
]);

/** Whether values name an object. A chart starts the names of its objects with that of the release. */
function namesIn(values: Value): (id: ObjectId) => boolean {
  const words = new Set<string>();
  visitValues(values, (leaf) => {
    // Neither a path nor an image's repository is a name.
    const text = String(leaf).replace(/(?<!\/)\/(?!\/)[^\s"',]*/g, '');
    for (const word of text.split(/[^\w.-]+/)) words.add(word);
  });
  const startsSome = (start: string): boolean => [...words].some((word) => word.startsWith(start));
  return ({ kind, name, namespace }) =>
    typeof name === 'string' &&
    (words.has(name) || startsSome(kind === RELEASE_KIND ? `${name}-` : `${name}.${String(namespace)}`));
}

function idsBroughtBy(checked: CheckedResource): ObjectId[] {
  const { release, namedChart } = checked;
  const ids = namedObjectsOf(checked).flatMap(idsOf);
  if (release === undefined || namedChart?.coverage === 'complete') return ids;
  const { name, namespace } = withLiterals(release.props);
  return [...ids, { kind: RELEASE_KIND, name: asName(name), namespace: asName(namespace) }];
}

/** A render shows what the pods mount, but not which Services they call. The values tell of both. */
function safeRelease(checked: CheckedResource): Release | never[] {
  const { resource, release, namedChart } = checked;
  if (release?.props.createNamespace !== true) return [];
  const objects = namedObjectsOf(checked);
  const waits = release.props.wait !== false || Boolean(release.props.atomic);
  const awaited = objects.filter(({ rendered }) => waits || rendered?.hooks.some((event) => event.endsWith('install')));
  const used = new Set(awaited.flatMap(usesOf).flatMap(({ id, isOfPod }) => (isOfPod ? lookupKey(id) : [])));
  const isRendered = namedChart?.coverage === 'complete';
  const isNamed = namesIn(waits || !isRendered ? withLiterals(release.layers.map(({ values }) => values)) : null);
  return {
    resource,
    namespace: asName(withLiterals(release.props.namespace ?? null)),
    mayNeed: (id) =>
      used.has(lookupKey(id)) || ((!isRendered || id.kind === 'Service' || id.kind === RELEASE_KIND) && isNamed(id)),
  };
}

function rawRelease({ resource, identity, normalised }: RawObject): Release | never[] {
  if (resource === undefined || !isKind(identity, '', RELEASE_KIND) || normalised.createNamespace !== true) return [];
  return { resource, namespace: identity.namespace, mayNeed: namesIn(normalised.values ?? null) };
}

/** Takes all that goes to one cluster. */
export function namespaceCreatorsIn(
  resources: readonly CheckedResource[],
  raw: readonly RawObject[],
): NamespaceCreators {
  const releases = [...resources.flatMap(safeRelease), ...raw.flatMap(rawRelease)];
  if (releases.length === 0) return new Map();
  const objects = [
    ...resources.flatMap((checked) => idsBroughtBy(checked).map((id) => ({ id, owner: checked.resource }))),
    ...raw.map(({ identity, resource }) => ({ id: identity, owner: resource })),
  ];
  const creators = groupBy(releases, ({ namespace }) => namespaceKey(namespace));
  for (const name of IN_EVERY_CLUSTER.Namespace ?? []) creators.delete(namespaceKey(name));
  for (const { id } of objects) creators.delete(lookupKey(id));
  const usable = objects.filter(({ id }) => NEEDED_BY_PODS.has(id.kind ?? ''));
  const inside = groupBy(usable, ({ id }) => namespaceKey(id.namespace));
  return new Map(
    [...creators].map(([key, ofNamespace]) => {
      // A release that creates the namespace too waits for no other.
      const others = inside.get(key)?.filter(({ owner }) => !ofNamespace.some(({ resource }) => resource === owner));
      const needed = ({ mayNeed }: Release): ObjectId | undefined => others?.find(({ id }) => mayNeed(id))?.id;
      return [key, ofNamespace.map((release) => ({ resource: release.resource, needs: needed(release) }))];
    }),
  );
}
