import { NANOS, parseQuantity } from '../../kubernetes/formats/quantity';
import type { Functions } from '../library';
import { CelError, order, parsed, Tagged } from '../values';

/** `integral` is undefined where it turns on how the server happens to hold the amount. */
class Amount extends Tagged<bigint> {
  constructor(
    nanos: bigint,
    readonly integral: boolean | undefined,
  ) {
    super('quantity', nanos);
  }
}

function read(text: string): Amount | undefined {
  const nanos = text === text.trim() ? parseQuantity(text)?.nanos : undefined;
  if (nanos === undefined) return undefined;
  const isPlain = /^[+-]?(\d{1,9}[kMG]?|\d{1,8}Ki|\d{1,5}Mi|\d{1,2}Gi)$/.test(text);
  return new Amount(nanos, nanos % NANOS === 0n ? isPlain || undefined : false);
}

function isInteger({ integral }: Amount): boolean {
  if (integral === undefined) throw new CelError('it asks how the server holds a quantity', true);
  return integral;
}

function add(a: Amount, given: Amount | bigint, sign: bigint): Amount {
  const b = typeof given === 'bigint' ? new Amount(given * NANOS, true) : given;
  const nanos = a.value + sign * b.value;
  const isSmall = BigInt.asIntN(60, nanos / NANOS) === nanos / NANOS;
  return new Amount(nanos, nanos % NANOS === 0n ? (a.integral && b.integral && isSmall) || undefined : false);
}

export const QUANTITIES: Functions = {
  'isQuantity(string) bool': (text: string) => read(text) !== undefined,
  'quantity(string) quantity': (text: string) => parsed(read(text), text, 'a quantity'),
  'sign(quantity) int': ({ value }: Amount) => BigInt(order(value, 0n)),
  'quantity.isGreaterThan(quantity) bool': (a: Amount, b: Amount) => a.value > b.value,
  'quantity.isLessThan(quantity) bool': (a: Amount, b: Amount) => a.value < b.value,
  'quantity.compareTo(quantity) int': (a: Amount, b: Amount) => BigInt(order(a.value, b.value)),
  'quantity.asApproximateFloat() double': ({ value }: Amount) => Number(value) / 1e9,
  'quantity.isInteger() bool': isInteger,
  'quantity.asInteger() int': (amount: Amount) =>
    isInteger(amount) ? amount.value / NANOS : new CelError('a quantity is not an integer'),
  'quantity.add(quantity|int) quantity': (a: Amount, b: Amount | bigint) => add(a, b, 1n),
  'quantity.sub(quantity|int) quantity': (a: Amount, b: Amount | bigint) => add(a, b, -1n),
};
