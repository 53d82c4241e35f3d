import type { TerraformProvider } from 'cdktf';
import * as path from 'node:path';
import { objectsOf } from '../../check/objects-of';
import { groupBy } from '../../core/group-by';
import { providerHasFault } from '../../providers/versions';
import { CLUSTER_SETTINGS, type Connection, type DeclaredResource, type ProviderUse } from '../../project/app-report';
import { silentReader } from '../../terraform/tokens/token-reader';
import type { CheckedResource } from '../checked-resource';
import type { StackClusters } from '../read/clusters';
import { connectionBlockOf, providerKeyOf } from '../read/provider-clusters';
import { adoptedBy } from './adopted';
import { withVariables } from './variables';

/** A variable's default won't do here: a tfvars file may lead to another cluster. */
function settingsOf(provider: TerraformProvider): Connection['settings'] {
  const block = connectionBlockOf(provider);
  const reader = silentReader(provider.cdktfStack);
  const entries = Object.keys(CLUSTER_SETTINGS).flatMap((name) => {
    const texts = [reader.read(block[name]) ?? []].flat().map((item) => withVariables(item));
    if (texts.length === 0) return [];
    return [[name, texts.includes(undefined) ? null : name === 'config_paths' ? texts : texts[0]]];
  });
  return Object.fromEntries(entries) as Connection['settings'];
}

function declaredBy({ input: { resource }, objects }: CheckedResource): DeclaredResource | never[] {
  if (resource?.type !== 'helm_release' && resource?.type !== 'kubernetes_manifest') return [];
  const { type, attributes, ignoreChanges = [] } = resource;
  const { kind, name, namespace } = (type === 'kubernetes_manifest' && objects[0]?.identity) || attributes;
  const computed = [attributes.computed_fields].flat().filter((field) => typeof field === 'string');
  const ignored = ignoreChanges.flatMap((field) => /^(?:all$|manifest$|manifest\.)(.*)/.exec(field)?.[1] ?? []);
  return {
    kind: withVariables(kind),
    name: withVariables(name),
    namespace: withVariables(namespace ?? (type === 'helm_release' ? 'default' : undefined)),
    ignoredFields: [...computed, ...ignored],
    hasWriteOnlyValues: attributes.set_wo !== undefined,
  };
}

function providerUse(
  first: CheckedResource,
  resources: readonly CheckedResource[],
  clusters: StackClusters,
): ProviderUse {
  const { resource, input } = first;
  const { settings } = input.origin;
  const stack = resource.cdktfStack.node.id;
  const [type = '', alias = ''] = providerKeyOf(resource).split('.');
  const provider = clusters.providerOf(resource);
  const cluster = { ...clusters.of(resource), name: clusters.nameOf(resource, settings) };
  const { outdir } = resource.node.root as { outdir?: string };
  const kinds = resources
    .flatMap(objectsOf)
    .flatMap(({ identity: { apiVersion, kind } }) => (apiVersion && kind ? `${apiVersion}/${kind}` : []));
  const adoptions = resources.map((each) => ({ owner: each.input.origin.owner, objects: adoptedBy(each) }));
  return {
    stack,
    type,
    alias,
    cluster,
    connection: {
      provider: `the ${type} provider${alias && ` ${alias}`} of the stack ${stack}`,
      settings: provider ? settingsOf(provider) : {},
      folder: path.resolve(outdir ?? '', 'stacks', stack),
      environmentCompetes: type === 'kubernetes' && providerHasFault(settings.target, 'environmentBeatsProviderBlock'),
      clusterName: cluster.isNamed || cluster.name !== clusters.of(resource).name ? cluster.name : undefined,
    },
    resources: resources.flatMap(declaredBy),
    kinds: [...new Set(kinds)],
    adopted: adoptions.flatMap(({ objects }) => objects.filter((object) => object !== undefined)),
    unresolved: [...new Set(adoptions.filter(({ objects }) => objects.includes(undefined)).map(({ owner }) => owner))],
  };
}

/** For the safe resources of one stack. */
export function providersUsedBy(
  resources: readonly CheckedResource[],
  clustersIn: (resource: CheckedResource) => StackClusters,
): ProviderUse[] {
  const keyOf = (each: CheckedResource): string =>
    `${providerKeyOf(each.resource)} ${clustersIn(each).nameOf(each.resource, each.input.origin.settings)}`;
  return [...groupBy(resources, keyOf).values()].flatMap((group) =>
    group[0] ? providerUse(group[0], group, clustersIn(group[0])) : [],
  );
}
