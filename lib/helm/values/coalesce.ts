/** Lays a release's values over a chart's defaults as Helm 3.18 does. Like Helm, it works in place on a copy. */
import type { Path } from '../../core/path';
import { isUnknownKey, Unknown } from '../../core/unknown';
import { isMap, own, put, type Value, type ValueMap } from '../../core/value';

/** As much of a chart as coalescing needs. */
export interface Defaults {
  /** Under which its values go in its parent's. */
  readonly key: string;
  readonly defaults: ValueMap;
  readonly children: readonly Defaults[];
}

export interface Coalesced {
  readonly values: ValueMap;
  /** Where a subchart's values are not a map, which Helm refuses. */
  readonly mismatches: readonly Path[];
}

/** Stands for a value that a token may or may not replace. */
export const UNDECIDED = new Unknown([], 'any');

/** Nothing changes a list, so it is shared. */
const copy = (value: Value): Value => (isMap(value) ? copyMap(value) : value);

function copyMap(map: ValueMap): ValueMap {
  const copied: ValueMap = {};
  for (const key of Object.keys(map)) put(copied, key, copy(map[key] as Value));
  return copied;
}

/** Gives `target` what it lacks. A null there deletes the default and itself, unless `keepsNulls` says otherwise. */
export function fillIn(
  target: ValueMap,
  defaults: ValueMap,
  keepsNulls: boolean,
  children: readonly Defaults[] = [],
): ValueMap {
  const hasUnknownKey = Object.keys(target).some(isUnknownKey);
  for (const [key, fallback] of Object.entries(defaults)) {
    const value = own(target, key);
    if (value === undefined) put(target, key, hasUnknownKey ? UNDECIDED : fallback);
    else if (value === null && !keepsNulls) Reflect.deleteProperty(target, key);
    else if (isMap(value) && isMap(fallback)) {
      // A null among a subchart's values is kept for the subchart's own defaults.
      fillIn(value, fallback, keepsNulls || children.some((child) => child.key === key));
    }
  }
  return target;
}

function passGlobals(section: ValueMap, parent: ValueMap): void {
  const { global: lower = {} } = section;
  const { global: upper = Object.keys(parent).some(isUnknownKey) ? UNDECIDED : {} } = parent;
  if (upper instanceof Unknown) section.global = upper;
  if (!isMap(lower) || !isMap(upper)) return;
  if (Object.keys(upper).some(isUnknownKey)) for (const key of Object.keys(lower)) put(lower, key, UNDECIDED);
  for (const [key, value] of Object.entries(upper)) {
    const below = own(lower, key);
    if (!isMap(value)) put(lower, key, isMap(below) && !(value instanceof Unknown) ? below : value);
    else if (below === undefined || isMap(below)) put(lower, key, fillIn({ ...value }, below ?? {}, true));
  }
  section.global = lower;
}

export function coalesce(root: Defaults, supplied: ValueMap, keepsNulls = false): Coalesced {
  const mismatches: Path[] = [];
  const visit = (chart: Defaults, values: ValueMap, path: Path): ValueMap => {
    fillIn(values, copyMap(chart.defaults), keepsNulls, chart.children);
    const hasUnknownKey = Object.keys(values).some(isUnknownKey);
    for (const child of chart.children) {
      if (!Object.hasOwn(values, child.key)) put(values, child.key, hasUnknownKey ? UNDECIDED : {});
      const section = own(values, child.key);
      if (isMap(section)) {
        passGlobals(section, values);
        visit(child, section, [...path, child.key]);
      } else if (!(section instanceof Unknown)) {
        mismatches.push([...path, child.key]);
      }
    }
    return values;
  };
  return { values: visit(root, copyMap(supplied), []), mismatches };
}
