import * as fs from 'node:fs';
import * as path from 'node:path';
import { parseAllDocuments } from 'yaml';
import type { Path } from '../../../lib/core/path';
import { isMap } from '../../../lib/core/value';
import { builtinKind, builtinType } from '../../../lib/schema/builtin';
import { childSchema, type Schema } from '../../../lib/schema/schema';
import type { Json } from '../../cluster/api';
import type { Decoder } from './decoder';
import { at, sampleOf } from './places';

/** A valid object in which one field is set. */
interface Trial {
  readonly type: string;
  readonly field: string;
  readonly object: Json;
  readonly path: Path;
}

function trialsIn(objects: readonly Json[], minor: number): Trial[] {
  const trials = new Map<string, Trial>();
  const visit = (root: Json, schema: Schema | undefined, where: Path): void => {
    const value = at(root, where);
    if (Array.isArray(value)) value.forEach((_, index) => visit(root, schema?.items, [...where, index]));
    if (!isMap(value) || schema?.name === undefined) return;
    for (const [field, fieldSchema] of Object.entries(schema.properties ?? {})) {
      const id = `${where.findLast((step) => typeof step === 'string')} ${schema.name}.${field}`;
      if (trials.has(id)) continue;
      const object = structuredClone(root);
      at(object, where)[field] ??= sampleOf(fieldSchema);
      trials.set(id, { type: schema.name, field, object, path: [...where, field] });
    }
    for (const key of Object.keys(value)) visit(root, childSchema(schema, key), [...where, key]);
  };
  for (const object of objects) {
    const kind = builtinKind(object.apiVersion, object.kind);
    if (kind?.served.includes(minor)) visit(object, builtinType(kind.type, minor), []);
  }
  return [...trials.values()];
}

/**
 * The fields that a server drops from an object that it takes, as `Type.field`. Gates act just before validation,
 * so this needs valid objects, and covers the types that valid-objects.yaml holds.
 */
export async function droppedFields(decoder: Decoder, minor: number): Promise<Set<string>> {
  const text = fs.readFileSync(path.join(__dirname, 'valid-objects.yaml'), 'utf8');
  const objects: Json[] = parseAllDocuments(text).map((document) => document.toJS());
  for (const object of objects) {
    const { ok, status, body } = await decoder.create(object);
    if (!ok && status !== 404) throw new Error(`1.${minor} refuses the ${object.kind}: ${body.message}`);
  }
  const trials = trialsIn(objects, minor);
  const answers = await Promise.all(trials.map(({ object }) => decoder.create(object)));
  const isDropped = (trial: Trial, index: number): boolean =>
    answers[index]?.ok === true && at(answers[index].body, trial.path) == null;
  const ids = (some: Trial[]): Set<string> => new Set(some.map(({ type, field }) => `${type}.${field}`));
  // An init container keeps what a regular one may lose.
  const kept = ids(trials.filter((trial, index) => !isDropped(trial, index)));
  return ids(trials.filter(({ type, field }) => !kept.has(`${type}.${field}`)));
}
