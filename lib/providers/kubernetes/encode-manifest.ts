import { derive, toHcl } from '../../core/hcl';
import { Unknown } from '../../core/unknown';
import type { Value, ValueMap } from '../../core/value';
import type { Kind } from '../../kubernetes/kind';
import { DEFAULT_COMPUTED_FIELDS } from '../attribute-names';
import type { ResourceOutput } from '../resource-output';
import type { ProviderManifest } from './provider-manifest';
import { withRevisionMarker } from './revision-marker';

function computedFields(needed: readonly string[], given: Value | undefined): ValueMap {
  if (needed.length === 0 && given === undefined) return {};
  const ours = [...DEFAULT_COMPUTED_FIELDS, ...needed];
  if (!(given instanceof Unknown)) return { computed_fields: [...new Set([...ours, ...[given ?? []].flat()])] };
  return { computed_fields: derive(given, 'list', (hcl) => `concat(${toHcl(ours)}, ${hcl})`) };
}

/** A `kubernetes_manifest`, given its attributes as the user wrote them. */
export function encodeManifest(written: ValueMap, built: ProviderManifest, kind: Kind): ResourceOutput {
  const { manifest: asWritten, ...options } = written;
  const manifest = withRevisionMarker(built.manifest, kind, options.wait !== undefined);
  const computed = computedFields(built.computedFields, options.computed_fields);
  return { attributes: { ...options, manifest, ...computed }, replaceOn: built.replaceOn };
}
