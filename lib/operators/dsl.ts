/** The checks that the operators' tables use, beside those of the built-in kinds. */
import { PUT_IN_QUOTES, type RuleInfo, withReport } from '../core/finding';
import { editDistance, nearest, suggestOneOf } from '../core/suggest';
import { Unknown } from '../core/unknown';
import { isJson, own, type Value } from '../core/value';
import { parseQuantity } from '../kubernetes/formats/quantity';
import { demand, eachEntry, whenSet } from '../rules/builtin/dsl/relations';
import { all, type Check, fields, form, oneOf, optional, unlessEmpty } from '../rules/builtin/dsl/values';
import { atMostOneThat, byField, refuse, words } from '../rules/embedded/config-schema';
import { REGEX_ADVICE } from '../rules/embedded/prometheus/values';
import type { Field } from '../schema/field';
import { parseGoDuration } from '../schema/formats/go-time';
import { isValidPattern } from '../schema/formats/pattern';
import * as rules from './rules';

export { fieldsAt, ingressClassOf } from '../rules/wiring/fields-at';
export { unique } from '../rules/builtin/dsl/relations';
export { needs, refuse as report, words } from '../rules/embedded/config-schema';

const OPERATOR_RULES = new Set<RuleInfo>(Object.values(rules));

/** Reports the findings of some checks under one of the operators' rules. Where these nest, the innermost rule counts. */
function verdict(rule: RuleInfo, reword = (...texts: [string, string]) => texts): (...checks: Check[]) => Check {
  return (...checks) => {
    const check = all(...checks);
    return (field) => {
      const outer = field.context.reporter;
      const reporter = withReport(outer, (found, path, message, fix, options) => {
        if (OPERATOR_RULES.has(found)) outer.report(found, path, message, fix, options);
        else outer.report(rule, path, ...reword(message, fix), options);
      });
      check(field.reportingTo(reporter));
    };
  };
}

/** The webhook denies the object. */
export const refuses = verdict(rules.operatorRefuses);
/** The object is stored, and the controller reports an error. */
export const fails = verdict(rules.operatorFails);
/** The object is stored, and a default takes the value's place. */
export const ignores = verdict(rules.operatorIgnores);

/** Refused unless the operator has this setting, such as `kubernetes.podspec-affinity: enabled`. */
export function unlessSetting(setting: string, ...checks: Check[]): Check {
  return verdict(rules.operatorSetting, (message, fix) => [
    `${message} It takes this with ${setting}.`,
    fix.replace(/\.$/, ', or acknowledge this if yours is set so.'),
  ])(...checks);
}

/** A key may name several fields, with spaces between them. */
export type Rows = Readonly<Record<string, Check | Check[]>>;

function checksByField(rows: Rows): Record<string, Check> {
  return byField(Object.entries(rows).map(([keys, checks]) => [keys, all(...[checks].flat())]));
}

/** A map that is checked even where it is missing. */
export const struct = (rows: Rows, ...relations: Check[]): Check => fields(checksByField(rows), ...relations);
/** A map that may be left out. */
export const section = (rows: Rows, ...relations: Check[]): Check => whenSet(struct(rows, ...relations));

export const anything: Check = optional(() => undefined);

/** Reports the field wherever it is set to something other than Go's zero. */
export function unwanted(message: string, fix = 'remove it.'): Check {
  return unlessEmpty((field) => refuse(field, message, fix));
}

/** At most one of these fields is set to something other than Go's zero. */
export const atMostOneFilled = (...keys: string[]): Check => atMostOneThat(({ isFilled }) => isFilled, keys);

/** Where the first field is filled, the second must be. */
export function implies(given: string, needed: string): Check {
  return (field) => field.get(given).isFilled && demand(field.get(needed), `beside ${given}`);
}

/** Each value of a map is text. The CRD says so too, but synth may not have it. */
export const quoted: Check = eachEntry((entry) => {
  if ((entry.number ?? entry.boolean) !== undefined) refuse(entry, 'This field takes text.', PUT_IN_QUOTES);
});

/** One of these words, or empty. */
export const choice = (allowed: string): Check => unlessEmpty(oneOf(...words(allowed)));

/** `name` completes "is not", and `advice` is the fix. */
export function textThat(name: string, advice: string, test: RegExp | ((text: string) => boolean)): Check {
  return form({ name, advice, test: test instanceof RegExp ? (text) => test.test(text) : test });
}

/** The same for text of items with commas between them. `test` gets each item, trimmed. */
export function listThat(name: string, advice: string, test: (item: string) => unknown): Check {
  return textThat(name, advice, (text) => text.split(',').every((item) => test(item.trim())));
}

/** A name that the operator keeps for itself. */
export function reserved(pattern: RegExp, fix = 'choose another.'): Check {
  return optional((field) => {
    const written = field.text ?? field.number;
    if (written !== undefined && pattern.test(String(written))) refuse(field, `${field.shown} is reserved.`, fix);
  });
}

