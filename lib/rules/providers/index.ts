import type { Reporter } from '../../core/finding';
import { Unknown } from '../../core/unknown';
import { isMap, kindOf, valueAt, type ValueMap } from '../../core/value';
import { isKind } from '../../kubernetes/identity';
import type { ProviderManifest } from '../../providers/kubernetes/provider-manifest';
import { Field } from '../../schema/field';
import type { CheckedObject } from '../checked-object';
import { invalidProp, notAnObject } from '../props/rules';
import { reportSensitive } from '../secrets';
import { checkChangedValues } from './changed-values';
import { checkComputedFields } from './computed-fields';
import { checkNulls } from './nulls';
import { checkKnownAtPlan } from './plan-time';
import { manifestUnknownAtPlan, neverSettles } from './rules';
import { checkShapes } from './shapes';
import { VIA_HELM } from './via-helm-advice';
import { checkTimeouts, checkWait } from './waiting';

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

export { checkPlanOrder } from './plan-time';

/** Says that a Job is delivered without its time to live. */
function checkLifetime({ identity, normalised: { spec }, context: { reporter } }: CheckedObject): void {
  if (!isKind(identity, 'batch', 'Job') || valueAt(spec, 'ttlSecondsAfterFinished') === undefined) return;
  const message =
    'Terraform would create this Job again each time the cluster has deleted it. ' +
    'The safe constructs leave this field out, so that the Job runs once and stays.';
  const fix = `remove it, or to have the cluster delete the Job, ${VIA_HELM}.`;
  reporter.report(neverSettles, ['spec', 'ttlSecondsAfterFinished'], message, fix);
}

/**
 * Checks what `kubernetes_manifest` can't do with a valid object.
 * `options` holds the resource's `wait`, `waitFor`, `timeouts`, `computedFields` and `fieldManager`, named as its props.
 */
export function checkProviderLimits(subject: CheckedObject, built: ProviderManifest, options: ValueMap): void {
  checkShapes(subject);
  checkKnownAtPlan(subject);
  checkChangedValues(subject, built.gatedOff);
  checkNulls(subject);
  checkLifetime(subject);
  if (Object.keys(options).length === 0) return;

  // The options hold nothing of a Secret.
  const props = Field.root(options, undefined, { ...subject.context, confidential: false });
  for (const prop of props.entries) {
    if (prop.name === 'wait' || prop.name === 'waitFor') checkWait(prop, subject);
    else if (prop.name === 'timeouts') checkTimeouts(prop);
    else if (prop.name === 'computedFields') checkComputedFields(prop, subject, built.computedFields);
  }
}
