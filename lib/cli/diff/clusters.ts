/** The cluster of each provider of a plan. */
import { isMap, type Value, valueAt } from '../../core/value';
import { identify } from '../../kubernetes/identity';
import { CLUSTER_SETTINGS, type Connection, type DeclaredResource, type ProviderUse } from '../../project/app-report';
import { CommandError } from '../command-error';
import { connect } from '../connect';
import type { Kubectl } from '../kubectl';
import type { StackFolder } from '../terraform';
import { hasWriteOnlyValues, type Plan, type ResourceChange } from './plan';

/** For a provider that the app has not reported. A plan has the values of literal settings only. */
function connectionIn(plan: Plan, key: string, stack: StackFolder): Connection {
  const { name = key, expressions = {} } = plan.configuration?.provider_config?.[key] ?? {};
  const block = name === 'helm' ? [expressions.kubernetes ?? {}].flat()[0] : expressions;
  const literal = (value: Value | undefined): Value =>
    JSON.stringify(value ?? null).includes('${') ? null : (value ?? null);
  const settings = Object.keys(CLUSTER_SETTINGS).flatMap((setting) => {
    const [whole, own] = [valueAt(block, 'constant_value'), valueAt(block, setting)];
    if (isMap(whole)) return whole[setting] ? [[setting, literal(whole[setting])]] : [];
    return own || valueAt(block, 'references') ? [[setting, literal(valueAt(own, 'constant_value'))]] : [];
  });
  const provider = `the provider ${key} of the stack ${stack.name}`;
  return { provider, settings: Object.fromEntries(settings) as Connection['settings'], folder: stack.path };
}

/** What the app would report of a manifest or a release. */
function declaredIn(plan: Plan, resource: ResourceChange): DeclaredResource {
  const { manifest, ...release } = resource.change.after ?? {};
  const { kind, name, namespace } = isMap(manifest) ? identify(manifest) : release;
  return {
    ...({ kind, name, namespace } as Pick<DeclaredResource, 'kind' | 'name' | 'namespace'>),
    // A plan doesn't say which computed fields the user leaves to others, and which the library has added.
    ignoredFields: [],
    hasWriteOnlyValues: hasWriteOnlyValues(plan, resource),
  };
}

export class Clusters {
  /** One for each cluster, so that its kinds are looked up once. */
  private readonly known = new Map<string, Kubectl>();

  constructor(
    /** Undefined for a saved plan, for which the app is not run. */
    private readonly providers: readonly ProviderUse[] | undefined,
    private readonly context: string | undefined,
  ) {
    if (context !== undefined && new Set(providers?.map(({ cluster }) => cluster.key)).size > 1) {
      throw new CommandError('--context names one cluster, and these stacks may reach several. Name fewer stacks.');
    }
  }

  /** The manifests and releases of one provider whose drift counts: the app's safe ones, or all in a saved plan. */
  declared(
    stack: StackFolder,
    plan: Plan,
    key: string | undefined,
    all: readonly ResourceChange[],
  ): DeclaredResource[] {
    if (this.providers === undefined) return all.map((resource) => declaredIn(plan, resource));
    return this.usesOf(stack, key).flatMap(({ resources }) => resources);
  }

  async kubectlFor(stack: StackFolder, plan: Plan, key: string | undefined): Promise<Kubectl> {
    if (key === undefined) throw new CommandError('The plan does not say which provider it has.');
    const connection = this.usesOf(stack, key)[0]?.connection ?? connectionIn(plan, key, stack);
    const options = { context: this.context, onlyReads: true };
    // The plan ran in this environment. So the name of a cluster counts only where that leaves the cluster open.
    const kubectl = await connect({ ...connection, clusterName: undefined }, options).catch((error: unknown) =>
      connect(connection, options).catch(() => Promise.reject(error)),
    );
    const id = JSON.stringify([kubectl.env, kubectl.context]);
    return this.known.get(id) ?? (this.known.set(id, kubectl) && kubectl);
  }

  private usesOf(stack: StackFolder, key = ''): ProviderUse[] {
    const [type, alias = ''] = key.split('.');
    return (
      this.providers?.filter((each) => each.stack === stack.name && each.type === type && each.alias === alias) ?? []
    );
  }
}