/** Where both are known, `lesser` is at most `greater`, or below it if `strictly`. */
export function ordered(lesser: Field, [low, high]: (number | undefined)[], greater: string, strictly = false): void {
  if (low === undefined || high === undefined || (strictly ? low < high : low <= high)) return;
  refuse(lesser, `This must be ${strictly ? 'less than' : 'no more than'} ${greater}.`, 'change one of the two.');
}

/** A name that one of the items of a list has. */
export function checkNamed(name: Field, list: Field): void {
  const names = list.items.map((item) => item.get('name').text);
  if (!name.text || list.isUnknown || names.includes(undefined) || names.includes(name.text)) return;
  const fix = names.length > 0 ? suggestOneOf(name.text, names as string[]) : `add it to ${list.name}.`;
  refuse(name, `No item of ${list.name} is named ${name.shown}.`, fix);
}

export const booleanText = textThat(
  'true or false',
  'write "true" or "false".',
  /^([01tfTF]|true|false|True|False|TRUE|FALSE)$/,
);
export const isTrue = ({ text = '' }: Field): boolean => /^([1tT]|true|True|TRUE)$/.test(text);
export const re2 = textThat('a regular expression of RE2', REGEX_ADVICE, isValidPattern);
export const jsonText = textThat('JSON', 'put keys and text in double quotes, and close each bracket.', isJson);

const INTEGER = /^[+-]?\d+$/;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export const integerIn = ({ text = '' }: Field): number | undefined => (INTEGER.test(text) ? Number(text) : undefined);

function numberText(name: string, syntax: RegExp): (min?: number, max?: number) => Check {
  return (min = -Infinity, max = Infinity) => {
    const bounds = max < Infinity ? ` from ${min} to ${max}` : min > -Infinity ? ` of ${min} or more` : '';
    const test = (text: string): boolean => syntax.test(text) && Number(text) >= min && Number(text) <= max;
    return textThat(name + bounds, 'write such a number, with no unit.', test);
  };
}

export const integerText = numberText('a whole number', INTEGER);
export const decimalText = numberText('a number', DECIMAL);

export function secondsIn(text: string | undefined): number | undefined {
  const nanoseconds = text === undefined ? undefined : parseGoDuration(text);
  return nanoseconds === undefined ? undefined : Number(nanoseconds) / 1e9;
}

const HOURS = { d: 24, w: 168, y: 8760 };

/** A duration as Go reads it, within these bounds. */
export function duration(min?: string, max?: string): Check {
  return optional((field) => {
    const [text, seconds] = [field.text ?? field.number?.toString(), secondsIn(field.text)];
    if (text === undefined) return;
    if (seconds === undefined) {
      const [, count, unit = ''] = /^(\d+) ?([dwy])[a-z]*$/.exec(text) ?? [];
      const hours = Number(count) * (own(HOURS, unit) ?? NaN);
      const fix = hours ? `write ${hours}h.` : 'write a number and a unit, such as 90s, 15m or 24h.';
      return refuse(field, `${field.shown} is not a duration, whose units are h, m, s and ms.`, fix);
    }
    if (seconds >= (secondsIn(min) ?? -Infinity) && seconds <= (secondsIn(max) ?? Infinity)) return;
    refuse(field, `${field.shown} is out of range.`, `use ${max ? `from ${min} to ${max}` : `${min} or more`}.`);
  });
}

export const quantity = textThat(
  'a quantity',
  'write one such as 500m, 512Mi or 50Gi, with no B.',
  (text) => parseQuantity(text) !== undefined,
);

/** A name with a suffix, as an operator names what it makes. */
export function suffixed({ value }: Field, suffix: string): Value | undefined {
  if (value instanceof Unknown) return new Unknown([...value.parts, suffix], 'string');
  return typeof value === 'string' ? value + suffix : undefined;
}

function isNearPrefix(written: string, prefix: string): boolean {
  const [theirs, ours] = [written.split('.'), prefix.split('.')];
  return editDistance(written, prefix, 2) <= 2 || (theirs.length > 2 && theirs.every((word) => ours.includes(word)));
}

/**
 * Checks the annotations that start with `prefix/`, and reports near misses of their keys. A row such as `actions.*`
 * stands for any ending. `isComplete` says that no version has a key beyond the rows.
 */
export function annotationsOf(prefix: string, rows: Rows, isComplete = false): Check {
  const table = checksByField(rows);
  const known = Object.keys(table);
  return optional((annotations) => {
    for (const entry of annotations.entries) {
      const [written = '', key = ''] = entry.name?.split('/') ?? [];
      const check = own(table, key) ?? own(table, key.replace(/\..*/, '.*'));
      if (written === prefix && check) check(entry);
      else if (written === prefix || (check && isNearPrefix(written, prefix))) {
        const meant = check ? key : nearest(key, known);
        if (meant === undefined ? !isComplete : annotations.has(`${prefix}/${meant}`)) continue;
        const fix = meant ? `did you mean ${prefix}/${meant}?` : 'remove it, or look up its name.';
        entry.report(rules.unknownAnnotation, 'The controller reads no annotation of this name.', fix);
      }
    }
  });
}
