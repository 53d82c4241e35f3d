import type { RuleInfo } from '../../core/finding';
import { invalidChart, wrongChartCopy } from './chart-at-hand';
import { boolAsString, listAsString, mapAsString } from './disguise';
import { misspeltValue, unknownValue } from './keys';
import { staleValues } from './props';
import { duplicateRelease } from './release';
import { setRetyped, setSyntax } from './set-entry';
import { chartSource, chartUnknownAtPlan, chartVersion } from './source';
import { secretInNotes, templateInValue } from './templated';

export { checkAcrossReleases, checkRelease, type ReleaseSubject } from './release';
export { checkName } from './props';
export { checkSetEntries } from './set-entries';
export type { SetEntry } from './set-entry';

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
