import { digest } from '../../core/digest';
import { derive, toHcl } from '../../core/hcl';
import { joinParts, partsOf, Unknown, unknownKey } from '../../core/unknown';
import { isMap, valueAt, type ValueMap } from '../../core/value';
import type { Kind } from '../../kubernetes/kind';
import { untyped } from './tokens-in-manifest';

/** The server counts a DaemonSet's templates in an annotation, and a controller a Deployment's, which a wait lets in. */
function countsRevisions(kind: Kind, waits: boolean): boolean {
  const typeName = kind.origin === 'builtin' ? kind.schema.name : undefined;
  return typeName === 'apps.v1.DaemonSet' || (waits && typeName === 'apps.v1.Deployment');
}

/**
 * The provider lets annotations change in an apply only if their configuration has changed. So they get an entry
 * whose key changes with the pod template, and whose null is never sent.
 */
export function withRevisionMarker(manifest: ValueMap, kind: Kind, waits: boolean): ValueMap {
  const { metadata, spec = null } = manifest;
  if (!countsRevisions(kind, waits) || !isMap(metadata)) return manifest;
  const key = joinParts(['template-', ...partsOf(digest(valueAt(spec, 'template') ?? spec))]);
  const marker = { [key instanceof Unknown ? unknownKey(key) : key]: null };
  const { annotations = {} } = metadata;
  const marked = isMap(annotations)
    ? { ...annotations, ...marker }
    : untyped(derive([annotations, marker], 'map', () => `merge(${toHcl(annotations)}, ${toHcl(marker)})`));
  return { ...manifest, metadata: { ...metadata, annotations: marked } };
}
