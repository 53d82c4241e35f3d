import type { TerraformResource, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { FindingCollector } from '../../check/finding-collector';
import type { Input, Origin } from '../../check/input';
import { type Reporter, SILENT } from '../../core/finding';
import { once } from '../../core/once';
import { isRecord } from '../../core/value';
import type { Cluster } from '../../kubernetes/cluster';
import { forEachExpressionOf } from '../../terraform/internals/elements';
import { providerAliasOf, repetitionOf } from '../../terraform/internals/meta-arguments';
import { internalsOf } from '../../terraform/internals/resources';
import { TokenReader } from '../../terraform/tokens/token-reader';
import { type Phase, TokenScope } from '../../terraform/tokens/token-scope';
import type { ConstructOrigin } from '../construct-origin';
import { adopts, isSafeResource, type ResourceInput, SAFE_RESOURCE } from '../safe-resource';
import { SettingsTree } from '../settings';
import { providersIn } from '../stack-tree';
import { StackClusters } from './clusters';
import { providerVersionsOf } from './provider-versions';
import { ResourceReader } from './resource-reader';

/** The aliases of the stack's Helm providers that have `experiments.manifest` on, or take it from a token. */
function providersWithManifestExperiment(stack: TerraformStack): Set<string> {
  const aliases = new Set<string>();
  for (const provider of providersIn(stack)) {
    if (provider.terraformResourceType !== 'helm') continue;
    const [{ experiments }] = (provider.toTerraform() as { provider: { helm: [{ experiments?: unknown }] } }).provider
      .helm;
    const manifest = isRecord(experiments) && !('resolve' in experiments) ? experiments.manifest : experiments;
    if (manifest && manifest !== 'false') aliases.add(provider.alias ?? '');
  }
  return aliases;
}

/** A resource as the engine takes it. */
export interface ReadResource {
  readonly resource: TerraformResource;
  readonly input: Input;
  readonly encode: ResourceInput['encode'];
  /** The resources that its tokens need. */
  readonly after: ReadonlySet<TerraformResource>;
}

/** `raw` marks a resource under audit. */
export function toInput(reader: ResourceReader, read: ResourceInput, cluster: Cluster, raw?: boolean): ReadResource {
  const { resource, origin, after } = reader;
  const { objects, release, attributes, encode } = read;
  const ignored = resource.lifecycle?.ignoreChanges;
  const input = {
    origin,
    objects,
    release,
    resource: {
      type: resource.terraformResourceType,
      attributes,
      providerAlias: providerAliasOf(resource),
      raw,
      ignoreChanges: ignored === 'all' ? [ignored] : ignored,
      adopts: (isSafeResource(resource) && adopts(resource)) || internalsOf(resource)._imported !== undefined,
    },
    stack: resource.cdktfStack.node.path,
    cluster,
    conditional: repetitionOf(resource) !== undefined,
  };
  return { resource, input, encode, after };
}

/** Reads the resources of one stack into plain data. It changes nothing. */
export class StackReader {
  readonly settings: SettingsTree;
  readonly collector = new FindingCollector();
  readonly scope: TokenScope;
  private readonly withManifestExperiment = once(() => providersWithManifestExperiment(this.scope.stack));

  constructor(
    stack: TerraformStack,
    phase: Phase,
    readonly clusters = new StackClusters(stack),
  ) {
    this.settings = new SettingsTree(providerVersionsOf(stack), this.clusters);
    this.scope = new TokenScope(stack, phase);
  }

  /** Reads the safe resources among these constructs, and so resolves their tokens. */
  readResources(constructs: readonly IConstruct[]): ReadResource[] {
    return constructs.filter(isSafeResource).map((resource) => {
      const { origin, read } = resource[SAFE_RESOURCE];
      const originOf = (written: ConstructOrigin): Origin => this.settings.originIn(resource, written);
      const reader = new ResourceReader(resource, origin, originOf, this.scopeFor(resource), this.collector);
      return this.withProviderSettings(toInput(reader, read(reader), this.clusters.of(resource)));
    });
  }

  /** For findings about a construct that is no resource. */
  reporterFor(origin: ConstructOrigin): Reporter {
    return this.collector.reporterFor(this.settings.originIn(origin.owner, origin));
  }

  private withProviderSettings(read: ReadResource): ReadResource {
    const { resource } = read.input;
    if (resource?.type !== 'helm_release' || !this.withManifestExperiment().has(resource.providerAlias)) return read;
    return { ...read, input: { ...read.input, resource: { ...resource, manifestExperiment: true } } };
  }

  private scopeFor({ forEach }: TerraformResource): TokenScope {
    if (forEach === undefined) return this.scope;
    return this.scope.iterating(new TokenReader(this.scope, SILENT).read(forEachExpressionOf(forEach)));
  }
}
