import { maskText } from './secret-shapes';
import { isUnknownKey, keyValue, Unknown } from './unknown';

/** JSON, plus integers too large for a number, plus what only Terraform will know. Never changed in place. */
export type Value = null | boolean | number | bigint | string | Unknown | Value[] | ValueMap;

/**
 * A key may stand for an Unknown: see `isUnknownKey`. Use `own` and `put` for keys that come from users.
 * A walk of every object uses `for…in` and counted loops, which allocate nothing and which V8 compiles quickly.
 */
export interface ValueMap {
  [key: string]: Value;
}

export function isMap(value: Value | undefined): value is ValueMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Unknown);
}

/** `map[key]`, but never something inherited, such as `constructor`. */
export function own<T>(map: Readonly<Record<string, T>>, key: string): T | undefined {
  const value = map[key];
  return value === undefined || Object.hasOwn(map, key) ? value : undefined;
}

/** `map[key] = value`, where `__proto__` is a key like any other. */
export function put<T>(map: Record<string, T>, key: string, value: T): void {
  if (key === '__proto__') {
    Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    map[key] = value;
  }
}

/** The value at a path, or undefined where the path leads nowhere. */
export function valueAt(root: Value | undefined, ...path: readonly (string | number)[]): Value | undefined {
  let value = root;
  for (let index = 0; index < path.length && value !== undefined; index++) {
    const step = path[index] as string | number;
    if (typeof step === 'number') value = Array.isArray(value) ? value[step] : undefined;
    else value = isMap(value) ? own(value, step) : undefined;
  }
  return value;
}

/** The items of the list at a path. Anything else counts as one item, and nothing or null as none. */
export function listAt(root: Value | undefined, ...path: readonly (string | number)[]): Value[] {
  return [valueAt(root, ...path) ?? []].flat();
}

/** Every Unknown in a value, those in keys too. */
export function unknownsIn(value: Value | undefined, found: Unknown[] = []): Unknown[] {
  if (typeof value !== 'object' || value === null) return found;
  if (value instanceof Unknown) {
    found.push(value);
  } else if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) unknownsIn(value[index], found);
  } else {
    for (const key in value) {
      if (isUnknownKey(key)) unknownsIn(keyValue(key), found);
      unknownsIn(value[key], found);
    }
  }
  return found;
}

export function holdsNullOrUnknown(value: Value): boolean {
  if (typeof value !== 'object') return false;
  if (value === null || value instanceof Unknown) return true;
  if (Array.isArray(value)) return value.some(holdsNullOrUnknown);
  for (const key in value) if (isUnknownKey(key) || holdsNullOrUnknown(value[key] as Value)) return true;
  return false;
}

/** Text that is the same exactly for equal values, whatever the order of their keys. */
export function fingerprint(value: Value | undefined): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (value instanceof Unknown) return `?${JSON.stringify(value.parts)}`;
  if (Array.isArray(value)) return `[${value.map(fingerprint).join(',')}]`;
  if (!isMap(value)) return String(value);
  const entries = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${fingerprint(value[key])}`);
  return `{${entries.join(',')}}`;
}

/** Whether both are text, and not the same. A token may turn out equal to anything. */
export function textsDiffer(a: Value | undefined, b: Value | undefined): boolean {
  return typeof a === 'string' && typeof b === 'string' && a !== b;
}

/** The kind of a value, for a message: "a list". */
export function kindOf(value: Value | undefined): string {
  if (value === undefined || value === null) return 'null';
  if (value instanceof Unknown) return 'a token';
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object') return 'a map';
  return typeof value === 'bigint' ? 'a number' : `a ${typeof value}`;
}

const LONGEST_QUOTE = 80;

/** A value for a message: short, on one line, and with a mask for what has the shape of a secret. */
export function quote(value: Value | undefined): string {
  if (typeof value === 'string' || value instanceof Unknown) {
    const text = maskText(value.toString().slice(0, 10 * LONGEST_QUOTE));
    return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
  }
  return typeof value === 'object' || value === undefined ? kindOf(value) : String(value);
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** As Go decodes it: with its padding, and with any line breaks. */
export function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, '');
  const padding = joined.endsWith('==') ? 2 : Number(joined.endsWith('='));
  return joined.length % 4 === 0 && !/[^A-Za-z0-9+/]/.test(joined.slice(0, joined.length - padding));
}

/** `isMap` for what a user gave, before it is read. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}
