/** The keywords that look at one value and hold no other schema. */
import { isMap, type Value } from '../../core/value';
import { compilePattern } from '../../schema/formats/pattern';
import type { ValuesSchema } from './compile';
import type { Format } from './formats';
import type { SchemaProblem } from './violation';

export function hasType(value: Value, type: string): boolean {
  if (type === 'integer') return typeof value === 'bigint' || Number.isInteger(value);
  if (typeof value === 'bigint') return type === 'number';
  if (typeof value !== 'object') return type === typeof value;
  return type === (value === null ? 'null' : isMap(value) ? 'object' : 'array');
}

/** Digits and a power of ten: the validator divides decimals exactly, so 0.3 is a multiple of 0.1. */
function decimal(number: number | bigint): [bigint, number] {
  const [mantissa = '', exponent = '0'] = String(number).split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  return [BigInt(whole + fraction), Number(exponent) - fraction.length];
}

function isMultiple(number: number | bigint, step: number): boolean {
  if (![number, step].every((operand) => Number.isFinite(Number(operand)))) return true;
  const [[a, aPower], [b, bPower]] = [decimal(number), decimal(step)];
  const scaled = (digits: bigint, power: number): bigint => digits * 10n ** BigInt(power - Math.min(aPower, bPower));
  return scaled(a, aPower) % scaled(b, bPower) === 0n;
}

function formatObjection(format: Format | undefined, value: string | number | bigint): SchemaProblem | undefined {
  return format?.takes(value) === false ? { kind: 'format', wanted: `text in the format ${format.name}` } : undefined;
}

/** For a count that tokens leave between two bounds. */
export function countObjection(
  least: number,
  most: number,
  unit: string,
  min = 0,
  max = Infinity,
): SchemaProblem | undefined {
  if (most >= min && least <= max) return undefined;
  const [word, count] = most < min ? ['least', min] : ['most', max];
  return { kind: 'range', wanted: `at ${word} ${count} ${unit}${count === 1 ? '' : 's'}` };
}

export function numberObjection(schema: ValuesSchema, value: number | bigint): SchemaProblem | undefined {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  const wanted = [
    value < (minimum ?? -Infinity) && `a number of at least ${minimum}`,
    value > (maximum ?? Infinity) && `a number of at most ${maximum}`,
    value <= (exclusiveMinimum ?? -Infinity) && `a number above ${exclusiveMinimum}`,
    value >= (exclusiveMaximum ?? Infinity) && `a number below ${exclusiveMaximum}`,
    multipleOf !== undefined && !isMultiple(value, multipleOf) && `a multiple of ${multipleOf}`,
  ].find((text) => text !== false);
  return wanted === undefined ? formatObjection(schema.format, value) : { kind: 'range', wanted };
}

export function textObjection(schema: ValuesSchema, text: string): SchemaProblem | undefined {
  const { minLength, maxLength, pattern } = schema;
  if (pattern !== undefined && compilePattern(pattern)?.(text) === false) {
    return { kind: 'format', wanted: `text that matches ${pattern}` };
  }
  const length = (minLength ?? maxLength) === undefined ? 0 : [...text].length;
  return countObjection(length, length, 'character', minLength, maxLength) ?? formatObjection(schema.format, text);
}
