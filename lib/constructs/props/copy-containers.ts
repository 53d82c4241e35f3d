import { Tokenization } from 'cdktf';
import { put } from '../../core/value';

/** A deep copy of the lists and plain objects in a value. Tokens and all else stay as they are, and a cycle a cycle. */
export function copyContainers<T>(value: T, open = new Map<unknown, unknown>()): T {
  if (typeof value !== 'object' || value === null || Tokenization.isResolvable(value)) return value;
  const isPlain = Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) === null;
  if (!Array.isArray(value) && !isPlain) return value;
  if (open.has(value)) return open.get(value) as T;
  const copy = (Array.isArray(value) ? [] : {}) as Record<string, unknown>;
  open.set(value, copy);
  for (const [key, item] of Object.entries(value)) put(copy, key, copyContainers(item, open));
  open.delete(value);
  return copy as T;
}
