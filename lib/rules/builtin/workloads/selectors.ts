/** A controller must select the pods that it makes. */
import { quote } from '../../../core/value';
import type { Field } from '../../../schema/field';
import { requiredField } from '../../../schema/rules';
import { selectorMismatch } from '../rules';

/** The text of a label, null where there is no such label, undefined where that is unknown. */
export type LabelLookup = (key: string) => string | null | undefined;

export function labelsOf(template: Field): LabelLookup {
  const labels = template.at('metadata', 'labels');
  return (key) => {
    const label = labels.get(key);
    return label.value === undefined ? null : label.textOr('');
  };
}

function reportMismatch(place: Field, key: string, actual: string | null): void {
  const has = actual === null ? `no label ${quote(key)}` : `the label ${quote(key)} set to ${quote(actual)}`;
  const message = `The selector does not match the workload's own pods, which have ${has}.`;
  place.report(selectorMismatch, message, 'make the selector and the labels of the pod template agree.');
}

export function checkMatchLabels(matchLabels: Field, labelOf: LabelLookup, report = reportMismatch): void {
  for (const entry of matchLabels.entries) {
    const { name } = entry;
    const actual = name === undefined ? undefined : labelOf(name);
    if (name === undefined || actual === undefined) continue;
    const wanted = entry.textOr('');
    if (wanted !== undefined && wanted !== actual) report(entry, name, actual);
  }
}

function certainlyFails(requirement: Field, actual: string | null): boolean {
  const values = requirement.get('values').items.map((value) => value.textOr(''));
  switch (requirement.get('operator').text) {
    case 'In':
      return values.length > 0 && values.every((value) => value !== undefined && value !== actual);
    case 'NotIn':
      return actual !== null && values.includes(actual);
    case 'Exists':
      return actual === null;
    case 'DoesNotExist':
      return actual !== null;
    default:
      return false;
  }
}

export function checkSelects(selector: Field, labelOf: LabelLookup, report = reportMismatch): void {
  checkMatchLabels(selector.get('matchLabels'), labelOf, report);
  for (const requirement of selector.get('matchExpressions').items) {
    const key = requirement.get('key').text;
    const actual = key ? labelOf(key) : undefined;
    if (key && actual !== undefined && certainlyFails(requirement, actual)) report(requirement, key, actual);
  }
}

/** For the spec of a Deployment and its kin. */
export function checkSelector(spec: Field): void {
  const selector = spec.get('selector');
  if (selector.get('matchLabels').isEmpty && selector.get('matchExpressions').isEmpty) {
    const fix = 'set selector.matchLabels to the labels of the pod template.';
    selector.report(requiredField, 'The workload must say which pods are its own.', fix);
  } else if (spec.get('template').isSet) {
    checkSelects(selector, labelsOf(spec.get('template')));
  }
}
