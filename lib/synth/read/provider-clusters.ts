/** Which cluster each provider of a stack reaches. No kubeconfig is read, so the answer is the same on every machine. */
import { TerraformProvider, TerraformResource, type TerraformStack, Token } from 'cdktf';
import type { IConstruct } from 'constructs';
import { isRecord } from '../../core/value';
import { type Cluster, compareClusters, DEFAULT_CLUSTER, namedCluster } from '../../kubernetes/cluster';
import { providerAliasOf } from '../../terraform/internals/meta-arguments';
import { referenceOf } from '../../terraform/internals/tokens';
import { splitAtTokens } from '../../terraform/tokens/markers';
import { ownSettings } from '../settings';
import { constructsOf } from '../stack-tree';

/** The settings that choose the server. The others say who logs in. */
const SERVER_SETTINGS = [
  'host',
  'config_context',
  'config_context_cluster',
  'config_path',
  'config_paths',
  'proxy_url',
];

/** These lead to whichever cluster the machine runs in, or has a tunnel to. */
const RELATIVE_HOST = /^(\w+:\/\/)?(localhost\b|127\.|\[::1\]|kubernetes\.default\b)/;
/** What k3s and kubeadm call the context of every cluster. */
const STOCK_CONTEXT = /^(default|kubernetes-admin@kubernetes)$/;

export const providerKey = (type: string, alias = ''): string => `${type}.${alias}`;

export const providerKeyOf = (resource: TerraformResource): string =>
  providerKey(resource.terraformResourceType.replace(/_.*/s, ''), providerAliasOf(resource));

/** How a provider reaches its cluster, by Terraform's names and with its overrides. It may be a token as a whole. */
export function connectionBlockOf(provider: TerraformProvider): Readonly<Record<string, unknown>> {
  const type = provider.terraformResourceType;
  const [block] =
    (provider.toTerraform() as { provider: Record<string, [Record<string, unknown>]> }).provider[type] ?? [];
  const [connection] = [type === 'helm' ? block?.kubernetes : block].flat();
  return isRecord(connection) && !Token.isUnresolved(connection) ? connection : { host: connection };
}

const literal = (text: unknown): string | undefined =>
  typeof text === 'string' && text !== '' && !Token.isUnresolved(text) ? text : undefined;

/** Text that is the same in two stacks only where the value is. Undefined for a token that is no plain reference. */
function comparable(value: unknown): string | undefined {
  const parts = [value ?? []].flat().flatMap((item) => (typeof item === 'string' ? splitAtTokens(item) : [undefined]));
  const texts = parts.map((part) => (typeof part === 'object' ? referenceOf(part.token) : part));
  // Text with ${ is an expression, which each stack evaluates for itself.
  return texts.some((text) => text === undefined || text.includes('${')) ? undefined : texts.join('\n');
}

/** The cluster by a provider's own block. Whatever that leaves to the environment may differ from stack to stack. */
function clusterByBlock(stack: TerraformStack, alias: string, block: Readonly<Record<string, unknown>>): Cluster {
  const given = SERVER_SETTINGS.map((name) => comparable(block[name]));
  const [server, chosenContext, ...others] = given;
  const host = literal(block.host)?.replace(/^https:\/\/|(:443)?\/?$/g, '');
  const context = literal(block.config_context);
  const isStock = STOCK_CONTEXT.test(context ?? '') && !block.config_path && !block.config_paths;
  const withKey = (key: string): Cluster => ({ name: context ?? DEFAULT_CLUSTER, key, context, host });
  if (server && !RELATIVE_HOST.test(server) && !block.proxy_url) return withKey(`host ${host ?? server}`);
  if (given.includes(undefined) || !given.some(Boolean)) return withKey(`stack ${stack.node.path} ${alias}`);
  if (chosenContext && !server && !isStock) return withKey(`context ${JSON.stringify([chosenContext, others])}`);
  return withKey(`stack ${stack.node.path} ${JSON.stringify(given)}`);
}

function nameAt(construct: IConstruct | undefined): string | undefined {
  return construct && (ownSettings(construct)?.cluster ?? nameAt(construct.node.scope));
}

/** The providers of one stack that reach one cluster. */
interface Group {
  readonly cluster: Cluster;
  readonly providers: string[];
  /** From `targetCluster` on one of the providers. */
  ownName?: string;
}

function groupProviders(stack: TerraformStack, providers: ReadonlyMap<string, TerraformProvider | undefined>): Group[] {
  const groups: Group[] = [];
  const rank = (key: string): string => (key.startsWith('kubernetes.') ? `0${key}` : `1${key}`);
  for (const [key, provider] of [...providers].sort(([a], [b]) => (rank(a) < rank(b) ? -1 : 1))) {
    const alias = key.slice(key.indexOf('.') + 1);
    const cluster = clusterByBlock(stack, alias, provider ? connectionBlockOf(provider) : {});
    const ownName = provider && ownSettings(provider)?.cluster;
    const mayJoin = groups.filter((each) => (each.ownName ?? ownName) === (ownName ?? each.ownName));
    // A Helm provider goes with the Kubernetes provider of its alias, unless their settings say otherwise.
    const group =
      mayJoin.find((each) => each.cluster.key === cluster.key) ??
      mayJoin.find(
        (each) =>
          each.providers.includes(providerKey('kubernetes', alias)) &&
          compareClusters(each.cluster, cluster) !== 'different',
      );
    if (group === undefined) groups.push({ cluster, providers: [key], ownName });
    else Object.assign(group, { providers: [...group.providers, key], ownName: group.ownName ?? ownName });
  }
  return groups;
}

const isOurs = (key: string): boolean => /^(kubernetes|helm)\./.test(key);

/** By `providerKey`, for each Kubernetes and Helm provider that the stack declares or uses. */
export function clustersOfProviders(stack: TerraformStack): Map<string, Cluster> {
  const providers = new Map<string, TerraformProvider | undefined>();
  const namedByUse = new Map<string, Set<string | undefined>>();
  for (const each of constructsOf(stack)) {
    const isProvider = TerraformProvider.isTerraformProvider(each);
    if (!isProvider && !TerraformResource.isTerraformResource(each)) continue;
    const key = isProvider ? providerKey(each.terraformResourceType, each.alias) : providerKeyOf(each);
    if (!isOurs(key)) continue;
    providers.set(key, isProvider ? each : providers.get(key));
    if (!isProvider) namedByUse.set(key, (namedByUse.get(key) ?? new Set<string | undefined>()).add(nameAt(each)));
  }

  const clusters = new Map<string, Cluster>();
  const taken = new Set<string>();
  for (const { cluster, providers: keys, ownName } of groupProviders(stack, providers)) {
    // A name that is given below the stack counts where all the resources of these providers have it.
    const used = new Set(keys.flatMap((key) => [...(namedByUse.get(key) ?? [])]));
    const name = ownName ?? (used.size === 1 ? [...used][0] : nameAt(stack));
    // Where providers for several clusters inherit one name, it identifies only the first cluster.
    const isExact = name !== undefined && (ownName !== undefined || !taken.has(name));
    if (name !== undefined) taken.add(name);
    const named = isExact ? namedCluster(name) : { name: name ?? cluster.name };
    const result = { ...cluster, ...named };
    for (const key of keys) clusters.set(key, result);
  }
  return clusters;
}
