import type { Path } from '../../lib/core/path';
import { isMap, quote, type Value, type ValueMap } from '../../lib/core/value';

/** A value in an object, with the map or list that holds it. */
export interface Place {
  readonly path: Path;
  readonly value: Value;
  readonly holder: ValueMap | Value[];
}

export interface Mutation {
  /** Families are drawn evenly, however many members they have. */
  readonly family: string;
  readonly description: string;
  /** What stands in place of the holder. */
  readonly holder: Value;
}

const JUNK = ['Not Valid!', 'junk', 'a_b', '-a', 'a.b', 'a/b', '/a', '../a', '..a', '1', '*', '50%', ' a ', 'ü'];
const LENGTHS = [16, 64, 254, 1100];
const NUMBERS = [-1, 0, 1, 2, 101, 512, 65536, 2 ** 31 - 1, 2 ** 31];
const OTHER_TYPES: Value[] = ['text', 7, 1.5, true, ['text'], { key: 'text' }];

export function placesIn(holder: Value, above: Path = []): Place[] {
  if (!Array.isArray(holder) && !isMap(holder)) return [];
  const entries: [string | number, Value][] = Array.isArray(holder) ? [...holder.entries()] : Object.entries(holder);
  return entries.flatMap(([key, value]) => {
    const path = [...above, key];
    return [{ path, value, holder }, ...placesIn(value, path)];
  });
}

/** A copy with another value at a path. All that is off the path is shared. */
export function replaceAt(root: Value, [step, ...rest]: Path, value: Value): Value {
  if (step === undefined) return value;
  if (Array.isArray(root)) return root.map((item, index) => (index === step ? replaceAt(item, rest, value) : item));
  return isMap(root) ? { ...root, [step]: replaceAt(root[step] ?? null, rest, value) } : root;
}

function replacements(value: Value): Record<string, Value[]> {
  const typeOf = (each: Value): string => (Array.isArray(each) ? 'list' : typeof each);
  const always = { null: [null], retype: OTHER_TYPES.filter((other) => typeOf(other) !== typeOf(value)) };
  if (typeof value === 'string') {
    const capitalised = value.charAt(0).toUpperCase() + value.slice(1);
    return {
      ...always,
      empty: [''],
      junk: [...JUNK, `${value}-`, `${value}x`, `-${value}`],
      long: LENGTHS.map((length) => value.padEnd(length, 'a')),
      recase: [...new Set([value.toUpperCase(), value.toLowerCase(), capitalised])],
    };
  }
  if (typeof value === 'number') return { ...always, retype: [...always.retype, `${value}`, 1.5], number: NUMBERS };
  if (typeof value === 'boolean') return { ...always, retype: [...always.retype, `${value}`], flip: [!value] };
  return { ...always, empty: [Array.isArray(value) ? [] : {}] };
}

/** Every one-step change to a place. */
export function mutationsOf({ path, value, holder }: Place): Mutation[] {
  const mutations = Object.entries(replacements(value)).flatMap(([family, values]) =>
    values
      .filter((other) => other !== value)
      .map((other) => ({
        family,
        description: `${family} ${quote(other)}${family === 'long' ? ` (${String(other).length})` : ''}`,
        holder: replaceAt(holder, path.slice(-1), other),
      })),
  );
  const add = (family: string, changed: Value, detail = ''): number =>
    mutations.push({ family, description: `${family} ${detail}`.trim(), holder: changed });

  if (Array.isArray(holder)) {
    add('drop', holder.toSpliced(Number(path.at(-1)), 1));
    add('repeat', [...holder, value]);
    return mutations;
  }
  const key = String(path.at(-1));
  const { [key]: dropped, ...others } = holder;
  add('drop', others);
  for (const misspelt of [key.slice(0, -1), `${key}x`, key.toUpperCase(), `${key} !`]) {
    if (misspelt !== key) add('misspell', { ...others, [misspelt]: value }, `as ${quote(misspelt)}`);
  }
  return mutations;
}
