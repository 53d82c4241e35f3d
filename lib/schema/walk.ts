import { nearest, suggestOneOf } from '../core/suggest';
import { Unknown } from '../core/unknown';
import { fingerprint, type Value } from '../core/value';
import { minorsWithField, NEWEST_MINOR } from './builtin';
import type { Field } from './field';
import { checkListKeys } from './list-keys';
import type { Schema } from './schema';
import { unknownField, unsupportedValue } from './structure-rules';
import { checkType } from './value-type';

/** Called for each value that is known, not null, and of its schema's type, parents before children. */
export type Visitor = (field: Field, schema: Schema) => void;

/**
 * Checks types, fields, list keys and enums against the schema, for built-in kinds and CRDs alike.
 * Without a visitor it checks only what the server needs in order to decode the value: all but the enums.
 */
export function walk(field: Field, visit?: Visitor): void {
  const { value, schema } = field;
  if (schema === undefined || value === undefined || value === null || value instanceof Unknown) return;
  if (!checkType(field, value, schema)) return;
  if (visit !== undefined && schema.enum !== undefined) checkEnum(field, value, schema.enum, schema);
  visit?.(field, schema);
  if (schema.type === 'array') {
    const { items } = field;
    checkListKeys(items, schema);
    for (const item of items) walk(item, visit);
  } else if (schema.type === 'object') {
    const open = schema['x-kubernetes-preserve-unknown-fields'] === true || schema.additionalProperties === true;
    for (const entry of field.entries) {
      if (entry.schema !== undefined) walk(entry, visit);
      else if (!open && entry.name !== undefined) reportUnknownField(entry, entry.name, schema);
    }
  }
}

function checkEnum(field: Field, value: Value, allowed: readonly Value[], schema: Schema): void {
  // In a built-in kind '' mostly stands for "not set"; the rules of each type know where it doesn't.
  if (allowed.length === 0 || allowed.includes(value) || (schema.builtin && value === '')) return;
  if (allowed.some((candidate) => fingerprint(candidate) === fingerprint(value))) return;
  const words = allowed.map((word) => (typeof word === 'string' && word !== '' ? word : fingerprint(word)));
  field.report(unsupportedValue, `This field does not take ${field.shown}.`, suggestOneOf(String(value), words));
}

function reportUnknownField(field: Field, key: string, owner: Schema): void {
  const { minor } = field.context;
  const typeName = owner.name?.slice(owner.name.lastIndexOf('.') + 1) ?? 'The schema';
  const meant = nearest(key, Object.keys(owner.properties ?? {}));
  const fix = meant === undefined ? 'remove it, or move it to where it belongs.' : `did you mean ${meant}?`;
  const message = `${typeName} has no such field, and the provider would refuse it or drop it without a word.`;
  if (owner.name === undefined) return field.report(unknownField, message, fix);

  const minors = minorsWithField(owner.name, key);
  if (minors.length > 0) {
    const span = `1.${Math.min(...minors)} to 1.${Math.max(...minors)}`;
    const retarget = "remove it, or name your cluster's version with Checks.of(app).targetKubernetes().";
    field.report(unknownField, `${typeName} has this field in Kubernetes ${span}, not in 1.${minor}.`, retarget);
  } else if (minor > NEWEST_MINOR) {
    const unless = `${typeName} has no such field in Kubernetes 1.${NEWEST_MINOR}, the newest bundled version.`;
    field.report(unknownField, unless, `if 1.${minor} lacks it too, ${fix}`, { severity: 'warning' });
  } else {
    const newer = `For a field newer than 1.${NEWEST_MINOR}, name your version with Checks.of(app).targetKubernetes().`;
    field.report(unknownField, message, `${fix} ${newer}`);
  }
}
