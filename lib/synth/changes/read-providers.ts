/** A stack's Kubernetes and Helm providers, as `planChanges` takes them. */
import { TerraformResource, type TerraformStack } from 'cdktf';
import type { Provider } from '../../changes/stack';
import { oncePer } from '../../core/once';
import { Unknown } from '../../core/unknown';
import { isMap, valueAt } from '../../core/value';
import { providerAliasOf } from '../../terraform/internals/meta-arguments';
import { resolveIn } from '../../terraform/tokens/references';
import { addressOf } from '../emit/resource-address';
import type { StackClusters } from '../read/clusters';
import { isSafeResource } from '../safe-resource';
import { constructsOf, providersIn } from '../stack-tree';
import { readArgument } from './read-resource';

const IN_CLUSTER = /^(kubernetes_|helm_|data\.|local\.)/;

function prerequisitesOf(stack: TerraformStack, alias: string): string[] {
  const resources = constructsOf(stack).filter(TerraformResource.isTerraformResource);
  const byAddress = new Map(resources.map((resource) => [addressOf(resource), resource]));
  const direct = oncePer((each: TerraformResource) => resolveIn(stack, each.dependsOn ?? [], false) as string[]);
  const outsideOf = (release: TerraformResource): string[] => {
    const all = new Set(direct(release));
    for (const address of all) {
      const resource = IN_CLUSTER.test(address) ? byAddress.get(address) : undefined;
      for (const next of resource ? direct(resource) : []) all.add(next);
    }
    return [...all].filter((address) => !IN_CLUSTER.test(address));
  };
  const [first = [], ...others] = resources
    .filter(
      (each) =>
        isSafeResource(each) && each.terraformResourceType === 'helm_release' && providerAliasOf(each) === alias,
    )
    .map(outsideOf);
  return first.filter((address) => others.every((some) => some.includes(address)));
}

export function providersOf(stack: TerraformStack, clusters: StackClusters): Provider[] {
  return providersIn(stack).flatMap((provider): Provider | [] => {
    const { terraformResourceType: type, alias = '' } = provider;
    if (type !== 'kubernetes' && type !== 'helm') return [];
    const cluster = clusters.ofProvider(type, alias);
    const settings = valueAt(readArgument(stack, provider.toTerraform()), 'provider', type, 0);
    if (type === 'kubernetes') return { type, alias, cluster, connection: isMap(settings) ? settings : undefined };
    const [connection] = [valueAt(settings, 'kubernetes')].flat();
    return {
      ...{ type, alias, cluster },
      connection: isMap(connection) || connection instanceof Unknown ? connection : undefined,
      storageDriver: valueAt(settings, 'helm_driver'),
      prerequisites: prerequisitesOf(stack, alias),
    };
  });
}
