/** What the server takes without complaint and then doesn't store. The provider would fail on the difference. */
import { rewriteEntries, rewriteItems } from '../../core/rewrite';
import { isUnknownKey } from '../../core/unknown';
import { isMap, own, put, type Value, type ValueMap } from '../../core/value';
import { builtinType, NEWEST_MINOR } from '../../schema/builtin';
import type { CustomSchema } from '../../schema/crd/custom-schema';
import { childSchema, CRD_SCHEMA, type Schema } from '../../schema/schema';

function pruned(value: Value, schema: CustomSchema | undefined): Value {
  if (schema === undefined) return value;
  if (Array.isArray(value)) return rewriteItems(value, (item) => pruned(item, schema.items));
  return isMap(value) ? withoutUndeclaredFields(value, schema) : value;
}

export function withoutUndeclaredFields(object: ValueMap, schema: CustomSchema): ValueMap {
  return rewriteEntries(object, (value, key) => {
    if (schema.resource && key === 'metadata') return value;
    const inner = childSchema(schema, key);
    return inner === undefined && schema.dropsUndeclared && !isUnknownKey(key) ? undefined : pruned(value, inner);
  });
}

/** Copies only what changes: a real CRD has thousands of nodes, and no unknown keyword. */
function knownKeywords(value: Value, schema: Schema, node: Schema, drops: boolean): Value {
  const { items, properties, additionalProperties } = schema;
  if (Array.isArray(value))
    return items ? rewriteItems(value, (item) => knownKeywords(item, items, node, drops)) : value;
  if (schema.type !== 'object' || !isMap(value)) return value;
  let result = value;
  for (const key in value) {
    const item = value[key] as Value;
    const inner = properties === undefined ? additionalProperties : own(properties, key);
    if (typeof inner !== 'object') {
      if (!drops || isUnknownKey(key)) continue;
      if (result === value) result = { ...value };
      Reflect.deleteProperty(result, key);
    } else if (typeof item === 'object') {
      const isNested = schema === node && (key === 'items' || key === 'additionalProperties');
      const kept = knownKeywords(item, isNested ? node : inner, node, drops || isNested);
      if (kept !== item) put(result === value ? (result = { ...value }) : result, key, kept);
    }
  }
  return result;
}

/** Server-side apply refuses an unknown keyword of a CRD's schema, except below `items` and `additionalProperties`. */
export function withoutUnknownKeywords(crd: ValueMap, type: Schema, minor: number): ValueMap {
  // A newer server may know more of them.
  return minor > NEWEST_MINOR ? crd : (knownKeywords(crd, type, builtinType(CRD_SCHEMA, minor), false) as ValueMap);
}
