/** A fast path around TokenReader, for what it would only copy: JSON with no token in it, which is most input. */
import { isInertKey, isInertScalar, markInert } from '../../core/inert';
import type { Value, ValueMap } from '../../core/value';
import { mayHoldMarker, SMALLEST_PLAIN_NUMBER } from './markers';

// Past these TokenReader takes over, and finds the cycle or the limit if there is one.
const MOST_LEVELS = 64;
const MOST_VALUES = 500_000;

let budget = 0;

function isPlain(input: unknown, levels: number): boolean {
  if (typeof input === 'string') return !mayHoldMarker(input) && !input.includes('<unresolved-');
  if (typeof input === 'number') return input > SMALLEST_PLAIN_NUMBER && input < Infinity && !Object.is(input, -0);
  if (typeof input !== 'object' || input === null) return input === null || typeof input === 'boolean';
  if (levels === 0) return false;
  if (Array.isArray(input)) {
    budget -= input.length;
    for (let index = 0; index < input.length; index++)
      if (budget < 0 || !isPlain(input[index], levels - 1)) return false;
    return true;
  }
  if (Object.getPrototypeOf(input) !== Object.prototype) return false;
  for (const key in input) {
    const item = (input as Record<string, unknown>)[key];
    if (--budget < 0 || key === '__proto__' || (key.length > 12 && !isPlain(key, 0))) return false;
    if (item !== undefined && !isPlain(item, levels - 1)) return false;
  }
  return true;
}

export function isPlainData(input: unknown): boolean {
  budget = MOST_VALUES;
  return isPlain(input, MOST_LEVELS);
}

/** Marking costs more than walking a smaller value does. */
const LEAST_MARKED = 24;

/** Running counts: of all values copied, and of those that are not inert. */
let [copied, notInert] = [0, 0];

/** For what `isPlainData` has passed. */
export function copyPlainData(input: unknown): Value {
  copied++;
  if (typeof input !== 'object' || input === null) {
    if (!isInertScalar(input)) notInert++;
    return input as Value;
  }
  const copiedBefore = copied;
  const notInertBefore = notInert;
  const copy = Array.isArray(input) ? input.map(copyPlainData) : copyMap(input);
  if (notInert === notInertBefore && copied - copiedBefore >= LEAST_MARKED) markInert(copy);
  return copy;
}

function copyMap(input: object): ValueMap {
  const copy = { ...input } as ValueMap;
  for (const key in copy) {
    const item = copy[key];
    if (!isInertKey(key)) notInert++;
    if (item === undefined) Reflect.deleteProperty(copy, key);
    else if (typeof item === 'object') copy[key] = copyPlainData(item);
    else copyPlainData(item);
  }
  return copy;
}
