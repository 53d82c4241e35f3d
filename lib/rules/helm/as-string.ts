import type { Severity } from '../../core/finding';
import { formatPath, type Path } from '../../core/path';
import { AS_STRING, howToWrite, type Structure, structureSpeltBy } from './stringified-values';
import type { SuppliedValues } from './supplied-values';

/** A reason to think that a string should be something else. */
export interface Suspicion {
  readonly structure: Structure;
  readonly severity: Severity;
  /** Completes "… is a string, and". */
  readonly because: string;
}

/** Keys that take a list whatever the chart, by the program that reads them. */
const LIST_KEYS: readonly (readonly [reader: string, keys: RegExp])[] = [
  ['Prometheus', /^(?:source_labels|sourceLabels)$/],
  ['Alertmanager', /^(?:group_by|(?:mute|active)_time_intervals|(?:source|target)_matchers)$/],
];

/** The same, but some charts take YAML text or a word under these names: only brackets on one line are sure. */
const MOSTLY_LIST_KEYS: typeof LIST_KEYS = [
  ['Prometheus', /^(?:(?:\w+_)?relabel_configs|\w*[rR]elabelings|\w+RelabelConfigs|(?:static|\w+_sd)_configs)$/],
  ['Alertmanager', /^(?:groupBy|equal|matchers|inhibit_rules|(?:mute|active)TimeIntervals)$/],
];

/** Keys whose text has a syntax of its own. */
const PATTERN_KEY = /regexp?|pattern|match|expr|query|selector$|filter|format|replacement|separator|_re$/i;
/** Keys that usually hold a whole file as text. */
const DOCUMENT_KEY =
  /\.|conf|template|tpl|script|content|text|body|data|yaml|yml|file|extra|additional|message|description|summary/i;

/** What the key and the looks of a string say, with no help from the chart. */
export function suspectByLooks(text: string, path: Path): Suspicion | undefined {
  if (text === '' || /\{\{|\$[{(]/.test(text)) return undefined;
  // Their values are text by nature.
  if (/(?:labels|annotations)$/i.test(String(path.at(-2))) && typeof path.at(-1) === 'string') return undefined;
  const key = path.findLast((step) => typeof step === 'string') ?? '';
  if (path.at(-1) === key) {
    const tables = /^\[.*\]$/.test(text) ? [...LIST_KEYS, ...MOSTLY_LIST_KEYS] : LIST_KEYS;
    const [reader] = tables.find(([, keys]) => keys.test(key)) ?? [];
    if (reader !== undefined) return { structure: 'list', severity: 'error', because: `${reader} wants a list here` };
  }
  const structure = structureSpeltBy(text);
  if (structure === undefined || PATTERN_KEY.test(key)) return undefined;
  if (!/^[[{]/.test(text) && DOCUMENT_KEY.test(key)) return undefined;
  return {
    structure,
    severity: 'warning',
    because: `values${dotted(path)} looks as if it were meant as a ${structure}`,
  };
}

/** A path as it follows `values` in code. */
export function dotted(path: Path): string {
  const text = formatPath(path);
  return text.startsWith('[') ? text : `.${text}`;
}

export function reportAsString(values: SuppliedValues, path: Path, text: string, suspicion: Suspicion): void {
  const { structure, severity, because } = suspicion;
  const fix = howToWrite(structure, values.mayShow(text) ? text : undefined);
  values.report(AS_STRING[structure], path, `${values.shown(text)} is a string, and ${because}.`, fix, severity);
}
