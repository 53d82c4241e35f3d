import { visitValues } from '../../core/leaves';
import type { Path } from '../../core/path';
import { Unknown } from '../../core/unknown';
import { isMap, type Value } from '../../core/value';
import type { ChartValueInfo } from '../../helm/usage/chart-value-info';
import { checkKind, suspectByChart } from './against-defaults';
import { reportAsString, suspectByLooks } from './as-string';
import { checkKeys } from './keys';
import type { Effects } from './rendered/effects';
import type { SuppliedValues } from './supplied-values';
import { checkTemplated } from './templated';
import type { UnknownKey } from './unused-values';

export function checkWithoutChart(values: SuppliedValues): void {
  visitValues(values.merged, (leaf, path) => {
    if (typeof leaf !== 'string') return;
    const suspicion = suspectByLooks(leaf, path);
    if (suspicion !== undefined) reportAsString(values, path, leaf, suspicion);
  });
}

/** Walks the values beside the chart's defaults and templates, and gives the keys that only a render can judge. */
export function checkAgainstTemplates(top: ChartValueInfo, values: SuppliedValues, effects?: Effects): UnknownKey[] {
  const unknownKeys: UnknownKey[] = [];
  const visit = (value: Value, path: Path, place: ChartValueInfo): void => {
    if (typeof value === 'string') {
      const suspicion = suspectByChart(value, path, place);
      if (suspicion !== undefined && !effects?.takesTextAs(suspicion.structure, path, value))
        reportAsString(values, path, value, suspicion);
      checkTemplated(value, path, place, values);
    } else if (!(value instanceof Unknown)) {
      checkKind(value, path, place, values);
    }

    if (Array.isArray(value)) {
      value.forEach((item, index) => visit(item, [...path, index], place.child(index)));
    } else if (isMap(value)) {
      unknownKeys.push(...checkKeys(value, path, place, values, effects));
      for (const [key, item] of Object.entries(value)) visit(item, [...path, key], place.child(key));
    }
  };
  visit(values.merged, [], top);
  // What lies below an unknown key is unknown too, and needs no finding of its own.
  return unknownKeys.filter(({ place }) => place.keysKnown.size > 0);
}
