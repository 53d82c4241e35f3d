import { suggestOneOf } from '../core/suggest';
import { fingerprint, unknownsIn, type Value } from '../core/value';
import { correctionFor } from './corrections';
import type { Field } from './field';
import type { Schema } from './schema';
import { unsupportedValue } from './structure-rules';

export function checkEnum(field: Field, value: Value, schema: Schema): void {
  if (schema.builtin && schema.type !== 'string') return;
  const isItem = typeof field.key === 'number';
  const holder = isItem ? field.parent : field;
  const correction = correctionFor(holder?.parent?.schema, holder?.key);
  const allowed: readonly Value[] | undefined = correction?.enum ?? schema.enum;
  if (allowed === undefined || allowed.length === 0 || allowed.includes(value)) return;
  // Where Go holds a string by value, '' is "unset". The rules of each type know where it must be set.
  if (schema.builtin && value === '' && !isItem && !correction?.refusesEmpty) return;
  if (unknownsIn(value).length > 0) return;
  if (allowed.some((candidate) => fingerprint(candidate) === fingerprint(value))) return;
  const words = allowed.map((word) => (typeof word === 'string' && word !== '' ? word : fingerprint(word)));
  field.report(unsupportedValue, `This field does not take ${field.shown}.`, suggestOneOf(String(value), words));
}
