import type { Value } from '../../core/value';
import { isQuantity, QUANTITY_SYNTAX, trimQuantity } from '../../schema/formats/scalar-formats';

/** A resource quantity, such as `500m` or `1.5Gi`, as the API server holds it. */
export interface Quantity {
  /** The amount in units of 10^-9, the finest that Kubernetes keeps. */
  readonly nanos: bigint;
  /** The server prints a quantity in the notation in which it was given. */
  readonly notation: 'decimal' | 'binary' | 'exponent';
}

const DECIMAL_SUFFIXES = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const BINARY_SUFFIXES = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
export const NANOS = 1_000_000_000n;
const LARGEST_BINARY = (2n ** 63n - 1n) * NANOS;
// Far beyond any resource, and small enough for the arithmetic to stay quick.
const MOST_DIGITS = 1000;

// A stack has few different quantities, and several checks ask about each.
const MOST_REMEMBERED = 500;
const parsed = new Map<string, Quantity | undefined>();

function roundUp(amount: bigint, unit: bigint): bigint {
  return ((amount + unit - 1n) / unit) * unit;
}

/** Undefined for what the server can't parse, and for anything but text or a number. */
export function parseQuantity(value: Value | undefined): Quantity | undefined {
  if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'bigint') return undefined;
  const text = String(value);
  if (!parsed.has(text)) {
    if (parsed.size === MOST_REMEMBERED) parsed.clear();
    parsed.set(text, parseText(trimQuantity(text)));
  }
  return parsed.get(text);
}

function parseText(text: string): Quantity | undefined {
  const match = text.length <= MOST_DIGITS && isQuantity(text) && QUANTITY_SYNTAX.exec(text);
  if (!match) return undefined;
  const [, sign, whole = '', fraction = '', binary, decimal = '', exponent] = match;
  const power = exponent === undefined ? 3 * DECIMAL_SUFFIXES.indexOf(decimal) - 9 : Number(exponent);
  if (Math.abs(power) > MOST_DIGITS) return undefined;

  const shift = power + 9 - fraction.length;
  const scale = 10n ** BigInt(Math.abs(shift));
  const digits = BigInt(`0${whole}${fraction}`) * 1024n ** BigInt(BINARY_SUFFIXES.indexOf(binary ?? ''));
  let nanos = shift >= 0 ? digits * scale : roundUp(digits, scale) / scale;
  if (binary !== undefined && nanos > LARGEST_BINARY) nanos = LARGEST_BINARY;
  const notation = binary !== undefined ? 'binary' : exponent !== undefined ? 'exponent' : 'decimal';
  return { nanos: sign === '-' ? -nanos : nanos, notation };
}

/** Rounded away from zero to a thousandth, as the server does in a list of resources. */
export function roundToMilli({ nanos, notation }: Quantity): Quantity {
  return { nanos: nanos < 0n ? -roundUp(-nanos, 1_000_000n) : roundUp(nanos, 1_000_000n), notation };
}

/** The canonical spelling: an integer with the largest suffix that loses nothing. */
export function formatQuantity({ nanos, notation }: Quantity): string {
  if (nanos === 0n) return '0';
  const binary = notation === 'binary' && nanos % NANOS === 0n && (nanos >= 1024n * NANOS || nanos <= -1024n * NANOS);
  const [base, suffixes] = binary ? [1024n, BINARY_SUFFIXES] : [1000n, DECIMAL_SUFFIXES];
  let amount = binary ? nanos / NANOS : nanos;
  let steps = 0;
  while (amount % base === 0n && (notation === 'exponent' || steps < suffixes.length - 1)) {
    amount /= base;
    steps++;
  }
  if (notation !== 'exponent') return `${amount}${suffixes[steps]}`;
  return steps === 3 ? `${amount}` : `${amount}e${3 * steps - 9}`;
}
