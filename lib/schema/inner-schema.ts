import { isMap, own, type Value } from '../core/value';
import { childSchema, type Schema } from './schema';

/** A CRD is used before it is checked, so any part of its schema may be a token or nonsense. */
export function asSchema(candidate: unknown): Schema | undefined {
  return isMap(candidate as Value) ? (candidate as Schema) : undefined;
}

export function propertiesOf(schema: Schema | undefined): Readonly<Record<string, Schema>> | undefined {
  return asSchema(schema?.properties) && schema?.properties;
}

/** The schema of a field, a map entry or a list item. */
export function innerSchema(schema: Schema | undefined, step: string | number): Schema | undefined {
  if (schema?.builtin) return typeof step === 'number' ? schema.items : childSchema(schema, step);
  if (typeof step === 'number') return asSchema(schema?.items);
  const properties = propertiesOf(schema);
  return asSchema((properties && own(properties, step)) ?? schema?.additionalProperties);
}
