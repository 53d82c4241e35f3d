import { nearest } from '../core/suggest';
import { Unknown } from '../core/unknown';
import type { Value, ValueMap } from '../core/value';
import { describeMinors, minorsWithField, NAME_YOUR_VERSION, NEWEST_MINOR } from './builtin';
import { correctionFor, correctionsOf } from './builtin/corrections';
import { checkEnum } from './enum';
import type { Field } from './field';
import { checkScalarFormat } from './formats/scalar-formats';
import { checkListKeys, isMerged } from './list-keys';
import { unknownField } from './rules';
import { childSchema, CRD_SCHEMA, type Schema } from './schema';
import { checkType } from './value-type';

/**
 * Called for each value that is known, not null, and of its schema's type, parents before children, but not for
 * the free text of built-in kinds. Also called for a null item in a built-in list of structs, which Go reads as a struct with nothing set.
 */
export type Visitor = (field: Field, schema: Schema) => void;

/**
 * Checks types, fields, list keys and enums against the schema, for built-in kinds and CRDs alike.
 * Without a visitor it checks only what the server needs in order to decode the value: all but the enums.
 */
export function walk(field: Field, visit?: Visitor): void {
  const { value, schema } = field;
  if (schema === undefined || value === undefined || value instanceof Unknown) return;
  if (value === null) return visit && visitNull(field, schema, visit);
  // A CRD's schema can be huge, and has a pass of its own.
  if (!checkType(field, value, schema) || schema.name === CRD_SCHEMA) return;
  if (typeof value === 'string') checkScalarFormat(field, value, schema);
  if (visit !== undefined) {
    checkEnum(field, value, schema);
    visit(field, schema);
  }
  if (schema.type === 'array') {
    const { items } = field;
    checkListKeys(items, schema);
    for (let index = 0; index < items.length; index++) walk(items[index] as Field, visit);
  } else if (schema.type === 'object') {
    walkEntries(field, value as ValueMap, schema, visit);
  }
}

function walkEntries(field: Field, map: ValueMap, schema: Schema, visit: Visitor | undefined): void {
  const corrections = correctionsOf(schema);
  for (const key in map) {
    const inner = childSchema(schema, key);
    const isCorrected = key === 'status' || corrections?.[key] !== undefined;
    if (inner !== undefined && !isCorrected && isFreeText(map[key], inner)) continue;
    const entry = field.entry(key, inner);
    if (inner === undefined) checkUndeclared(entry, schema);
    else walk(entry, !isCorrected || isValidated(entry) ? visit : undefined);
  }
}

/** Most leaves of a built-in object, of which the schema has nothing more to say. */
function isFreeText(value: Value | undefined, { builtin, type, format, enum: words }: Schema): boolean {
  return builtin === true && typeof value === 'string' && type === 'string' && (format ?? words) === undefined;
}

function checkUndeclared(entry: Field, owner: Schema): void {
  const isOpen = owner['x-kubernetes-preserve-unknown-fields'] === true || owner.additionalProperties === true;
  if (!isOpen && entry.name !== undefined) reportUnknownField(entry, entry.name, owner);
}

/** False for a field that the server drops, or keeps without a look inside. */
export function isValidated({ parent, key, context }: Field): boolean {
  return context.target.kubernetes > (correctionFor(parent?.schema, key)?.unvalidatedUntil ?? 0);
}

function visitNull(field: Field, schema: Schema, visit: Visitor): void {
  // In a list that is merged by key, the null itself has been reported.
  if (!schema.builtin || typeof field.key !== 'number' || isMerged(field.parent?.schema)) return;
  if (schema.type === 'object') visit(field, schema);
  else checkEnum(field, '', schema);
}

function reportUnknownField(field: Field, key: string, owner: Schema): void {
  // The status is left out, so an empty one is harmless even on a kind that has none.
  if (key === 'status' && field.isEmpty && field.path.length === 1) return;
  const minor = field.context.target.kubernetes;
  const typeName = owner.name?.slice(owner.name.lastIndexOf('.') + 1) ?? 'The schema';
  const meant = nearest(key, Object.keys(owner.properties ?? {}));
  const fix = meant === undefined ? 'remove it, or move it to where it belongs.' : `did you mean ${meant}?`;
  const message = `${typeName} has no such field, so it would be refused, or dropped without a word.`;
  if (owner.name === undefined) return field.report(unknownField, message, fix);

  const minors = minorsWithField(owner.name, key);
  if (minors.length > 0) {
    const elsewhere = `${typeName} has this field in Kubernetes ${describeMinors(minors)}, not in 1.${minor}.`;
    field.report(unknownField, elsewhere, `remove it, or ${NAME_YOUR_VERSION}.`);
  } else if (meant !== undefined || field.context.target.cluster?.schemas) {
    field.report(unknownField, message, fix);
  } else if (minor > NEWEST_MINOR) {
    const unless = `${typeName} has no such field in Kubernetes 1.${NEWEST_MINOR}, the newest bundled version.`;
    field.report(unknownField, unless, `if 1.${minor} lacks it too, ${fix}`, { severity: 'warning' });
  } else {
    field.report(unknownField, message, `${fix} For a field newer than 1.${NEWEST_MINOR}, ${NAME_YOUR_VERSION}.`);
  }
}
