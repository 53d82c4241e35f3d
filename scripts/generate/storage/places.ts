import type { Path } from '../../../lib/core/path';
import { allBuiltinKinds, builtinType } from '../../../lib/schema/builtin';
import type { Schema } from '../../../lib/schema/schema';
import type { Json } from '../../cluster/api';

/** Somewhere that a type occurs. */
export interface Place {
  readonly type: string;
  readonly fields: [string, Schema][];
  readonly path: Path;
  /** An object with nothing but this value, at this place. */
  readonly holding: (value: Json) => Json;
}

export const MAP_KEY = 'key';

export function at(value: Json, path: Path): Json {
  return path.reduce((inner, step) => inner?.[step], value);
}

function nest(path: Path, value: Json): Json {
  return path.reduceRight((inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }), value);
}

/** A value for a field that is not Go's zero. It need not be valid. */
export function sampleOf(schema: Schema): Json {
  if (schema.items) return [sampleOf(schema.items)];
  if (typeof schema.additionalProperties === 'object') return { [MAP_KEY]: sampleOf(schema.additionalProperties) };
  if (schema.enum) return schema.enum.at(-1);
  if (schema.format === 'date-time' || schema.format === 'micro-time') return '2020-01-01T00:00:00.000000Z';
  if (schema.format === 'quantity') return '100u';
  if (schema.type === 'string') return 'text';
  if (schema.type === 'boolean') return true;
  return schema.type === 'object' || (schema.type ?? schema.format) === undefined ? {} : 1;
}

/** One place for each type that a user can write in the kinds that are served. */
export function placesOf(minor: number, optIn: boolean): Place[] {
  const places = new Map<string, Place>();
  const visit = (schema: Schema, path: Path, header: Json): void => {
    if (schema.items) return visit(schema.items, [...path, 0], header);
    if (typeof schema.additionalProperties === 'object') {
      return visit(schema.additionalProperties, [...path, MAP_KEY], header);
    }
    if (schema.name === undefined || places.has(schema.name)) return;
    const fields = Object.entries(schema.properties ?? {}).filter(
      ([key]) => path.length > 0 || !['apiVersion', 'kind', 'status'].includes(key),
    );
    const holding = (value: Json): Json => ({ ...nest(path, value), ...header });
    places.set(schema.name, { type: schema.name, fields, path, holding });
    for (const [key, field] of fields) visit(field, [...path, key], header);
  };
  for (const { apiVersion, kind, type, ...support } of allBuiltinKinds()) {
    const served = support.served.includes(minor) || (optIn && support.optIn?.includes(minor));
    if (served) visit(builtinType(type, minor), [], { apiVersion, kind });
  }
  return [...places.values()];
}
