import type { TerraformResource } from 'cdktf';
import { namespaceKeys, prerequisiteKeys, providedKey } from '../kubernetes/ordering';
import type { ExaminedResource } from './declaration';
import type { RawCreator } from './raw-creators';

const PREREQUISITE_KINDS =
  /^(Namespace|CustomResourceDefinition|ServiceAccount|(Priority|Runtime)Class|(Cluster)?Role)$/;

/** Makes each resource wait for those of its stack that create what it needs, such as its Namespace. */
export function orderResources(examined: readonly ExaminedResource[], raw: readonly RawCreator[]): void {
  const providers = new Map<string, TerraformResource>();
  for (const { cluster, normalised, identity, resource } of raw) {
    providers.set(`${cluster} ${providedKey(normalised, identity)}`, resource);
  }
  for (const { reading, subjects, cluster } of examined) {
    for (const { normalised, identity } of subjects) {
      if (!PREREQUISITE_KINDS.test(identity.kind ?? '')) continue;
      providers.set(`${cluster} ${providedKey(normalised, identity)}`, reading.resource);
    }
  }
  if (providers.size === 0) return;

  for (const { reading, subjects, cluster, emission } of examined) {
    // Two releases may each hold what the other refers to: only Namespaces and CRDs have a release to themselves.
    const keys = subjects.flatMap(({ normalised, identity, delivery }) =>
      delivery === 'helm' ? prerequisiteKeys({}, identity) : prerequisiteKeys(normalised, identity),
    );
    for (const key of [...keys, ...namespaceKeys(emission.attributes.namespace)]) {
      const provider = providers.get(`${cluster} ${key}`);
      if (provider !== undefined && provider !== reading.resource) reading.after.add(provider);
    }
  }
}
