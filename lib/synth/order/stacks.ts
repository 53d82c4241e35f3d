/** What ties one stack to another: a Namespace or a CRD that the other brings. */
import type { TerraformStack } from 'cdktf';
import { NAME_THE_CLUSTERS } from '../../check/check-input';
import { namedObjectsOf } from '../../check/objects-of';
import { groupBy } from '../../core/group-by';
import { type Cluster, compareClusters } from '../../kubernetes/cluster';
import { describeObject } from '../../kubernetes/identity';
import { MOST_COMPARED } from '../../rules/wiring/near-names';
import { lookupKey } from '../../rules/wiring/object-index';
import type { CheckedResource } from '../checked-resource';
import type { RawObject } from '../read/raw-objects';
import { leadsTo } from './dependency-graph';
import { keysInTemplates, prerequisiteKeysOf, prerequisitesOf, prerequisitesOfRaw } from './needs';
import type { NamespaceCreators } from './release-namespaces';

interface Supplier {
  readonly key: string;
  readonly stack: TerraformStack;
  readonly cluster?: Cluster;
}

function suppliersIn(resources: readonly CheckedResource[], raw: readonly RawObject[]): Supplier[] {
  return [
    ...resources.flatMap((checked) => {
      const keys = [...namedObjectsOf(checked).flatMap(prerequisiteKeysOf), ...keysInTemplates(checked)];
      return keys.map((key) => ({ key, stack: checked.resource.cdktfStack, cluster: checked.cluster }));
    }),
    ...raw.flatMap((object) => {
      const [stack, { cluster }] = [object.resource?.cdktfStack, object.identity];
      return stack ? prerequisiteKeysOf(object).map((key) => ({ key, stack, cluster })) : [];
    }),
  ];
}

/** The stacks that each stack of an App needs. It takes all their resources, in the order of the stacks' names. */
export function relateStacks(
  resources: readonly CheckedResource[],
  raw: readonly RawObject[],
  creatorsOn: (cluster: string) => NamespaceCreators,
): Map<TerraformStack, Set<TerraformStack>> {
  const suppliers = suppliersIn(resources, raw);
  const onCluster = groupBy(suppliers, ({ cluster, key }) => `${cluster?.key} ${key}`);
  const anywhere = groupBy(suppliers, ({ key }) => key);
  const needed = new Map<TerraformStack, Set<TerraformStack>>();
  const noted = new Set<TerraformStack>();
  /** Once for each stack: that it may share its cluster with one of these. */
  const noteUnknownCluster = (user: CheckedResource, others: readonly Supplier[] = [], what: string): void => {
    const { resource, cluster, reporter } = user;
    if (noted.has(resource.cdktfStack)) return;
    const mayShare = (each: Supplier): boolean | undefined =>
      each.stack !== resource.cdktfStack && each.cluster && compareClusters(each.cluster, cluster) === 'unknown';
    const other = others.slice(0, MOST_COMPARED).find(mayShare);
    if (other === undefined) return;
    noted.add(resource.cdktfStack);
    const reason = `The stack ${other.stack.node.id} ${what}, and synth can't tell whether the two share a cluster.`;
    reporter.unchecked([], `${reason} ${NAME_THE_CLUSTERS}`);
  };

  /** Has `stack` wait for the one that brings `key`. Returns whether any stack of the cluster does. */
  const link = (stack: TerraformStack, cluster: Cluster | undefined, key: string): boolean => {
    const creators = creatorsOn(cluster?.key ?? '').get(key) ?? [];
    const found =
      onCluster.get(`${cluster?.key} ${key}`) ??
      creators.flatMap(({ resource, needs }) =>
        needs && resource.cdktfStack !== stack ? [] : { stack: resource.cdktfStack },
      );
    if (found[0] && !found.some((each) => each.stack === stack))
      needed.set(stack, (needed.get(stack) ?? new Set<TerraformStack>()).add(found[0].stack));
    return found.length > 0;
  };

  for (const user of resources) {
    for (const { key, kind = 'CRD' } of prerequisitesOf(user)) {
      if (!link(user.resource.cdktfStack, user.cluster, key))
        noteUnknownCluster(user, anywhere.get(key), `brings the ${kind} of this`);
    }
  }
  // A stack with no safe construct stays as it is.
  const withSafe = new Set(resources.map(({ resource }) => resource.cdktfStack));
  for (const object of raw) {
    const stack = object.resource?.cdktfStack;
    if (stack && withSafe.has(stack))
      for (const { key } of prerequisitesOfRaw(object)) link(stack, object.identity.cluster, key);
  }

  const objects = resources.flatMap((user) => {
    const [stack, cluster] = [user.resource.cdktfStack, user.cluster];
    return user.objects.map(({ identity }) => ({ key: lookupKey(identity), stack, cluster, identity, user }));
  });
  const twins = groupBy(objects, ({ key }) => key);
  for (const { key, identity, user } of objects)
    noteUnknownCluster(user, twins.get(key), `has ${describeObject(identity)} too`);
  return needed;
}

/** Has the cdktf CLI deploy each stack after those that it needs, and destroy it before them. */
export function addStackDependencies(needed: ReadonlyMap<TerraformStack, ReadonlySet<TerraformStack>>): void {
  for (const [stack, others] of needed) {
    // `addDependency` would search every path between the stacks.
    for (const other of others) {
      if (stack.dependencies.includes(other) || leadsTo(other, stack, ({ dependencies }) => dependencies)) continue;
      stack.dependencies.push(other);
    }
  }
}
