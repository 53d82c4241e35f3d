import { fingerprint, isMap, quote, unknownsIn, type Value } from '../core/value';
import type { Field } from './field';
import { duplicateItem, requiredField, wrongType } from './rules';
import type { Schema } from './schema';

/** Server-side apply merges such a list item by item, so each item needs an identity of its own. */
export function isMerged(list: Schema | undefined): boolean {
  const listType = list?.['x-kubernetes-list-type'];
  return listType === 'map' || listType === 'set';
}

/** Undefined, and reported, where the item has no key. */
function keyOf(item: Field, keys: readonly string[] | undefined): Value[] | undefined {
  if (item.value === null) {
    item.report(wrongType, 'This list does not take null as an item.', 'remove the item.');
    return undefined;
  }
  if (keys === undefined) return [item.value ?? null];
  if (!isMap(item.value)) return undefined;
  const members = keys.map((key) => item.get(key));
  const values = members.map(({ value, schema }) => (value === undefined ? schema?.default : value));
  if (values.some((value) => value !== undefined)) return values.map((value) => value ?? null);
  members[0]?.report(requiredField, 'This field tells the items of its list apart, and is missing.', 'set it.');
  return undefined;
}

/** The usual case, which needs no closer look. */
function haveDistinctFirstKeys(items: readonly Field[], key: string): boolean {
  const seen = new Set<Value>();
  for (const { value } of items) {
    const first = isMap(value) ? value[key] : undefined;
    if (typeof first !== 'string' && typeof first !== 'number') return false;
    seen.add(first);
  }
  return seen.size === items.length;
}

export function checkListKeys(items: readonly Field[], schema: Schema): void {
  if (!isMerged(schema)) return;
  const keys = schema['x-kubernetes-list-type'] === 'map' ? schema['x-kubernetes-list-map-keys'] : undefined;
  if (keys !== undefined && haveDistinctFirstKeys(items, keys[0] ?? '')) return;
  const seen = new Map<string, Field>();
  for (const item of items) {
    const key = keyOf(item, keys);
    if (key === undefined || items.length === 1 || unknownsIn(key).length > 0) continue;
    const identity = fingerprint(key);
    const first = seen.get(identity);
    if (first === undefined) {
      seen.set(identity, item);
      continue;
    }
    const what = keys?.map((name, index) => `${name} ${quote(key[index])}`).join(' and ') ?? item.shown;
    const place = keys?.length === 1 && keys[0] !== undefined ? item.get(keys[0]) : item;
    place.report(duplicateItem, `Item ${String(first.key)} has ${what} too.`, 'remove or change one of the two.');
  }
}
