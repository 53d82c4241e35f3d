import { TerraformResource } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { TokenScope } from '../../terraform/tokens/token-scope';
import { type Declaration, type DeclaredResource, isSafeResource } from '../safe-resource';
import type { FindingCollector } from '../../check/finding-collector';
import type { SettingsTree } from '../settings';
import { declareRawManifest, declareTypedResource } from './raw-manifest';
import { RawReader } from './raw-reader';
import { declareRawRelease } from './raw-release';

function declarerOf(type: string): ((reading: RawReader) => Declaration) | undefined {
  if (type === 'kubernetes_manifest') return declareRawManifest;
  if (type === 'helm_release') return declareRawRelease;
  return type.startsWith('kubernetes_') ? declareTypedResource : undefined;
}

/** Reads the providers' raw resources among these constructs, where an audit covers them. */
export function declareAudited(
  constructs: readonly IConstruct[],
  scope: TokenScope,
  settings: SettingsTree,
  ledger: FindingCollector,
): DeclaredResource[] {
  return constructs.flatMap((resource) => {
    if (!TerraformResource.isTerraformResource(resource) || isSafeResource(resource)) return [];
    const { audit } = settings.of(resource);
    const declare = audit && declarerOf(resource.terraformResourceType);
    if (!declare) return [];
    const reading = new RawReader(resource, { owner: resource }, scope, ledger);
    reading.place.warnOnly = !audit.failOnError;
    return { reading, declaration: declare(reading) };
  });
}
