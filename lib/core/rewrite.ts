/** Changes to values that copy only what differs, so that an unchanged subtree stays shared. */
import type { Path } from './path';
import { isUnknownKey, Unknown } from './unknown';
import { isMap, put, type Value, valueAt, type ValueMap } from './value';

/** An item for which `change` gives undefined is left out. */
export function rewriteItems(list: Value[], change: (item: Value, index: number) => Value | undefined): Value[] {
  let copy: Value[] | undefined;
  for (let index = 0; index < list.length; index++) {
    const item = list[index] as Value;
    const next = change(item, index);
    if (next !== item) copy ??= list.slice(0, index);
    if (next !== undefined) copy?.push(next);
  }
  return copy ?? list;
}

/** An entry for which `change` gives undefined is left out. */
export function rewriteEntries(map: ValueMap, change: (value: Value, key: string) => Value | undefined): ValueMap {
  let copy: ValueMap | undefined;
  for (const key in map) {
    const value = map[key] as Value;
    const next = change(value, key);
    if (next === value) continue;
    copy ??= { ...map };
    // The copy has the key as its own, so that assigning to `__proto__` is safe too.
    if (next === undefined) Reflect.deleteProperty(copy, key);
    else copy[key] = next;
  }
  return copy ?? map;
}

export function without(map: ValueMap, ...keys: string[]): ValueMap {
  return rewriteEntries(map, (value, key) => (keys.includes(key) ? undefined : value));
}

/** Fills in what is absent, in the structs below too. */
export function withDefaults(struct: ValueMap, defaults: ValueMap): ValueMap {
  let copy: ValueMap | undefined;
  for (const key in defaults) {
    const value = struct[key];
    const fallback = defaults[key] as Value;
    const next =
      value === undefined ? fallback : isMap(value) && isMap(fallback) ? withDefaults(value, fallback) : value;
    if (next !== value) (copy ??= { ...struct })[key] = next;
  }
  // A token for a key may supply the field.
  return copy === undefined || Object.keys(struct).some(isUnknownKey) ? struct : copy;
}

export function withoutNulls(map: Readonly<Record<string, Value | undefined>>): ValueMap {
  const kept: ValueMap = {};
  for (const key of Object.keys(map)) if ((map[key] ?? null) !== null) put(kept, key, map[key]);
  return kept;
}

/** A copy with this value at the path. A list grows by nulls, and a token on the way stays as it is. */
export function withValueAt(root: Value | undefined, [step, ...rest]: Path, value: Value): Value {
  if (step === undefined) return value;
  if (root instanceof Unknown) return root;
  const inner = withValueAt(valueAt(root, step), rest, value);
  if (typeof step === 'string') return { ...(isMap(root) && root), [step]: inner };
  const items = Array.isArray(root) ? root : [];
  return Array.from({ length: Math.max(items.length, step + 1) }, (_, at) =>
    at === step ? inner : (items[at] ?? null),
  );
}
