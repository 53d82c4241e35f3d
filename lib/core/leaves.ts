import { isInert } from './inert';
import type { Path } from './path';
import { keyValue } from './unknown';
import { isMap, type Value, type ValueMap } from './value';

/** `path` is reused from call to call: copy it to keep it. */
export type LeafVisitor = (leaf: Value, path: Path, isKey: boolean) => void;

function visitFrom(value: Value, visit: LeafVisitor, path: (string | number)[], skipsInert: boolean): void {
  if (!Array.isArray(value) && !isMap(value)) return visit(value, path, false);
  if (skipsInert && isInert(value)) return;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    path.push(key);
    if (typeof key === 'string') visit(keyValue(key), path, true);
    visitFrom((value as ValueMap)[key] ?? null, visit, path, skipsInert);
    path.pop();
  }
}

/** Visits each scalar, token and key of a value. */
export function visitLeaves(value: Value, visit: LeafVisitor, path: (string | number)[] = []): void {
  visitFrom(value, visit, path, false);
}

/** The same, but it passes over what is known to be inert. */
export function visitOddLeaves(value: Value, visit: LeafVisitor): void {
  visitFrom(value, visit, [], true);
}

/** Visits each scalar and token, and no key. */
export function visitValues(value: Value, visit: (leaf: Value, path: Path) => void): void {
  visitLeaves(value, (leaf, path, isKey) => void (isKey || visit(leaf, [...path])));
}
