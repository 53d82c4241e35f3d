/** Points kubectl at the cluster that a provider reaches, or refuses. A provider never reads kubectl's own settings. */
import * as os from 'node:os';
import * as path from 'node:path';
import { run } from '../core/programs';
import { camelCase } from '../providers/attribute-names';
import { CLUSTER_SETTINGS, type ClusterSetting, type Connection, type ProviderUse } from '../project/app-report';
import { CommandError } from './command-error';
import { Kubectl } from './kubectl';

export interface ConnectOptions {
  /** The user's word on which context reaches the cluster. It is refused where the provider says otherwise. */
  readonly context?: string;
  /** A command that only reads may use the context named like the cluster, where the provider names none. */
  readonly onlyReads?: boolean;
}

interface Kubeconfig {
  readonly 'current-context': string;
  readonly contexts: readonly { readonly name: string; readonly context: { readonly cluster: string } }[] | null;
  readonly clusters: readonly { readonly name: string; readonly cluster: { readonly server: string } }[] | null;
}

interface Contexts {
  readonly all: readonly Kubectl[];
  readonly current: string;
  serverOf(cluster: string): string | undefined;
}

const kubeconfigs = new Map<string | undefined, Promise<string>>();

/** The contexts of these kubeconfig files, or else of kubectl's own. */
async function contextsIn(files?: string): Promise<Contexts> {
  const env = files === undefined ? {} : { KUBECONFIG: files };
  const text = kubeconfigs.get(files) ?? run('kubectl', ['config', 'view', '--output=json'], { env });
  kubeconfigs.set(files, text);
  const { contexts, clusters, 'current-context': current } = JSON.parse(await text) as Kubeconfig;
  const serverOf: Contexts['serverOf'] = (cluster) => clusters?.find(({ name }) => name === cluster)?.cluster.server;
  const all = (contexts ?? []).map(({ name, context }) => new Kubectl(env, name, serverOf(context.cluster) ?? ''));
  return { all, current, serverOf };
}

/** The block and the environment together. `uncertainty` says why they may not tell the cluster. */
function settingsOf({ settings, folder, environmentCompetes }: Connection): {
  values: Partial<Record<ClusterSetting, string>>;
  uncertainty?: string;
} {
  const values: Partial<Record<ClusterSetting, string>> = {};
  const uncertainties: string[] = [];
  const absolute = (file: string): string => path.resolve(folder, file.replace(/^~(?=[\\/])/, os.homedir));
  for (const [name, variable] of Object.entries(CLUSTER_SETTINGS) as [ClusterSetting, string][]) {
    const [inBlock, inEnvironment] = [[settings[name] ?? []].flat().join(path.delimiter), process.env[variable]].map(
      (text) =>
        text && name.startsWith('config_path') ? text.split(path.delimiter).map(absolute).join(path.delimiter) : text,
    );
    if (settings[name] === null)
      uncertainties.push(`only Terraform knows its ${camelCase(name)} (for a variable, set TF_VAR_NAME)`);
    else if (environmentCompetes && inBlock && inEnvironment && inBlock !== inEnvironment) {
      uncertainties.push(`its ${camelCase(name)} differs from ${variable}, and it goes by both`);
    } else values[name] = inBlock || inEnvironment || undefined;
  }
  if (values.proxy_url) uncertainties.push('it goes through a proxy');
  return { values, uncertainty: uncertainties[0] };
}

