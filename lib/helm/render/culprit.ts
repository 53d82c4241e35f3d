/** Finds the value behind a fault by rendering without it, and the value that cures one by rendering with it. */
import { visitValues } from '../../core/leaves';
import type { Path } from '../../core/path';
import { rewriteEntries, rewriteItems, withValueAt } from '../../core/rewrite';
import { isMap, type Value, valueAt, type ValueMap } from '../../core/value';
import type { Render } from './helm-template';
import type { Renderer } from './renderer';

/** What became of a fault in another render. It is `hidden` where something else went wrong first. */
export type Persistence = 'stays' | 'gone' | 'hidden';

/** The values with something else at each of these paths. Undefined removes the key. */
export function changedAt(
  values: ValueMap,
  paths: readonly Path[],
  change: (value: Value) => Value | undefined = () => undefined,
): ValueMap {
  const visit = (value: Value, within: readonly Path[]): Value | undefined => {
    if (within.length === 0) return value;
    if (within.some((path) => path.length === 0)) return change(value);
    const inner = (item: Value, key: string | number): Value | undefined =>
      visit(
        item,
        within.filter(([first]) => first === key).map((path) => path.slice(1)),
      );
    return Array.isArray(value) ? rewriteItems(value, inner) : isMap(value) ? rewriteEntries(value, inner) : value;
  };
  return visit(values, paths) as ValueMap;
}

/** A value of the same shape that differs in each leaf. */
export function another(value: Value): Value {
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'number') return value + 1;
  if (Array.isArray(value)) return value.length > 0 ? value.map(another) : ['other'];
  if (!isMap(value)) return 'other';
  return Object.keys(value).length > 0 ? rewriteEntries(value, another) : { other: 'other' };
}

/** A list counts as one, since Helm takes it whole. */
function settingsIn(value: Value, path: Path): Path[] {
  const entries = isMap(value) ? Object.entries(value) : [];
  return entries.length === 0 ? [path] : entries.flatMap(([key, item]) => settingsIn(item, [...path, key]));
}

/** The user's value without which the fault is gone. Undefined where the chart has it with any of them. */
export function findCulprit(renderer: Renderer, persistenceIn: (render: Render) => Persistence): Path | undefined {
  const values = renderer.used();
  const search = (suspects: readonly Path[]): Path | undefined => {
    if (suspects.length === 0) return undefined;
    const render = renderer.trial(changedAt(values, suspects));
    const persistence = render.outcome === 'skipped' ? 'stays' : persistenceIn(render);
    if (persistence === 'stays') return undefined;
    if (suspects.length === 1) return persistence === 'gone' ? suspects[0] : undefined;
    const half = Math.ceil(suspects.length / 2);
    return search(suspects.slice(0, half)) ?? search(suspects.slice(half));
  };
  const settings = settingsIn(values, []).filter((path) => path.length > 0);
  // Switching a feature off cures all that is wrong inside it, so a switch is blamed last.
  const isSwitch = (path: Path): boolean => valueAt(values, ...path) === true;
  return search(settings.filter((path) => !isSwitch(path))) ?? search(settings.filter(isSwitch));
}

/** Text that passes for a name and for a password, and that no chart has. */
export const PROBE = 'probe0value0probe0value0probe0xx';
const MOST_PROBES = 6;

/** The paths of the release's settings, defaults included, that pass a test. */
export function settingsWhere(renderer: Renderer, test: (key: string, value: Value) => boolean): Path[] {
  const found: Path[] = [];
  visitValues(renderer.resolved.values, (leaf, path) => {
    if (path.every((step) => typeof step === 'string') && test(String(path.at(-1)), leaf)) found.push([...path]);
  });
  return found;
}

/** A render with this value at each of the paths. */
export const trialWith = (renderer: Renderer, paths: readonly Path[], value: Value): Render =>
  renderer.trial(paths.reduce<Value>((all, path) => withValueAt(all, path, value), renderer.used()) as ValueMap);

/** The first of a few settings that gives a render which `isCured`, if it has this value. */
export function findCure(
  renderer: Renderer,
  settings: readonly Path[],
  value: Value,
  isCured: (render: Render) => boolean,
): Path | undefined {
  return settings.slice(0, MOST_PROBES).find((path) => isCured(trialWith(renderer, [path], value)));
}
