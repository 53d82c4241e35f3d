import { Token } from 'cdktf';
import type { Reporter } from '../core/finding';
import type { Path } from '../core/path';
import { Unknown, unknownKey } from '../core/unknown';
import { isMap, own, put, type Value, type ValueMap } from '../core/value';
import { misusedToken } from '../rules/props/rules';
import { refusalOf } from './tokens/foreign-values';

/** The keys of a resource block that belong to Terraform, not to the provider. */
export const META_ARGUMENTS = new Set([
  '//',
  'connection',
  'count',
  'depends_on',
  'for_each',
  'lifecycle',
  'provider',
  'provisioner',
]);

export type Overrides = Readonly<Record<string, unknown>>;

export function isOverrideTree(value: unknown): value is Overrides {
  return (
    typeof value === 'object' &&
    value !== null &&
    !Array.isArray(value) &&
    !Token.isUnresolved(value) &&
    !refusalOf(value)
  );
}

/** Merges as `addOverride` does (maps by key, lists by appending, undefined deletes), but changes no input. */
export function applyOverride(
  target: Value | undefined,
  override: unknown,
  path: Path,
  read: (input: unknown, path: Path) => Value | undefined,
  reporter: Reporter,
): Value | undefined {
  if (!isOverrideTree(override)) {
    const value = read(override, path);
    return Array.isArray(target) && Array.isArray(value) ? [...target, ...value] : value;
  }
  if (target instanceof Unknown) {
    reporter.report(misusedToken, path, "An override can't reach into a token.", 'override the whole value.');
    return target;
  }
  const entries = Object.entries(override);
  if (Array.isArray(target) && entries.every(([key]) => /^\d+$/.test(key) && Number(key) <= target.length)) {
    const items: (Value | undefined)[] = [...target];
    for (const [key, item] of entries) {
      items[Number(key)] = applyOverride(target[Number(key)], item, [...path, Number(key)], read, reporter);
    }
    return items.filter((item) => item !== undefined);
  }
  const merged: ValueMap = isMap(target) ? { ...target } : {};
  for (const [written, item] of entries) {
    const text = read(written, path);
    const key = text instanceof Unknown ? unknownKey(text) : String(text);
    const value = applyOverride(own(merged, key), item, [...path, key], read, reporter);
    if (value === undefined) Reflect.deleteProperty(merged, key);
    else put(merged, key, value);
  }
  return merged;
}
