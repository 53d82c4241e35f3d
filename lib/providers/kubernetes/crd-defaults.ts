import type { Path } from '../../core/path';
import { isUnknownKey } from '../../core/unknown';
import { own, put, type ValueMap } from '../../core/value';
import { innerSchema, propertiesOf } from '../../schema/inner-schema';
import type { Schema } from '../../schema/schema';
import { isOpen, providerType } from './provider-type';

/**
 * Spells out the defaults that a CRD gives one struct, where the provider would otherwise carry over a wrong value
 * from the last state. In a struct that is always there, a default that the provider takes whole is the same in every
 * state, and stays left out: so `spec.replicas` is still free for an autoscaler.
 */
export function withCrdDefaults(struct: ValueMap, schema: Schema, path: Path): ValueMap {
  const isAlwaysThere =
    path.length === 0 || (path.length === 1 && path[0] === 'spec') || typeof path.at(-1) === 'number';
  let copy: ValueMap | undefined;
  for (const key of Object.keys(propertiesOf(schema) ?? {})) {
    const field = innerSchema(schema, key);
    if (field?.default === undefined || (own(struct, key) ?? null) !== null) continue;
    const isTakenWhole = providerType(field) !== 'struct' && !isOpen(field);
    if ((isAlwaysThere && isTakenWhole) || (path.length === 0 && key === 'status')) continue;
    put((copy ??= { ...struct }), key, field.default);
  }
  return copy === undefined || Object.keys(struct).some(isUnknownKey) ? struct : copy;
}
