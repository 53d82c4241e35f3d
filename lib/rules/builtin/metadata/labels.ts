import { isMap, type ValueMap } from '../../../core/value';
import { ANY_CASE_NAME, LABEL_VALUE, QUALIFIED_NAME } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { outOfRange } from '../../../schema/rules';
import { demand, eachEntry, keysIn, requiredOneOf } from '../dsl/relations';
import { all, type Check, each, fields, forbid, form, optional, required, unlessEmpty } from '../dsl/values';
import { invalidLabel } from '../rules';

export const labelKey: Check = all(required, unlessEmpty(form(QUALIFIED_NAME, invalidLabel)));
export const labelValue: Check = form(LABEL_VALUE, invalidLabel);
const eachLabel = all(keysIn(QUALIFIED_NAME, invalidLabel), eachEntry(labelValue));

function areValidLabels(map: ValueMap): boolean {
  for (const key in map) {
    const value = map[key];
    if (typeof value !== 'string' || !LABEL_VALUE.test(value) || !QUALIFIED_NAME.test(key)) return false;
  }
  return true;
}

export const labels: Check = optional((map) => isMap(map.value) && !areValidLabels(map.value) && eachLabel(map));

const MOST_ANNOTATION_BYTES = 256 * 1024;

/** The bytes of the keys and values that are known. */
export function bytesOfEntries(map: Field): number {
  return map.entries.reduce((sum, { name = '', text = '' }) => sum + Buffer.byteLength(name + text), 0);
}

export const annotations: Check = all(
  keysIn(ANY_CASE_NAME, invalidLabel),
  optional((map) => {
    const bytes = bytesOfEntries(map);
    if (bytes <= MOST_ANNOTATION_BYTES) return;
    const message = `The annotations hold ${bytes} bytes, and the server takes ${MOST_ANNOTATION_BYTES}.`;
    map.report(outOfRange, message, 'move the large values to a ConfigMap.');
  }),
);

/** Set-based operators need values, and those that ask for existence take none. */
export function valuesFitOperator(requirement: Field): void {
  const operator = requirement.get('operator').text;
  const when = `when the operator is ${operator}`;
  if (operator === 'In' || operator === 'NotIn') demand(requirement.get('values'), when);
  if (operator === 'Exists' || operator === 'DoesNotExist') forbid(requirement.get('values'), when);
}

const requirement = fields(
  { key: labelKey, operator: requiredOneOf('In', 'NotIn', 'Exists', 'DoesNotExist'), values: each(labelValue) },
  valuesFitOperator,
);

export const labelSelector: Check = fields({ matchLabels: labels, matchExpressions: each(requirement) });
