/** The strings of built-in kinds that the server parses while it decodes an object. */
import { isBase64 } from '../../core/value';
import type { Field } from '../field';
import { invalidFormat } from '../rules';
import type { Schema } from '../schema';
import { parseTimestamp } from './go-time';

/** Captures the sign, the digits before and after the point, and a binary suffix, a decimal one or an exponent. */
export const QUANTITY_SYNTAX = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE]i)|([numkMGTPE]?)|[eE]([+-]?\d+))$/;

const USUAL_QUANTITY = /^\d+(?:m|[KMG]i)?$/;

/** The server trims a quantity while it is still JSON, in which tabs and line breaks are escapes. */
export function trimQuantity(text: string): string {
  const isSpace = (character: string): boolean => /[\p{Zs}\u0085]/u.test(character);
  let [start, end] = [0, text.length];
  while (isSpace(text.charAt(start))) start++;
  while (end > start && isSpace(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

export function isQuantity(text: string): boolean {
  if (USUAL_QUANTITY.test(text)) return true;
  const trimmed = trimQuantity(text);
  const match = trimmed === '' ? null : QUANTITY_SYNTAX.exec(trimmed);
  if (match === null) return false;
  const [, , whole, fraction, binary, , exponent = '0'] = match;
  if (Math.abs(Number(exponent)) >= 2 ** 63) return false;
  // Without a digit it reads as zero, except where the suffix sends it to the parser for big numbers.
  return Boolean(whole || fraction) || (binary !== 'Pi' && binary !== 'Ei' && Number(exponent) >= -9);
}

export const isTimestamp = (text: string): boolean => parseTimestamp(text) !== undefined;

function quantityFix(text: string, key = ''): string {
  const [, thousandths] = /^(\d{1,20}) ?m[a-z]{0,10}$/i.exec(text) ?? [];
  if (thousandths && key.endsWith('cpu')) return `write ${thousandths}m, for thousandths of a core.`;
  const [, amount, unit = ''] = /^(\d[\d.]{0,20}) ?([kmgt])(?:i?b|i)?$/i.exec(text) ?? [];
  if (amount === undefined || !isQuantity(amount)) return 'write a number with an optional suffix, as in 250m or 1Gi.';
  const decimal = /k/i.test(unit) ? 'k' : unit.toUpperCase();
  return `write ${amount}${unit.toUpperCase()}i for a power of 1024, or ${amount}${decimal} for a power of 1000.`;
}

interface ScalarFormat {
  readonly name: string;
  readonly test: (text: string) => boolean;
  readonly fix: (text: string, key?: string) => string;
}

const FORMATS: Readonly<Record<string, ScalarFormat>> = {
  quantity: { name: 'a quantity', test: isQuantity, fix: quantityFix },
  byte: { name: 'base64', test: isBase64, fix: () => 'encode it as base64, with its "=" padding and no spaces.' },
  'date-time': { name: 'a timestamp', test: isTimestamp, fix: () => 'write one such as 2025-01-31T12:00:00Z.' },
  'micro-time': {
    name: 'a timestamp with microseconds',
    test: (text) => isTimestamp(text) && /[.,]\d{6}\D/.test(text),
    fix: () => 'write one such as 2025-01-31T12:00:00.000000Z.',
  },
};

export function checkScalarFormat(field: Field, text: string, schema: Schema): void {
  const format = schema.builtin && schema.format !== undefined ? FORMATS[schema.format] : undefined;
  if (format === undefined || format.test(text)) return;
  const shown = field.isSecret || schema.format === 'byte' ? 'The value' : field.shown;
  field.report(invalidFormat, `${shown} is not ${format.name}.`, format.fix(text, field.name));
}
