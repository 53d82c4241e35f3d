import { isMap, own, put, type ValueMap } from '../../core/value';

function mergeMaps(under: ValueMap, over: ValueMap): ValueMap {
  const merged = { ...under };
  for (const [key, value] of Object.entries(over)) {
    const below = own(under, key);
    put(merged, key, isMap(value) && isMap(below) ? mergeMaps(below, value) : value);
  }
  return merged;
}

/**
 * Merges as the provider merges its values documents: maps key by key, and anything else replaces what is under it,
 * a list, a null or an Unknown included. Later layers win.
 */
export function mergeLayers(layers: readonly ValueMap[]): ValueMap {
  return layers.reduce(mergeMaps, {});
}
