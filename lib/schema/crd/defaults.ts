import { isUnknownKey, Unknown } from '../../core/unknown';
import { isMap, put, type Value, type ValueMap } from '../../core/value';
import { childSchema } from '../schema';
import type { CustomSchema } from './custom-schema';

/** What stands, or may stand, where a token in the CRD or in a key hides the outcome. */
const HIDDEN = new Unknown([], 'any');

/** The server has taken an object's metadata through its Go type by then, where null is the same as missing. */
function asObjectMeta(metadata: Value): Value {
  if (!isMap(metadata)) return metadata ?? {};
  return Object.fromEntries(Object.entries(metadata).filter(([, value]) => value !== null));
}

/** A value as the server validates it on a create: a null field that isn't nullable is missing, and defaults are in. */
export function withDefaults(given: Value, schema: CustomSchema | undefined): Value {
  if (schema === undefined) return given;
  if (schema.opaque) return HIDDEN;
  const value = given === null && !schema.nullable ? (schema.default ?? null) : given;
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, schema.items));
  if (!isMap(value)) return value;

  const filled: ValueMap = {};
  for (const [key, item] of Object.entries(value)) {
    const decoded = schema.resource && key === 'metadata' ? asObjectMeta(item) : item;
    const inner = childSchema(schema, key);
    const defaulted = withDefaults(decoded, inner);
    if (defaulted !== null || inner === undefined || inner.nullable) put(filled, key, defaulted);
  }
  const mayBeSupplied = Object.keys(value).some(isUnknownKey);
  for (const [key, property] of Object.entries(schema.properties ?? {})) {
    const fallback = property.opaque ? HIDDEN : property.default;
    if (fallback === undefined || Object.hasOwn(value, key)) continue;
    put(filled, key, mayBeSupplied ? HIDDEN : withDefaults(fallback, property));
  }
  return filled;
}
