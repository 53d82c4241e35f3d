import { TerraformResource } from 'cdktf';
import { scanExpression } from '../../core/hcl-scanner';
import { unknownsIn } from '../../core/value';
import { namespaceKeys, prerequisiteKeys, providedKey } from '../../kubernetes/ordering';
import type { Prerequisite } from '../../rules/checked-object';
import { reversedDependency } from '../../rules/props/rules';
import { overriddenMeta } from '../../terraform/internals/meta-arguments';
import { resolveIn } from '../../terraform/tokens/references';
import type { CheckedResource } from '../checked-resource';
import type { RawPrerequisite } from '../read/raw-prerequisites';
import { constructsOf } from '../stack-tree';
import { addressOf } from './resource-address';

const PREREQUISITE_KINDS =
  /^(Namespace|CustomResourceDefinition|ServiceAccount|(Priority|Runtime)Class|(Cluster)?Role)$/;
const AWAITED_IN_CHARTS = /^(Namespace|CustomResourceDefinition)$/;

/** What each safe resource must wait for, beside its `dependsOn` and its references. */
export type Order = ReadonlyMap<TerraformResource, ReadonlySet<TerraformResource>>;

/** What the resources of a stack wait for, so that no order is added that would close a circle. */
class Dependencies {
  private readonly safe: ReadonlyMap<TerraformResource, CheckedResource>;
  private readonly written = new Map<TerraformResource, TerraformResource[]>();
  private byAddress?: ReadonlyMap<string, TerraformResource>;

  constructor(
    checked: readonly CheckedResource[],
    private readonly order: Order,
  ) {
    this.safe = new Map(checked.map((each) => [each.resource, each]));
  }

  leadsTo(from: TerraformResource, to: TerraformResource, seen = new Set<TerraformResource>()): boolean {
    if (from === to) return true;
    if (seen.has(from)) return false;
    seen.add(from);
    const next = [...this.writtenFor(from), ...(this.order.get(from) ?? [])];
    return next.some((resource) => this.leadsTo(resource, to, seen));
  }

  /** By `dependsOn`, or by a reference in a safe resource. */
  private writtenFor(resource: TerraformResource): TerraformResource[] {
    let found = this.written.get(resource);
    if (found === undefined) {
      const { cdktfStack: stack, dependsOn } = resource;
      const references = unknownsIn(this.safe.get(resource)?.output.attributes).flatMap((token) => token.expressions);
      const named = resolveIn(stack, [dependsOn, overriddenMeta(resource, 'depends_on')], false) as unknown[];
      const expressions = [...references.map(({ hcl }) => hcl), ...named.flat().map(String)];
      found = expressions
        .flatMap((hcl) => scanExpression(hcl).traversals)
        .flatMap(({ steps }) => {
          const address = steps.slice(0, 2).join('.');
          const all = (): TerraformResource[] => constructsOf(stack).filter(TerraformResource.isTerraformResource);
          return (this.byAddress ??= new Map(all().map((each) => [addressOf(each), each]))).get(address) ?? [];
        });
      this.written.set(resource, found);
    }
    return found;
  }
}

/** With `count` or `forEach`, several may stand for one object. */
function indexPrerequisites(
  checked: readonly CheckedResource[],
  raw: readonly RawPrerequisite[],
): Map<string, RawPrerequisite[]> {
  const prerequisites = new Map<string, RawPrerequisite[]>();
  const add = (prerequisite: Prerequisite, resource: TerraformResource): void => {
    const key = `${prerequisite.cluster} ${providedKey(prerequisite.normalised, prerequisite.identity)}`;
    prerequisites.set(key, [...(prerequisites.get(key) ?? []), { ...prerequisite, resource }]);
  };
  for (const prerequisite of raw) add(prerequisite, prerequisite.resource);
  for (const { resource, objects, chart } of checked) {
    for (const object of objects) if (PREREQUISITE_KINDS.test(object.identity.kind ?? '')) add(object, resource);
    for (const object of chart?.objects ?? [])
      if (AWAITED_IN_CHARTS.test(object.identity.kind ?? '')) add(object, resource);
  }
  return prerequisites;
}

/** Makes each resource wait for those of its stack that create what it needs, such as its Namespace. */
export function orderResources(checked: readonly CheckedResource[], raw: readonly RawPrerequisite[]): Order {
  const order = new Map(checked.flatMap(({ resource, after }) => (after.size > 0 ? [[resource, new Set(after)]] : [])));
  const prerequisites = indexPrerequisites(checked, raw);
  if (prerequisites.size === 0) return order;
  const dependencies = new Dependencies(checked, order);

  for (const { resource: waiting, objects, chart, input, output, reporter } of checked) {
    // Two releases may each hold what the other refers to: only Namespaces and CRDs have a release to themselves.
    const keys = [...objects, ...(chart?.objects ?? [])].flatMap(({ normalised, identity, delivery }) =>
      prerequisiteKeys(delivery === 'viaHelm' || delivery === 'rendered' ? {} : normalised, identity),
    );
    for (const key of new Set([...keys, ...namespaceKeys(output.attributes.namespace)])) {
      for (const { resource, identity, construct } of prerequisites.get(`${input.cluster} ${key}`) ?? []) {
        if (!dependencies.leadsTo(resource, waiting)) {
          order.set(waiting, (order.get(waiting) ?? new Set<TerraformResource>()).add(resource));
        } else if (resource !== waiting && identity.kind === 'Namespace') {
          const message = `${construct} creates the namespace of this, and waits for this: a first apply would fail.`;
          reporter.report(reversedDependency, [], message, 'remove that dependsOn, or create the Namespace apart.');
        }
      }
    }
  }
  return order;
}
