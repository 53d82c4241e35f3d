import { TerraformResource } from 'cdktf';
import type { IConstruct } from 'constructs';
import { SILENT } from '../../core/finding';
import { isMap } from '../../core/value';
import { identify } from '../../kubernetes/identity';
import type { Creator } from '../../rules/checked-object';
import { Reader } from '../../terraform/tokens/token-reader';
import { TokenScope } from '../../terraform/tokens/token-scope';
import { isGuarded } from '../safe-resource';
import { providerAliasOf, repetitionOf } from '../../terraform/internals/meta-arguments';

/** A raw resource that makes a Namespace or a CRD. */
export interface RawCreator extends Creator {
  readonly resource: TerraformResource;
}

interface Inputs {
  readonly metadataInput?: { readonly name?: unknown };
  readonly manifestInput?: Readonly<Record<string, unknown>>;
}

function createdBy(resource: TerraformResource & Inputs): unknown {
  if (/^kubernetes_namespace(_v1)?$/.test(resource.terraformResourceType)) {
    return { apiVersion: 'v1', kind: 'Namespace', metadata: { name: resource.metadataInput?.name } };
  }
  const manifest = resource.terraformResourceType === 'kubernetes_manifest' ? resource.manifestInput : undefined;
  return manifest?.kind === 'Namespace' || manifest?.kind === 'CustomResourceDefinition' ? manifest : undefined;
}

/** Safe resources depend on what these create, whether or not an audit covers them. */
export function rawCreators(constructs: readonly IConstruct[]): RawCreator[] {
  return constructs.flatMap((resource) => {
    if (isGuarded(resource) || !TerraformResource.isTerraformResource(resource)) return [];
    const input = createdBy(resource);
    const normalised = input ? new Reader(new TokenScope(resource.cdktfStack, 'final'), SILENT).read(input) : null;
    if (!isMap(normalised)) return [];
    const where = {
      cluster: providerAliasOf(resource),
      conditional: repetitionOf(resource) !== undefined,
      construct: resource.node.path,
    };
    return { ...where, resource, normalised, identity: identify(normalised) };
  });
}
