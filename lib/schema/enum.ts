import { suggestOneOf } from '../core/suggest';
import { fingerprint, unknownsIn, type Value } from '../core/value';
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
  field.report(unsupportedValue, `This field does not take ${field.shown}.`, suggestOneOf(String(value), words));
}
