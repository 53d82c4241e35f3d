import type { Path } from './path';
import { keyValue, Unknown } from './unknown';
import type { Value } from './value';

/** `path` is reused from call to call: copy it to keep it. */
export type LeafVisitor = (leaf: Value, path: Path, isKey: boolean) => void;

/** Visits each scalar, token and key of a value. */
export function visitLeaves(value: Value, visit: LeafVisitor, path: (string | number)[] = []): void {
  if (typeof value !== 'object' || value === null || value instanceof Unknown) return visit(value, path, false);
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      path.push(index);
      visitLeaves(value[index] ?? null, visit, path);
      path.pop();
    }
    return;
  }
  for (const key in value) {
    path.push(key);
    visit(keyValue(key), path, true);
    visitLeaves(value[key] ?? null, visit, path);
    path.pop();
  }
}

/** Visits each scalar and token, and no key. */
export function visitValues(value: Value, visit: (leaf: Value, path: Path) => void): void {
  visitLeaves(value, (leaf, path, isKey) => void (isKey || visit(leaf, [...path])));
}
