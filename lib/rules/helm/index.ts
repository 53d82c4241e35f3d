import type { RuleInfo } from '../../core/finding';
import { invalidChart, wrongChartCopy } from './find-chart';
import { boolAsString, listAsString, mapAsString } from './stringified-values';
import { misspeltValue, unknownValue } from './keys';
import { staleValues } from './props';
import { duplicateRelease } from './release';
import { setRetyped, setSyntax } from '../audit/set-entry';
import { chartSource, chartUnknownAtPlan, chartVersion } from './source';
import { secretInNotes, templateInValue } from './templated';

export { checkAcrossReleases, checkRelease, type CheckedRelease } from './release';
export { checkName } from './props';
export { checkSetEntries } from '../audit/set-entries';
export type { SetEntry } from '../audit/set-entry';

export const HELM_RULES: readonly RuleInfo[] = [
  listAsString,
  mapAsString,
  boolAsString,
  misspeltValue,
  unknownValue,
  templateInValue,
  secretInNotes,
  invalidChart,
  wrongChartCopy,
  chartSource,
  chartVersion,
  chartUnknownAtPlan,
  staleValues,
  duplicateRelease,
  setSyntax,
  setRetyped,
];