const hostOf = (url: string): string => url.replace(/^\w+:\/\/|(:443)?\/*$/g, '').toLowerCase();

export async function connect(connection: Connection, { context, onlyReads }: ConnectOptions = {}): Promise<Kubectl> {
  const { provider, settings, clusterName } = connection;
  const { values, uncertainty } = settingsOf(connection);
  const { host, config_context: chosen, config_context_cluster: cluster } = values;
  const files = values.config_path ?? values.config_paths;
  const contexts = await contextsIn(files);
  const named = (name: string | undefined, { all } = contexts): Kubectl | undefined =>
    all.find((each) => each.context === name);
  const own = named(chosen ?? (files && contexts.current));
  const server = host ?? (uncertainty ? undefined : cluster ? contexts.serverOf(cluster) : own?.server);
  const reaches = (kubectl: Kubectl): boolean => hostOf(kubectl.server) === hostOf(server ?? '');
  // The current context of a file from the environment is only this shell's, and Terraform may run in another.
  const isPinned = Boolean(host ?? chosen ?? cluster ?? settings.config_path ?? settings.config_paths);
  const unsure = (why: string): CommandError =>
    new CommandError(
      `There is no telling which cluster ${provider} reaches: ${why}. Name its kubectl context with --context.`,
    );

  const given = context ?? (onlyReads && (!isPinned || server === undefined) ? clusterName : undefined);
  if (given !== undefined) {
    const kubectl = named(given) ?? named(given, await contextsIn());
    if (kubectl === undefined) throw unsure(`kubectl has no context ${given}`);
    if (!isPinned || server === undefined || reaches(kubectl)) return kubectl;
    throw new CommandError(`The cluster of ${provider} is ${server}, which is not that of ${kubectl.description}.`);
  }

  if (uncertainty) throw unsure(uncertainty);
  if (server === undefined) {
    if (chosen ?? cluster)
      throw unsure(`${files ?? 'the kubeconfig'} has no ${chosen ? 'context' : 'cluster'} ${chosen ?? cluster}`);
    throw unsure(
      files
        ? `${files} is missing or has no current context`
        : 'it has no configPath or host, and KUBE_CONFIG_PATH is not set',
    );
  }
  const namesake = named(clusterName);
  if (!isPinned && namesake && !reaches(namesake)) {
    throw unsure(`its cluster is named ${clusterName}, and the current context is ${contexts.current}`);
  }
  const [first, second] = contexts.all.filter(reaches);
  const kubectl = own && reaches(own) ? own : second ? undefined : first;
  if (kubectl) return kubectl;
  throw unsure(`its server is ${server}, which ${second ? 'several contexts have' : 'no context of kubectl has'}`);
}

export interface Selection {
  readonly stacks?: readonly string[];
  readonly cluster?: string;
}

/** Those of the commands that write to a cluster: adopt and reconcile. */
export interface WriteOptions extends Selection {
  readonly yes?: boolean;
  readonly context?: string;
}

/** The providers of the stacks and the cluster that the user named. */
export function providersOf(all: readonly ProviderUse[], { stacks = [], cluster }: Selection): ProviderUse[] {
  const assertAmong = (what: string, name: string, nameOf: (provider: ProviderUse) => string): void => {
    const names = new Set(all.map(nameOf));
    if (!names.has(name)) throw new CommandError(`The app has no ${what} ${name}. It has: ${[...names].join(', ')}.`);
  };
  for (const stack of stacks) assertAmong('stack', stack, (each) => each.stack);
  if (cluster !== undefined) assertAmong('cluster', cluster, (each) => each.cluster.name);
  return all.filter(
    (each) =>
      (stacks.length === 0 || stacks.includes(each.stack)) && each.cluster.name === (cluster ?? each.cluster.name),
  );
}

/** For a command that writes: it is sure of every cluster before it touches one. */
export async function connectAll(
  providers: readonly ProviderUse[],
  context: string | undefined,
): Promise<{ provider: ProviderUse; kubectl: Kubectl }[]> {
  const other = providers.find(({ cluster }) => cluster.key !== providers[0]?.cluster.key);
  if (context !== undefined && other) {
    throw new CommandError(
      `--context names one cluster, and ${providers[0]?.connection.provider} may reach another than ${other.connection.provider}. ` +
        "Name one stack, or name the clusters with Checks.of(scope).targetCluster('NAME') and pick one with --cluster.",
    );
  }
  return Promise.all(
    providers.map(async (provider) => ({ provider, kubectl: await connect(provider.connection, { context }) })),
  );
}
