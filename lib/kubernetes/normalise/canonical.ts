/** The one spelling in which the server returns a scalar. What it can't parse is left as it is, for the rules. */
import { isBase64, type Value } from '../../core/value';
import { isTimestamp } from '../../schema/formats/scalar-formats';
import { formatQuantity, parseQuantity, roundToMilli } from '../formats/quantity';

const PLAINLY_CANONICAL = /^[1-9]\d{0,2}(?:m|k|Ki|[MGT]i?)?$/;

export function canonicalQuantity(value: Value, rounded = false): Value {
  if (typeof value === 'string' && PLAINLY_CANONICAL.test(value)) return value;
  const quantity = parseQuantity(value);
  if (quantity === undefined) return value;
  const text = formatQuantity(rounded ? roundToMilli(quantity) : quantity);
  // Without its suffix a binary quantity is read back as a decimal one: 1.953125Ki is 2000, and then 2k.
  return quantity.notation === 'binary' && text.endsWith('000') ? canonicalQuantity(text) : text;
}

export function canonicalBase64(value: Value): Value {
  return typeof value === 'string' && isBase64(value) ? Buffer.from(value, 'base64').toString('base64') : value;
}

/** In UTC, to the second or the microsecond. */
export function canonicalTime(value: Value, precision: 'second' | 'microsecond'): Value {
  if (typeof value !== 'string' || !isTimestamp(value)) return value;
  const [fraction = ''] = /[.,]\d+/.exec(value) ?? [];
  const time = new Date(value.replace(fraction, '').replace(/T(\d):/, 'T0$1:'));
  if (!(time.getUTCFullYear() >= 0 && time.getUTCFullYear() <= 9999)) return value;
  const seconds = time.toISOString().slice(0, 19);
  if (precision === 'second') return `${seconds}Z`;
  return fraction.length === 7 ? `${seconds}.${fraction.slice(1)}Z` : value;
}

/** As a float64 holds it and Go prints it. */
export function canonicalFloat(value: Value): Value {
  if (typeof value !== 'bigint') return value;
  const printed = String(Number(value));
  return /^-?\d+$/.test(printed) ? BigInt(printed) : value;
}
