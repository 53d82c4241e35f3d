import { fingerprint, quote, unknownsIn, type Value } from '../core/value';
import type { Field } from './field';
import type { Schema } from './schema';
import { duplicateItem } from './structure-rules';

function keyOf(item: Field, keys: readonly string[] | undefined): Value[] {
  if (keys === undefined) return [item.value ?? null];
  return keys.map((key) => {
    const { value, schema } = item.get(key);
    return value === undefined ? (schema?.default ?? null) : value;
  });
}

/** Server-side apply merges such a list by its keys, and refuses one that has a key twice. */
export function checkListKeys(items: readonly Field[], schema: Schema): void {
  const listType = schema['x-kubernetes-list-type'];
  if (items.length < 2 || (listType !== 'map' && listType !== 'set')) return;
  const keys = listType === 'map' ? schema['x-kubernetes-list-map-keys'] : undefined;
  const seen = new Map<string, Field>();
  for (const item of items) {
    const key = keyOf(item, keys);
    if (unknownsIn(key).length > 0) continue;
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
