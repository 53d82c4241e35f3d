import { nearest, suggestOneOf } from '../core/suggest';
import { fingerprint, unknownsIn, type Value } from '../core/value';
import { bundledMinor, describeMinors, minorsWithField, NAME_YOUR_VERSION, NEWEST_MINOR } from './builtin';
import { type Correction, correctionFor } from './builtin/corrections';
import type { Field } from './field';
import { unsupportedValue } from './rules';
import type { Schema } from './schema';

function correctionOf(field: Field): Correction | undefined {
  const holder = typeof field.key === 'number' ? field.parent : field;
  return correctionFor(holder?.parent?.schema, holder?.key);
}

/** The few values that a field takes, if it is such a field. */
export function enumOf(field: Field): readonly Value[] | undefined {
  return correctionOf(field)?.enum ?? field.schema?.enum;
}

export function checkEnum(field: Field, value: Value, schema: Schema): void {
  if (schema.builtin && schema.type !== 'string') return;
  const allowed = enumOf(field);
  if (allowed === undefined || allowed.length === 0 || allowed.includes(value)) return;
  // Where Go holds a string by value, '' is "unset". The rules of each type know where it must be set.
  if (schema.builtin && value === '' && typeof field.key !== 'number' && !correctionOf(field)?.refusesEmpty) return;
  if (unknownsIn(value).length > 0) return;
  if (allowed.some((candidate) => fingerprint(candidate) === fingerprint(value))) return;
  const words = allowed.map((word) => (typeof word === 'string' && word !== '' ? word : fingerprint(word)));
  const fix = suggestOneOf(String(value), words);
  const minor = field.context.target.kubernetes;
  const owner = schema.builtin ? field.parent?.schema?.name : undefined;
  const minors = owner === undefined ? [] : minorsWithField(owner, String(field.key), value);
  if (minors.length > 0 && !minors.includes(bundledMinor(minor))) {
    const message = `This field takes ${field.shown} in Kubernetes ${describeMinors(minors)}, not in 1.${minor}.`;
    return field.report(unsupportedValue, message, `${NAME_YOUR_VERSION}, or ${fix}`);
  }
  const looksNew =
    schema.builtin &&
    minor > NEWEST_MINOR &&
    minors.length === 0 &&
    /^[A-Z]/.test(String(value)) &&
    !nearest(String(value), words);
  if (!looksNew) return field.report(unsupportedValue, `This field does not take ${field.shown}.`, fix);
  const unless = `This field does not take ${field.shown} in Kubernetes 1.${NEWEST_MINOR}, the newest bundled version.`;
  field.report(unsupportedValue, unless, `if 1.${minor} doesn't either, ${fix}`, { severity: 'warning' });
}
