import type { Reporter } from '../../core/finding';
import { Unknown } from '../../core/unknown';
import { isMap, kindOf, type ValueMap } from '../../core/value';
import { invalidProp, notAnObject } from '../props/rules';
import { reportSensitive } from '../secrets';
import { manifestUnknownAtPlan } from './rules';

const OBJECT_FIELDS = ['apiVersion', 'kind', 'metadata', 'spec', 'data'];

/** All that can be checked of a manifest that is one token. */
function checkWholeToken(manifest: Unknown, reporter: Reporter): void {
  if (manifest.sensitive) reportSensitive([], 'plans would print it', reporter);
  if (manifest.knownAtPlan) return;
  reporter.report(
    manifestUnknownAtPlan,
    [],
    'The whole manifest depends on a resource, and the provider must know its kind to plan it.',
    'write the object out, with tokens only for its values; or read the resource from a second stack.',
  );
}

/** Checks that a `kubernetes_manifest` holds one object, and holds it in `manifest`. */
export function checkManifestAttributes(attributes: ValueMap, reporter: Reporter): void {
  const { manifest } = attributes;
  if (manifest instanceof Unknown) {
    checkWholeToken(manifest, reporter);
  } else if (!isMap(manifest)) {
    const fix = 'give one object; YAML text and lists go to a SafeManifestSet.';
    reporter.report(notAnObject, [], `A manifest is a map, and this is ${kindOf(manifest)}.`, fix);
  }
  for (const name of OBJECT_FIELDS) {
    if (attributes[name] === undefined) continue;
    const message = `kubernetes_manifest has no attribute ${name}: an override starts at the resource, not the object.`;
    reporter.report(invalidProp, [name], message, `override manifest.${name}.`);
  }
}
