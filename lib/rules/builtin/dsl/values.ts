/** The vocabulary of the tables: most built-in checks are one of these beside a field's name. */
import type { RuleInfo } from '../../../core/finding';
import { suggestOneOf } from '../../../core/suggest';
import { isMap } from '../../../core/value';
import type { TextForm } from '../../../kubernetes/formats/names';
import { enumOf } from '../../../schema/enum';
import type { Field } from '../../../schema/field';
import { invalidFormat, outOfRange, requiredField, unsupportedValue } from '../../../schema/rules';
import { conflictingFields, invalidName } from '../rules';

export type Check = ((field: Field) => void) & { isOptional?: true };

/** By built-in type, such as `core.v1.Container`. Each runs wherever the walker finds a value of its type. */
export type TypeChecks = Readonly<Record<string, Check>>;

/** Marks a check that has nothing to say where nothing is written, so that `fields` can pass it over there. */
export function optional(check: Check): Check {
  check.isOptional = true;
  return check;
}

export function all(...checks: Check[]): Check {
  if (checks.length === 1) return checks[0] as Check;
  const inTurn: Check = (field) => {
    for (let index = 0; index < checks.length; index++) (checks[index] as Check)(field);
  };
  return checks.every(({ isOptional }) => isOptional) ? optional(inTurn) : inTurn;
}

interface Row {
  readonly key: string;
  readonly check: Check;
  readonly isOptional: boolean;
}

function toRow([key, checks]: [string, Check | Check[]]): Row {
  const check = Array.isArray(checks) ? all(...checks) : checks;
  return { key, check, isOptional: check.isOptional === true };
}

/** Checks fields by name, present or not, and then whatever relates them. */
export function fields(rows: Readonly<Record<string, Check | Check[]>>, ...relations: Check[]): Check {
  let table: Row[] | undefined;
  return (field) => {
    // The walker reports a value of another type, and nothing more is to be said of it.
    if (field.isSet && !isMap(field.value)) return;
    table ??= Object.entries(rows).map(toRow);
    for (let index = 0; index < table.length; index++) {
      const { key, check, isOptional } = table[index] as Row;
      if (!isOptional || field.has(key)) check(field.get(key));
    }
    for (let index = 0; index < relations.length; index++) (relations[index] as Check)(field);
  };
}

/** For each item of a list. */
export function each(...checks: Check[]): Check {
  const check = all(...checks);
  return optional((field) => field.items.forEach((item) => check(item)));
}

/** For a field that Go holds by value, where `''` and `0` mean "not set". */
export function unlessEmpty(...checks: Check[]): Check {
  const check = all(...checks);
  return optional((field) => {
    if (field.isFilled) check(field);
  });
}

export function reportMissing(field: Field, fix?: string): void {
  const allowed = enumOf(field);
  const message = `This field is ${field.isAbsent ? 'missing' : 'empty'}.`;
  field.report(requiredField, message, fix ?? (allowed ? `set it to one of ${allowed.join(', ')}.` : 'set it.'));
}

/** Must be there and not Go's zero. */
export const required: Check = (field) => {
  if (field.isEmpty) reportMissing(field);
};

/** Must be there, if only as `{}` or `0`. */
export const present: Check = (field) => {
  if (field.isAbsent) reportMissing(field);
};

/** Text of this form. Like the checks below, it passes what is absent, unknown or of another type. */
export function form({ name, advice, test }: TextForm, rule: RuleInfo = invalidFormat): Check {
  return optional((field) => {
    const { text } = field;
    if (text !== undefined && !test(text)) field.report(rule, `${shownFirst(field)} is not ${name}.`, advice);
  });
}

export function named(textForm: TextForm): Check {
  return form(textForm, invalidName);
}

export function oneOf(...allowed: string[]): Check {
  return optional((field) => {
    const { text } = field;
    if (text === undefined || allowed.includes(text)) return;
    field.report(unsupportedValue, `This field does not take ${field.shown}.`, suggestOneOf(text, allowed));
  });
}

export function range(min: number, max = Infinity): Check {
  const wanted = max === Infinity ? `${min} or more` : `from ${min} to ${max}`;
  return optional((field) => {
    const { number } = field;
    if (number === undefined || (number >= min && number <= max)) return;
    field.report(outOfRange, `${shownFirst(field)} is out of range.`, `use a number ${wanted}.`);
  });
}

export const nonNegative = range(0);
export const positive = range(1);
export const portNumber = range(1, 65535);

/** Reports a field that is certainly set to something other than Go's zero. `when` completes "may not be set". */
export function forbid(field: Field, when: string): void {
  if (field.isFilled) field.report(conflictingFields, `This field may not be set ${when}.`, 'remove it.');
}

function countWritten({ value }: Field, keys: readonly string[]): number {
  let count = 0;
  if (isMap(value)) for (const key of keys) if ((value[key] ?? null) !== null) count++;
  return count;
}

export function atMostOneOf(...keys: string[]): Check {
  return (field) => {
    if (countWritten(field, keys) < 2) return;
    const [first, ...others] = keys.map((key) => field.get(key)).filter((member) => member.isSet);
    for (const other of others) {
      other.report(conflictingFields, `This field may not be set beside ${first?.name}.`, 'remove one of the two.');
    }
  };
}

export function atLeastOneOf(...keys: string[]): Check {
  return (field) => {
    if (countWritten(field, keys) > 0 || !keys.every((key) => field.get(key).isAbsent)) return;
    const message = 'One of several fields must be set here, and none is.';
    field.report(requiredField, message, `set one of ${keys.join(', ')}.`);
  };
}

export function exactlyOneOf(...keys: string[]): Check {
  return all(atLeastOneOf(...keys), atMostOneOf(...keys));
}

/** `field.shown` at the start of a sentence. */
const shownFirst = (field: Field): string => (field.isSecret ? 'The value' : field.shown);
