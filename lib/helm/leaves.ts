import type { Path } from '../core/path';
import { isMap, type Value } from '../core/value';

/** Calls `visit` for each value that is neither a map nor a list. */
export function forEachLeaf(value: Value, visit: (leaf: Value, path: Path) => void, path: Path = []): void {
  if (Array.isArray(value)) value.forEach((item, index) => forEachLeaf(item, visit, [...path, index]));
  else if (isMap(value)) for (const [key, item] of Object.entries(value)) forEachLeaf(item, visit, [...path, key]);
  else visit(value, path);
}
