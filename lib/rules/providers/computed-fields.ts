import { WARNING } from '../../core/finding';
import { formatPath, isWithin } from '../../core/path';
import { valueAt } from '../../core/value';
import { providerSchema } from '../../providers/kubernetes/provider-type';
import type { Field } from '../../schema/field';
import type { CheckedObject } from '../checked-object';
import { follow, parseFieldPath, PATH_SYNTAX } from './field-path';
import { invalidComputedField } from './rules';

const ALWAYS_COMPUTED = ['metadata.labels', 'metadata.annotations'];

function checkComputedField(field: Field, text: string, listed: readonly string[], subject: CheckedObject): void {
  const { normalised, kind, context } = subject;
  const steps = parseFieldPath(text);
  if (steps === undefined) {
    const fix = `${PATH_SYNTAX}; there are no wildcards.`;
    return field.report(invalidComputedField, `The provider can't parse ${field.shown} as a path.`, fix);
  }
  const keys = steps.map(({ key }) => key);
  const { fault, entryAt } = follow(steps, providerSchema(kind, context.target.kubernetes));
  if (entryAt === undefined) {
    const message = `${field.shown} matches nothing: ${fault?.reason}.`;
    if (fault) field.report(invalidComputedField, message, fault.fix, { severity: 'warning' });
    return;
  }
  const map = formatPath(keys.slice(0, entryAt));
  const computed = [...ALWAYS_COMPUTED, ...listed];
  if (computed.some((ancestor) => isWithin(map, ancestor))) return;
  const isLost = fault === undefined && valueAt(normalised, ...keys) !== undefined;
  const message = isLost
    ? 'The provider leaves a computed map entry out of its request, and then fails because it is missing.'
    : `${field.shown} has no effect: one entry of a map can't be computed.`;
  field.report(invalidComputedField, message, `name the whole map: ${map}.`, isLost ? {} : WARNING);
}

export function checkComputedFields({ items }: Field, subject: CheckedObject, ours: readonly string[]): void {
  const listed = [...ours, ...items.flatMap(({ text }) => text || [])];
  for (const item of items) if (item.text !== undefined) checkComputedField(item, item.text, listed, subject);
}
