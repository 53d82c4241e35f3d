import { TerraformResource } from 'cdktf';
import { unknownsIn } from '../../core/value';
import { namespaceKeys, prerequisiteKeys, providedKey } from '../../kubernetes/ordering';
import { reversedDependency } from '../../rules/constructs/rules';
import type { Prerequisite } from '../../rules/checked-object';
import { resolveIn } from '../../terraform/tokens/references';
import { addressOf } from './resource-address';
import type { ExaminedResource } from '../safe-resource';
import { overriddenMeta } from '../../terraform/internals/meta-arguments';
import type { RawPrerequisite } from '../read/raw-prerequisites';
import { constructsOf } from '../stack-tree';

const PREREQUISITE_KINDS =
  /^(Namespace|CustomResourceDefinition|ServiceAccount|(Priority|Runtime)Class|(Cluster)?Role)$/;
const ADDRESS = /\b[a-z]\w*_\w+\.[\w-]+/g;

/** What the resources of a stack wait for, so that no order is added that would close a circle. */
class Dependencies {
  private readonly safe: ReadonlyMap<TerraformResource, ExaminedResource>;
  private readonly written = new Map<TerraformResource, TerraformResource[]>();
  private byAddress?: ReadonlyMap<string, TerraformResource>;

  constructor(examined: readonly ExaminedResource[]) {
    this.safe = new Map(examined.map((resource) => [resource.reading.resource, resource]));
  }

  leadsTo(from: TerraformResource, to: TerraformResource, seen = new Set<TerraformResource>()): boolean {
    if (from === to) return true;
    if (seen.has(from)) return false;
    seen.add(from);
    const next = [...this.writtenFor(from), ...(this.safe.get(from)?.reading.after ?? [])];
    return next.some((resource) => this.leadsTo(resource, to, seen));
  }

  /** By `dependsOn`, or by a reference in a safe resource. */
  private writtenFor(resource: TerraformResource): TerraformResource[] {
    let found = this.written.get(resource);
    if (found === undefined) {
      const { cdktfStack: stack, dependsOn } = resource;
      const references = unknownsIn(this.safe.get(resource)?.emission.attributes).map(String);
      const text = JSON.stringify([
        references,
        resolveIn(stack, [dependsOn, overriddenMeta(resource, 'depends_on')], false),
      ]);
      found = (text.match(ADDRESS) ?? []).flatMap((address) => {
        const all = (): TerraformResource[] => constructsOf(stack).filter(TerraformResource.isTerraformResource);
        return (this.byAddress ??= new Map(all().map((each) => [addressOf(each), each]))).get(address) ?? [];
      });
      this.written.set(resource, found);
    }
    return found;
  }
}

/** With `count` or `forEach`, several may stand for one object. */
function indexCreators(examined: readonly ExaminedResource[], raw: readonly RawPrerequisite[]): Map<string, RawPrerequisite[]> {
  const creators = new Map<string, RawPrerequisite[]>();
  const add = (creator: Prerequisite, resource: TerraformResource): void => {
    const key = `${creator.cluster} ${providedKey(creator.normalised, creator.identity)}`;
    creators.set(key, [...(creators.get(key) ?? []), { ...creator, resource }]);
  };
  for (const creator of raw) add(creator, creator.resource);
  for (const { reading, subjects } of examined) {
    for (const subject of subjects)
      if (PREREQUISITE_KINDS.test(subject.identity.kind ?? '')) add(subject, reading.resource);
  }
  return creators;
}

/** Makes each resource wait for those of its stack that create what it needs, such as its Namespace. */
export function orderResources(examined: readonly ExaminedResource[], raw: readonly RawPrerequisite[]): void {
  const creators = indexCreators(examined, raw);
  if (creators.size === 0) return;
  const dependencies = new Dependencies(examined);

  for (const { reading, subjects, cluster, emission } of examined) {
    // Two releases may each hold what the other refers to: only Namespaces and CRDs have a release to themselves.
    const keys = subjects.flatMap(({ normalised, identity, delivery }) =>
      delivery === 'helm' ? prerequisiteKeys({}, identity) : prerequisiteKeys(normalised, identity),
    );
    for (const key of new Set([...keys, ...namespaceKeys(emission.attributes.namespace)])) {
      for (const { resource, identity, construct } of creators.get(`${cluster} ${key}`) ?? []) {
        if (!dependencies.leadsTo(resource, reading.resource)) {
          reading.after.add(resource);
        } else if (resource !== reading.resource && identity.kind === 'Namespace') {
          const message = `${construct} creates the namespace of this, and waits for this: a first apply would fail.`;
          reading.place.report(
            reversedDependency,
            [],
            message,
            'remove that dependsOn, or create the Namespace apart.',
          );
        }
      }
    }
  }
}
