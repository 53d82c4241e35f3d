import { visitValues } from '../../core/leaves';
import type { Path } from '../../core/path';
import { Unknown } from '../../core/unknown';
import { isMap, kindOf, type Value } from '../../core/value';
import type { ChartValueInfo } from '../../helm/usage/chart-value-info';
import { wrongType } from '../../schema/rules';
import { checkKeys } from './keys';
import type { RenderComparison } from '../../helm/render/comparison';
import { checkStrings, reportAsString } from './stringified-values';
import type { SuppliedValues } from './supplied-values';
import { defaultAt, structureOf, suspectByLooks } from './suspect-strings';
import type { UnknownKey } from './unused-values';

export function checkWithoutChart(values: SuppliedValues): void {
  visitValues(values.merged, (leaf, path) => {
    if (typeof leaf !== 'string') return;
    const suspicion = suspectByLooks(leaf, path);
    if (suspicion !== undefined) reportAsString(values, path, leaf, suspicion);
  });
}

/** Defaults are often an empty map where a list goes, or the other way round, so this is never sure. */
function checkKind(value: Value, path: Path, info: ChartValueInfo, values: SuppliedValues): void {
  const fallback = defaultAt(info, path);
  const isFilled = typeof fallback === 'object' && fallback !== null && Object.keys(fallback).length > 0;
  if (!isFilled || value === null || structureOf(value) === structureOf(fallback)) return;
  // `false` and the empty forms are ways to switch a default off.
  if (!value || (typeof value === 'object' && Object.keys(value).length === 0)) return;
  if (info.is('type-tested', 'text', 'lost') || info.schemaTypes.length > 0) return;
  const message = `This is ${kindOf(value)}, and the chart's default is ${kindOf(fallback)}.`;
  const fix = `write ${kindOf(fallback)}, shaped like the one in the chart's values.yaml.`;
  values.report(wrongType, path, message, fix, 'warning');
}

/** The value and all that is in it, each with what the chart says about its path. */
function nodesIn(value: Value, path: Path, info: ChartValueInfo): { value: Value; path: Path; info: ChartValueInfo }[] {
  const entries = Array.isArray(value) ? [...value.entries()] : isMap(value) ? Object.entries(value) : [];
  return [{ value, path, info }, ...entries.flatMap(([key, item]) => nodesIn(item, [...path, key], info.child(key)))];
}

/** Reports strings and typos, and gives the other keys that the chart does not know. */
export function checkKeysAndStrings(
  top: ChartValueInfo,
  values: SuppliedValues,
  renders?: RenderComparison,
): UnknownKey[] {
  const nodes = nodesIn(values.merged, [], top);
  const texts = nodes.flatMap(({ value, path, info }) =>
    typeof value === 'string' ? [{ text: value, path, info }] : [],
  );
  checkStrings(texts, values, renders);
  for (const { value, path, info } of nodes)
    if (typeof value !== 'string' && !(value instanceof Unknown)) checkKind(value, path, info, values);
  return (
    nodes
      .flatMap(({ value, path, info }) => (isMap(value) ? checkKeys(value, path, info, values, renders) : []))
      // What lies below an unknown key is unknown too, and needs no finding of its own.
      .filter(({ info }) => info.keysKnown.size > 0)
  );
}
