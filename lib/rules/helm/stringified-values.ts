/** Recognises text that was meant as a list, a map or a boolean, and says how to write it. */
import type { RuleInfo, Severity } from '../../core/finding';
import type { Path } from '../../core/path';
import { isJson } from '../../core/value';
import { boolAsString, listAsString, mapAsString } from './rules';
import { dotted, type SuppliedValues } from './supplied-values';

export type Structure = 'list' | 'map' | 'boolean';

/** By their names in a schema. */
export const STRUCTURES: Readonly<Record<string, Structure>> = { array: 'list', object: 'map', boolean: 'boolean' };

const AS_STRING: Readonly<Record<Structure, RuleInfo>> = {
  list: listAsString,
  map: mapAsString,
  boolean: boolAsString,
};

/** Longer text is a document that is meant as text. */
const LONGEST = 400;

const TRUE = /^(?:true|yes|on|y|1)$/i;
const FALSE = /^(?:false|no|off|n|0)$/i;
const ITEM = /^(?:'[^']*'|"[^"]*"|[\w./@=-]+(?::[\w./@=-]+)?)$/;
const ENTRY = /^([a-z][\w./-]*): +(\S+)$/;
/** Only ranges and single characters, as in `[a-z_]` or `[A-Za-z0-9_,]`. */
const CHARACTER_CLASS = /^\[(?:[a-z]-[a-z]|\d-\d|[_.,/@=-])+\]$/i;

const unquoted = (text: string): string => text.replace(/^(['"])(.*)\1$/, '$2');
const literal = (text: string): string => `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;

export function booleanIn(text: string): boolean | undefined {
  return TRUE.test(text) ? true : FALSE.test(text) ? false : undefined;
}

/** The parts of `[a, b]` or `{a, b}`, or else the lines. */
function partsOf(text: string, brackets: string): { parts: string[]; bracketed: boolean } {
  const body = text.length > LONGEST ? '' : text.trim();
  const bracketed = body.length > 1 && `${body.at(0)}${body.at(-1)}` === brackets;
  const parts = bracketed ? body.slice(1, -1).split(',') : body.split('\n');
  return { parts: parts.map((part) => part.trim()).filter((part) => part !== ''), bracketed };
}

/** The items of `[a, b]` or of lines like `- a`, where all are plain. */
function itemsIn(text: string): string[] | undefined {
  const { parts, bracketed } = partsOf(text, '[]');
  if (!bracketed && (parts.length === 0 || !parts.every((part) => part.startsWith('- ')))) return undefined;
  const items = bracketed ? parts : parts.map((part) => part.slice(2));
  return items.every((item) => ITEM.test(item)) ? items.map(unquoted) : undefined;
}

/** The entries of `{a: b}` or of lines like `a: b`, where all are plain. */
function entriesIn(text: string): [string, string][] | undefined {
  const { parts, bracketed } = partsOf(text, '{}');
  const entries = parts.flatMap((part): [string, string][] => {
    const [, key, value] = ENTRY.exec(part) ?? [];
    return key === undefined || value === undefined ? [] : [[key, value]];
  });
  return entries.length === parts.length && (bracketed || parts.length > 0) ? entries : undefined;
}

/** The structure that the text spells in YAML, unless it may as well be JSON, a template, a regex or an address. */
function structureSpeltBy(text: string): Structure | undefined {
  if (text.includes('{{')) return undefined;
  const items = itemsIn(text);
  if (items === undefined) return entriesIn(text) === undefined || isJson(text) ? undefined : 'map';
  if (isJson(text) || CHARACTER_CLASS.test(text)) return undefined;
  // One bare word in brackets is as likely a tag, a section or a range: `[FIRING]`, `[5m]`.
  return items.length > 1 || /['"_]|^- .*\n/.test(text) ? 'list' : undefined;
}

function scalarCode(text: string): string {
  return /^(?:true|false|null|0|[1-9]\d*)$/.test(text) ? text : literal(unquoted(text));
}

function codeFor(structure: Structure, text: string): string | undefined {
  if (structure === 'boolean') return booleanIn(text)?.toString();
  if (structure === 'list') {
    const plain = text.split(',').map((item) => item.trim());
    const items =
      itemsIn(text) ?? (text.length <= LONGEST && plain.every((item) => ITEM.test(item)) ? plain : undefined);
    return items && `[${items.map(literal).join(', ')}]`;
  }
  const entries = entriesIn(text)?.map(
    ([key, value]) => `${/\W/.test(key) ? literal(key) : key}: ${scalarCode(value)}`,
  );
  return entries && (entries.length === 0 ? '{}' : `{ ${entries.join(', ')} }`);
}

/** The fix. Give no text where it may be secret. */
export function howToWrite(structure: Structure, text?: string): string {
  const code = text === undefined ? undefined : codeFor(structure, text);
  if (structure === 'boolean') return `write ${code ?? 'true or false'}, without quotes.`;
  return code === undefined ? `write the ${structure} itself, not text that spells it.` : `write ${code}.`;
}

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

export function reportAsString(values: SuppliedValues, path: Path, text: string, suspicion: Suspicion): void {
  const { structure, severity, because } = suspicion;
  const fix = howToWrite(structure, values.mayShow(text) ? text : undefined);
  values.report(AS_STRING[structure], path, `${values.shown(text)} is a string, and ${because}.`, fix, severity);
}
