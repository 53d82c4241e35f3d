import type { RuleInfo } from '../../core/finding';
import type { ValueMap } from '../../core/value';
import type { ProviderManifest } from '../../providers/kubernetes/provider-manifest';
import { Field } from '../../schema/field';
import type { CheckedObject } from '../checked-object';
import { CHANGED_VALUE_RULES, checkChangedValues } from './changed-values';
import { checkComputedFields, invalidComputedField } from './computed-fields';
import { checkLifetime, LIFETIME_RULES } from './lifetime';
import { checkKnownAtPlan, PLAN_TIME_RULES } from './plan-time';
import { checkShapes, SHAPE_RULES } from './shapes';
import { checkTimeouts, checkWait, WAITING_RULES } from './waiting';

export { checkPlanOrder } from './plan-time';

export const PROVIDER_RULES: readonly RuleInfo[] = [
  ...SHAPE_RULES,
  ...PLAN_TIME_RULES,
  ...CHANGED_VALUE_RULES,
  ...LIFETIME_RULES,
  ...WAITING_RULES,
  invalidComputedField,
];

/**
 * Checks what `kubernetes_manifest` can't do with a valid object.
 * `options` holds the resource's `wait`, `waitFor`, `timeouts`, `computedFields` and `fieldManager`, named as its props.
 */
export function checkProviderLimits(subject: CheckedObject, settled: ProviderManifest, options: ValueMap): void {
  checkShapes(subject);
  checkKnownAtPlan(subject);
  checkChangedValues(subject, settled.gatedOff);
  checkLifetime(subject);
  if (Object.keys(options).length === 0) return;

  // The options hold nothing of a Secret.
  const props = Field.root(options, undefined, { ...subject.context, confidential: false });
  for (const prop of props.entries) {
    if (prop.name === 'wait' || prop.name === 'waitFor') checkWait(prop, subject);
    else if (prop.name === 'timeouts') checkTimeouts(prop);
    else if (prop.name === 'computedFields') checkComputedFields(prop, subject, settled.computedFields);
  }
}
