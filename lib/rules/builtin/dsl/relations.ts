/** More vocabulary for the tables, made of that in values.ts: pointers, unions, keys, sizes and repeats. */
import type { RuleInfo } from '../../../core/finding';
import { isMap, quote } from '../../../core/value';
import type { TextForm } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { duplicateItem, outOfRange, requiredField } from '../../../schema/rules';
import { conflictingFields, invalidName } from '../rules';
import { all, type Check, forbid, form, named, oneOf, optional, reportMissing } from './values';

/** For a field that Go holds by pointer, where `{}`, `''` and `0` are set. */
export function whenSet(...checks: Check[]): Check {
  const check = all(...checks);
  return optional((field) => {
    if (field.isSet) check(field);
  });
}

/** For what the server validates only from this minor version on. */
export function since(minor: number, ...checks: Check[]): Check {
  const check = all(...checks);
  return (field) => {
    if (field.context.target.kubernetes >= minor) check(field);
  };
}

function requiredThat(check: Check, fix: string): Check {
  return (field) => (field.isEmpty ? reportMissing(field, fix) : check(field));
}

export const requiredName = (textForm: TextForm): Check => requiredThat(named(textForm), `set it: ${textForm.advice}`);
export const requiredForm = (textForm: TextForm): Check => requiredThat(form(textForm), `set it: ${textForm.advice}`);

export function requiredOneOf(...allowed: string[]): Check {
  return requiredThat(oneOf(...allowed), `set it to one of ${allowed.join(', ')}.`);
}

/** The keys of a map. */
export function keysIn({ name, advice, test }: TextForm, rule: RuleInfo = invalidName): Check {
  return optional((map) => {
    for (const entry of map.entries) {
      const key = entry.name;
      if (key !== undefined && !test(key)) entry.report(rule, `The key ${quote(key)} is not ${name}.`, advice);
    }
  });
}

/** For each value of a map. */
export function eachEntry(...checks: Check[]): Check {
  const check = all(...checks);
  return optional((map) => map.entries.forEach((entry) => check(entry)));
}

/** Items of a list, or entries of a map. */
export function atMost(limit: number): Check {
  return optional((field) => {
    const { value } = field;
    const count = Array.isArray(value) ? value.length : isMap(value) ? Object.keys(value).length : 0;
    if (count > limit) field.report(outOfRange, `This field holds ${count} items.`, `keep to ${limit} at most.`);
  });
}

export function maxBytes(limit: number): Check {
  return optional((field) => {
    const bytes = Buffer.byteLength(field.text ?? '');
    if (bytes > limit) field.report(outOfRange, `The value is ${bytes} bytes long.`, `keep to ${limit} at most.`);
  });
}

/** Reports each field with the identity of an earlier one. Undefined is like no other. */
export function reportRepeats(
  places: readonly Field[],
  what: string,
  identify = (place: Field): string | undefined => place.text,
): void {
  if (places.length < 2) return;
  const seen = new Set<string>();
  for (const place of places) {
    const identity = identify(place);
    if (identity === undefined) continue;
    if (seen.has(identity)) {
      place.report(duplicateItem, `An earlier item has the same ${what}.`, 'remove or change one of the two.');
    }
    seen.add(identity);
  }
}

/** No two strings of a list are the same. */
export const distinct: Check = (list) => reportRepeats(list.items, 'value', (item) => item.textOr(''));

/** No two items agree in all of these string fields. */
export function distinctBy(key: string, ...others: string[]): Check {
  return (list) => {
    const places = list.items.map((item) => item.get(key));
    reportRepeats(places, [key, ...others].join(' and '), (place) => {
      const texts = [place, ...others.map((other) => place.parent?.get(other))].map((member) => member?.textOr(''));
      return texts.includes(undefined) ? undefined : JSON.stringify(texts);
    });
  };
}

/** Like `distinctBy`, for a field that any number of items may leave empty. */
export function unique(key: string): Check {
  return ({ items }) => {
    const names = items.map((item) => item.get(key));
    reportRepeats(names, key, ({ text }) => text || undefined);
  };
}

/** Like `forbid`, for a field that Go holds by pointer. */
export function forbidSet(field: Field, when: string): void {
  if (field.isSet) field.report(conflictingFields, `This field may not be set ${when}.`, 'remove it.');
}

/** Reports a field that is certainly empty. `when` completes "must be set". */
export function demand(field: Field, when: string): void {
  if (field.isEmpty) field.report(requiredField, `This field must be set ${when}.`, 'set it.');
}

/** Like `demand`, for a field that Go holds by pointer. */
export function demandSet(field: Field, when: string): void {
  if (field.isAbsent) demand(field, when);
}

/** Reports a struct in which all of these fields are certainly empty. */
export function anyFilled(...keys: string[]): Check {
  return (field) => {
    if (!keys.every((key) => field.get(key).isEmpty)) return;
    field.report(requiredField, `This needs ${keys.join(' or ')}.`, 'set at least one of them.');
  };
}

/** Exactly one of the two fields is set to something other than Go's zero. */
export function eitherOf(first: string, second: string): Check {
  return all(anyFilled(first, second), (field) => {
    if (field.get(first).isFilled) forbid(field.get(second), `beside ${first}`);
  });
}

/** The field `by` says which one member is set. A value may stand for none. */
export function union(by: string, members: Readonly<Record<string, string | undefined>>): Check {
  const checkChoice = requiredOneOf(...Object.keys(members));
  return (field) => {
    checkChoice(field.get(by));
    const choice = field.get(by).text;
    if (choice === undefined || !Object.hasOwn(members, choice)) return;
    const when = `when ${by} is ${choice}`;
    for (const key of Object.values(members)) {
      if (key === undefined) continue;
      const member = field.get(key);
      if (key !== members[choice]) forbidSet(member, when);
      else demandSet(member, when);
    }
  };
}

export function findItem(list: Field, text: string): Field | undefined {
  return list.items.find((item) => item.text === text);
}

/** A list with this item can have no other. */
export function alone(text: string): Check {
  return (list) => {
    const found = findItem(list, text);
    if (found === undefined) return;
    if (list.items.every((item) => item.isUnknown || item.text === text)) reportRepeats(list.items, 'value');
    else found.report(conflictingFields, `"${text}" may not stand beside other items.`, 'keep it or them.');
  };
}

/** A list may not have both items. */
export function notBoth(first: string, second: string): Check {
  return optional((list) => {
    if (findItem(list, first) === undefined) return;
    findItem(list, second)?.report(conflictingFields, `${second} may not stand beside ${first}.`, 'remove one.');
  });
}

/** A type's check for each of these versions of its group: `inVersions('storage', ['v1', 'v1beta1'], …)`. */
export function inVersions(
  group: string,
  versions: readonly string[],
  checks: Readonly<Record<string, Check>>,
): Record<string, Check> {
  const entries = Object.entries(checks);
  return Object.fromEntries(versions.flatMap((v) => entries.map(([type, check]) => [`${group}.${v}.${type}`, check])));
}
