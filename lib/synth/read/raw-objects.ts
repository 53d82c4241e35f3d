/** What the providers' own resources create, as far as others may refer to it. It links no stacks. */
import { TerraformModule, TerraformResource, Token } from 'cdktf';
import type { IConstruct } from 'constructs';
import { withLiterals } from '../../check/literal-names';
import { SILENT } from '../../core/finding';
import { once } from '../../core/once';
import { isMap, isRecord, type ValueMap } from '../../core/value';
import type { Cluster } from '../../kubernetes/cluster';
import { identify, RELEASE_KIND } from '../../kubernetes/identity';
import { TEMPLATE_PATHS } from '../../kubernetes/pod-template';
import type { DeclaredObject } from '../../rules/checked-object';
import { allBuiltinKinds, NEWEST_TESTED_MINOR } from '../../schema/builtin';
import { repetitionOf } from '../../terraform/internals/meta-arguments';
import { internalsOf } from '../../terraform/internals/resources';
import { resolveIn } from '../../terraform/tokens/references';
import { TokenReader } from '../../terraform/tokens/token-reader';
import { TokenScope } from '../../terraform/tokens/token-scope';
import { isSafeResource } from '../safe-resource';
import { ownSettings } from '../settings';
import type { StackClusters } from './clusters';

export interface RawObject extends DeclaredObject {
  /** Undefined where a module or another provider may create it. */
  readonly resource?: TerraformResource;
}

type Inputs = Partial<
  Record<
    `${'manifest' | 'metadata' | 'spec' | 'name' | 'namespace' | 'chart' | 'createNamespace' | 'values' | 'set'}Input`,
    unknown
  >
>;

/** Other objects depend on more of these than their metadata. */
const READ_WHOLE = /^(CustomResourceDefinition|\w+WebhookConfiguration)$/;
/** Resources of other providers that apply manifests. */
const OTHER_PROVIDERS = /^(kubectl_manifest|kustomization_resource)$/;

const kindsByLowerCase = once(() => {
  const served = allBuiltinKinds().filter(({ served }) => served.includes(NEWEST_TESTED_MINOR));
  return new Map(served.map((each) => [each.kind.toLowerCase(), each]));
});

function objectOf(resource: TerraformResource & Inputs): unknown {
  const type = resource.terraformResourceType;
  if (type === 'kubernetes_manifest') return resource.manifestInput;
  if (type === 'helm_release') {
    const metadata = { name: resource.nameInput, namespace: resource.namespaceInput ?? 'default' };
    const { chartInput: chart, createNamespaceInput: createNamespace, valuesInput, setInput } = resource;
    return { apiVersion: 'v1', kind: RELEASE_KIND, metadata, chart, createNamespace, values: [valuesInput, setInput] };
  }
  const name = /^kubernetes_(.*?)(_v\d\w*)?$/.exec(type)?.[1]?.replaceAll('_', '');
  const found = name === undefined ? undefined : kindsByLowerCase().get(name);
  if (found === undefined) return undefined;
  const { apiVersion, kind, namespaced } = found;
  const given = resource.metadataInput;
  const metadata = namespaced && isData(given) ? { ...given, namespace: given.namespace ?? 'default' } : given;
  return { apiVersion, kind, metadata, spec: resource.specInput };
}

const isData = (value: unknown): value is Record<string, unknown> => isRecord(value) && !Token.isUnresolved(value);

/** The object with nothing but its type, its metadata and that of its pods. */
function outline(object: unknown, path: readonly string[]): unknown {
  if (!isData(object)) return object;
  const [step, ...rest] = path;
  const { apiVersion, kind, metadata } = object;
  return { apiVersion, kind, metadata, ...(step && { [step]: outline(object[step], rest) }) };
}

/** A module may put anything into a namespace that it is given, as a release may. */
function objectsOfModule(module: TerraformModule): unknown[] {
  const inputs = Object.entries(internalsOf(module).synthesizeAttributes());
  return inputs.flatMap(([key, namespace]) =>
    /namespace(_name)?$/i.test(key) && typeof namespace === 'string'
      ? { apiVersion: 'v1', kind: RELEASE_KIND, metadata: { namespace } }
      : [],
  );
}

export function readRawObjects(constructs: readonly IConstruct[], clusters: StackClusters): RawObject[] {
  const scope = new TokenScope(clusters.stack, 'final');
  const read = (object: unknown): ValueMap => {
    const kind = isData(object) ? String(object.kind) : '';
    const isWhole = READ_WHOLE.test(kind) || (kind === RELEASE_KIND && (object as ValueMap).apiVersion === 'v1');
    const input = isWhole ? object : outline(object, TEMPLATE_PATHS.get(kind) ?? []);
    try {
      // In a raw resource every string is a template.
      const value = new TokenReader(scope, SILENT).readResolved(resolveIn(scope.stack, input, false), []);
      return isMap(value) ? withLiterals(value) : {};
    } catch {
      // Synth will fail on this with cdktf's own message.
      return {};
    }
  };
  const declared = (element: IConstruct, object: unknown, on: readonly Cluster[]): DeclaredObject[] => {
    const normalised = read(object);
    const common = { normalised, conditional: true, construct: element.node.path, stack: scope.stack.node.path };
    return on.map((cluster) => ({ ...common, identity: identify(normalised, cluster) }));
  };
  return constructs.flatMap((resource): RawObject[] => {
    const existing = ownSettings(resource)?.existing;
    if (existing) return declared(resource, existing, clusters.all());
    if (resource instanceof TerraformModule) {
      return objectsOfModule(resource).flatMap((object) => declared(resource, object, clusters.all()));
    }
    if (isSafeResource(resource) || !TerraformResource.isTerraformResource(resource)) return [];
    const type = resource.terraformResourceType;
    if (OTHER_PROVIDERS.test(type)) return declared(resource, {}, clusters.all());
    const object = objectOf(resource);
    if (object === undefined) return [];
    const own = {
      resource,
      conditional: repetitionOf(resource) !== undefined,
      onlyKeys: type.endsWith('_data'),
      isImported: internalsOf(resource)._imported !== undefined,
    };
    return declared(resource, object, [clusters.of(resource)]).map((each) => ({ ...each, ...own }));
  });
}
