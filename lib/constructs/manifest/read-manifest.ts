import { derive, toHcl } from '../../core/hcl';
import { Unknown } from '../../core/unknown';
import { isMap, kindOf, type Value, type ValueMap } from '../../core/value';
import { withRevisionMarker } from '../../providers/kubernetes/revision-marker';
import { toProviderManifest } from '../../providers/kubernetes/provider-manifest';
import { invalidProp, notAnObject } from '../../rules/constructs/rules';
import { checkProviderLimits } from '../../rules/providers';
import { checkWholeToken } from '../../rules/providers/whole-token';
import type { Declaration } from '../../synth/safe-resource';
import { asProps, DEFAULT_COMPUTED_FIELDS } from '../../providers/attribute-names';
import type { ResourceReader } from '../../synth/read/resource-reader';

const OBJECT_FIELDS = ['apiVersion', 'kind', 'metadata', 'spec', 'data'];

function computedFields(needed: readonly string[], given: Value | undefined): ValueMap {
  if (needed.length === 0 && given === undefined) return {};
  const ours = [...DEFAULT_COMPUTED_FIELDS, ...needed];
  if (!(given instanceof Unknown)) return { computed_fields: [...new Set([...ours, ...[given ?? []].flat()])] };
  return { computed_fields: derive(given, 'list', (hcl) => `concat(${toHcl(ours)}, ${hcl})`) };
}

/** Reads a `kubernetes_manifest`. */
export function declareManifest(reading: ResourceReader, input: unknown, namespace?: string): Declaration {
  const { place } = reading;
  const attributes = reading.attributes({ inputs: { manifest: input }, paths: { manifest: [] } });
  const { manifest: object, ...options } = attributes;
  if (object instanceof Unknown) {
    checkWholeToken(object, place);
  } else if (!isMap(object)) {
    const fix = 'give one object; YAML text and lists go to a SafeManifestSet.';
    place.report(notAnObject, [], `A manifest is a map, and this is ${kindOf(object)}.`, fix);
  }
  for (const name of OBJECT_FIELDS) {
    if (options[name] === undefined) continue;
    const message = `kubernetes_manifest has no attribute ${name}: an override starts at the resource, not the object.`;
    place.report(invalidProp, [name], message, `override manifest.${name}.`);
  }
  const defaultNamespace = namespace === undefined ? undefined : reading.read(namespace, ['metadata', 'namespace']);
  return {
    objects: isMap(object) ? [{ object, delivery: 'manifest', defaultNamespace, place, reporter: place }] : [],
    finish([subject]) {
      if (subject === undefined) return { attributes };
      const settled = toProviderManifest(subject.normalised, subject.kind, subject.context.minor);
      checkProviderLimits(subject, settled, asProps(options));
      const manifest = withRevisionMarker(settled.manifest, subject.kind, options.wait !== undefined);
      const computed = computedFields(settled.computedFields, options.computed_fields);
      return { attributes: { ...options, manifest, ...computed }, replaceOn: settled.replaceOn };
    },
  };
}
