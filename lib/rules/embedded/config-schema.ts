/** The vocabulary in which a program's configuration is a schema for the walker. */
import { type RuleInfo, warningsOnly } from '../../core/finding';
import { didYouMean, editDistance, fold, nearest } from '../../core/suggest';
import type { Field } from '../../schema/field';
import type { Schema } from '../../schema/schema';
import { all, type Check, form, nonNegative, oneOf, required } from '../builtin/dsl/values';
import { unknownConfigKey } from './rules';

export interface ConfigSchema extends Schema {
  /** Runs on each known value of the schema's type. */
  readonly check?: Check;
  /** The text is a Go template that the program itself expands. */
  readonly isTemplate?: boolean;
}

/** A key of this table may name several fields, with spaces between them. */
export type Fields = Readonly<Record<string, ConfigSchema>>;

export const words = (list: string): string[] => list.trim().split(/\s+/);

export const byField = <T>(rows: [names: string, T][]): Record<string, T> =>
  Object.fromEntries(rows.flatMap(([names, value]) => words(names).map((name) => [name, value])));

export const ANYTHING: ConfigSchema = { 'x-kubernetes-preserve-unknown-fields': true };
export const TEXT: ConfigSchema = { type: 'string' };
export const FLAG: ConfigSchema = { type: 'boolean' };
/** Go's YAML decoder cuts a fraction off where it wants an integer. */
export const NUMBER: ConfigSchema = { type: 'number' };
export const COUNT: ConfigSchema = { type: 'number', check: nonNegative };

export const text = (...checks: Check[]): ConfigSchema => ({ type: 'string', check: all(...checks) });
export const choice = (allowed: string): ConfigSchema => text(oneOf(...words(allowed)));

/** `name` completes "is not", and `advice` is the fix. */
export function textThat(name: string, advice: string, test: (text: string) => boolean): ConfigSchema {
  return text(form({ name, advice, test }));
}

export function list(items: ConfigSchema, ...checks: Check[]): ConfigSchema {
  return { type: 'array', items, check: all(...checks) };
}

export function map(values: ConfigSchema, ...checks: Check[]): ConfigSchema {
  return { type: 'object', additionalProperties: values, check: all(...checks) };
}

export const TEXTS = list(TEXT);
export const TEXT_MAP = map(TEXT);

export const noEmptyItem: Check = ({ items }) => {
  for (const item of items) if (item.isAbsent) refuse(item, 'This item is empty.', 'remove it.');
};

/** A list in which an item that is left empty is refused. */
export const sections = (item: ConfigSchema, ...checks: Check[]): ConfigSchema => list(item, noEmptyItem, ...checks);

/** The known name of which this one is surely a misspelling. New names often differ from old ones by an s or a digit. */
export function misspelt(name: string, known: readonly string[]): string | undefined {
  const meant = nearest(name, known);
  if (meant === undefined || name === `${meant}s`) return undefined;
  const edits = editDistance(fold(name), fold(meant), 1);
  const isShort = meant.replace(/(_sd)?_configs$/, '').length <= 3;
  const isTypo = edits === 1 && !isShort && name.replace(/\D/g, '') === meant.replace(/\D/g, '');
  return edits === 0 || isTypo ? meant : undefined;
}

/** Where a key belongs that is indented too little or too much. */
function homeOf(name: string, { parent }: Field): string | undefined {
  const takes = (schema: Schema | undefined): boolean =>
    Object.hasOwn((schema?.items ?? schema)?.properties ?? {}, name);
  const sections = Object.entries(parent?.schema?.properties ?? {}).filter(([, schema]) => takes(schema));
  const [written] = sections.filter(([key]) => parent?.has(key));
  const [below] = written ?? (sections.length === 1 ? sections[0] : undefined) ?? [];
  if (below !== undefined) return `move it under ${below}.`;
  const above = typeof parent?.key === 'number' ? parent.parent : parent;
  return takes(above?.parent?.schema) ? `move it up, beside ${above?.name}.` : undefined;
}

function reportUnknownKey(entry: Field, name: string, known: readonly string[], isComplete: boolean): void {
  const typo = misspelt(name, known);
  if (typo !== undefined) return entry.report(unknownConfigKey, 'There is no such key.', `did you mean ${typo}?`);
  if (!isComplete) return;
  const fix = didYouMean(name, known) ?? homeOf(name, entry) ?? 'remove it, or move it to where it belongs.';
  if (/\W/.test(name)) return entry.report(unknownConfigKey, 'There is no such key.', fix);
  const message = 'There is no such key here, unless a newer version has added it.';
  entry.report(unknownConfigKey, message, fix, { severity: 'warning' });
}

function structOf(fields: Fields, isComplete: boolean, checks: readonly Check[]): ConfigSchema {
  const properties = byField(Object.entries(fields));
  const knownKeys: Check = ({ entries }) => {
    for (const entry of entries) {
      if (entry.schema || entry.name === undefined) continue;
      reportUnknownKey(entry, entry.name, Object.keys(properties), isComplete);
    }
  };
  return { type: 'object', properties, additionalProperties: true, check: all(knownKeys, ...checks) };
}

/** A map that takes these fields alone. */
export const struct = (fields: Fields, ...checks: Check[]): ConfigSchema => structOf(fields, true, checks);

/** A map that takes more fields than these, so that only a misspelling of one of them is reported. */
export const partial = (fields: Fields, ...checks: Check[]): ConfigSchema => structOf(fields, false, checks);

/** Each of these fields is set, and not empty. */
export function needs(keys: string): Check {
  return (field) => words(keys).forEach((key) => required(field.get(key)));
}

/** What a check reports where no rule of the schema's fits. It becomes the program's own rule. */
const REFUSED: RuleInfo = { id: 'refused', severity: 'error', summary: '' };

export const refuse = (field: Field, message: string, fix: string): void => field.report(REFUSED, message, fix);

export function suspect(field: Field, message: string, fix: string): void {
  field.report(REFUSED, message, fix, { severity: 'warning' });
}

/** The same check with warnings for its errors, where some versions of the program let the mistake pass. */
export function lenient(check: Check): Check {
  return (field) => check(field.reportingTo(warningsOnly(field.context.reporter)));
}

/** At most one of these fields is set, in the sense of `isSet`. */
export function atMostOneThat(isSet: (field: Field) => boolean, keys: readonly string[]): Check {
  return (field) => {
    const [first, ...others] = keys.map((key) => field.get(key)).filter(isSet);
    for (const other of others) refuse(other, `This may not be set beside ${first?.name}.`, 'remove one of the two.');
  };
}

/** At most one of these fields is set. An empty text is not set, and an empty map is. */
export const exclusive = (keys: string): Check =>
  atMostOneThat(({ isSet, value }) => isSet && value !== '', words(keys));

/** Each of these fields has a twin that ends in `_file`, and only one of the two may be set. */
export const notWithFile = (keys: string): Check => all(...words(keys).map((key) => exclusive(`${key} ${key}_file`)));
