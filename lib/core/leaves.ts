import type { Path } from './path';
import { keyValue } from './unknown';
import { isMap, type Value } from './value';

/** `path` is reused from call to call: copy it to keep it. */
export type LeafVisitor = (leaf: Value, path: Path, isKey: boolean) => void;

/** Visits each scalar, token and key of a value. */
export function visitLeaves(value: Value, visit: LeafVisitor, path: (string | number)[] = []): void {
  if (Array.isArray(value)) {
    value.forEach((item, index) => {
      path.push(index);
      visitLeaves(item, visit, path);
      path.pop();
    });
  } else if (isMap(value)) {
    for (const key of Object.keys(value)) {
      path.push(key);
      visit(keyValue(key), path, true);
      visitLeaves(value[key] ?? null, visit, path);
      path.pop();
    }
  } else {
    visit(value, path, false);
  }
}
