import { quote, isMap } from '../core/value';
import type { Field } from './field';
import { compilePattern } from './formats/pattern';
import { invalidFormat, outOfRange, requiredField, wrongType } from './rules';
import type { Schema } from './schema';

/** Go counts a string in code points. */
export function runeCount(text: string): number {
  let count = text.length;
  for (let at = 0; at < text.length; at++) if ((text.charCodeAt(at) & 0xfc00) === 0xdc00) count--;
  return count;
}

function checkCount(field: Field, count: number, unit: string, min = 0, max = Infinity, certain = count): void {
  if (count >= min && certain <= max) return;
  const limit = count < min ? `at least ${min}` : `at most ${max}`;
  const message = `This has ${count} ${unit}${count === 1 ? '' : 's'}, and the CRD takes ${limit}.`;
  field.report(outOfRange, message, count < min ? 'add to it.' : 'shorten it.');
}

function checkText(field: Field, text: string, { minLength, maxLength, pattern }: Schema): void {
  if (minLength !== undefined || maxLength !== undefined) {
    checkCount(field, runeCount(text), 'character', minLength, maxLength);
  }
  if (pattern === undefined) return;
  const matches = compilePattern(pattern);
  if (matches === undefined) return field.unchecked(`The CRD's pattern ${quote(pattern)} does not compile.`);
  if (matches(text)) return;
  field.report(invalidFormat, `The CRD's pattern does not match ${field.shown}.`, `write text that matches ${pattern}`);
}

/** With the server's tolerance for fractions that binary can't hold. */
function isMultiple(value: number, factor: number): boolean {
  const times = factor < 1 ? (1 / factor) * value : value / factor;
  return factor > 0 && Math.abs(times - Math.round(times)) <= 1e-9 * Math.abs(times);
}

function checkNumber(field: Field, value: number, schema: Schema): void {
  const whole = Number.isInteger(value);
  if (schema.type === 'integer' && Math.abs(value) > 2 ** 63) {
    return field.report(wrongType, 'This number does not fit in 64 bits.', 'use a smaller number.');
  }
  // The server cuts the fraction off a bound before it compares an integer with it.
  const cut = (bound: number | bigint): number => (whole ? Math.trunc(Number(bound)) : Number(bound));
  const refuse = (wanted: string): void =>
    field.report(outOfRange, `The CRD does not take ${field.shown} here.`, `use ${wanted}.`);
  const { minimum, maximum, multipleOf, exclusiveMinimum, exclusiveMaximum } = schema;
  if (minimum !== undefined && (exclusiveMinimum ? value <= cut(minimum) : value < cut(minimum))) {
    refuse(exclusiveMinimum ? `a number above ${minimum}` : `${minimum} or more`);
  }
  if (maximum !== undefined && (exclusiveMaximum ? value >= cut(maximum) : value > cut(maximum))) {
    refuse(exclusiveMaximum ? `a number below ${maximum}` : `${maximum} or less`);
  }
  if (multipleOf === undefined || Math.abs(value) > Number.MAX_SAFE_INTEGER) return;
  const factor = cut(multipleOf);
  if (whole ? factor > 0 && value % factor === 0 : isMultiple(value, factor)) return;
  refuse(factor === 0 ? `a fraction: the server refuses any integer here` : `a multiple of ${multipleOf}`);
}

function checkMap(field: Field, { required = [], minProperties, maxProperties }: Schema): void {
  for (const key of required) {
    const child = field.get(key);
    if (child.value === undefined) child.report(requiredField, 'The CRD requires this field.', 'set it.');
  }
  if (minProperties === undefined && maxProperties === undefined) return;
  const { entries } = field;
  // A token may turn out null, and its field is then not sent.
  const certain = entries.filter((entry) => !entry.isUnknown && entry.name !== undefined).length;
  checkCount(field, entries.length, 'field', minProperties, maxProperties, certain);
}

/** Bounds, lengths, the pattern and required fields, as a CRD states them for this one value. */
export function checkConstraints(field: Field, schema: Schema): void {
  const { value, number } = field;
  if (typeof value === 'string') checkText(field, value, schema);
  else if (number !== undefined) checkNumber(field, number, schema);
  else if (Array.isArray(value)) checkCount(field, value.length, 'item', schema.minItems, schema.maxItems);
  else if (isMap(value)) checkMap(field, schema);
}
