import { isMap, own, put, type ValueMap } from '../../core/value';

/** `copies` are the maps that this merge has made, and so may change. Each map of a layer is copied once at most. */
function mergeInto(merged: ValueMap, over: ValueMap, copies: Set<ValueMap>): ValueMap {
  for (const [key, value] of Object.entries(over)) {
    const below = own(merged, key);
    if (!isMap(value) || !isMap(below)) {
      put(merged, key, value);
      continue;
    }
    const copy = copies.has(below) ? below : { ...below };
    copies.add(copy);
    put(merged, key, mergeInto(copy, value, copies));
  }
  return merged;
}

/**
 * Merges as the provider merges its values documents: maps key by key, and anything else replaces what is under it,
 * a list, a null or an Unknown included. Later layers win.
 */
export function mergeLayers(layers: readonly ValueMap[]): ValueMap {
  const copies = new Set<ValueMap>();
  return layers.reduce((merged, layer) => mergeInto(merged, layer, copies), {});
}
