/** What the server takes without complaint and then doesn't store. The provider would fail on the difference. */
import { isUnknownKey } from '../core/unknown';
import { isMap, type Value, type ValueMap } from '../core/value';
import { builtinType, NEWEST_MINOR } from '../schema/builtin';
import { type CustomSchema, innerSchema } from '../schema/custom-schema';
import { childSchema, CRD_SCHEMA, type Schema } from '../schema/schema';
import { rewriteEntries, rewriteItems } from './rewrite';

function pruned(value: Value, schema: CustomSchema | undefined): Value {
  if (schema === undefined) return value;
  if (Array.isArray(value)) return rewriteItems(value, (item) => pruned(item, schema.items));
  return isMap(value) ? withoutUndeclaredFields(value, schema) : value;
}

export function withoutUndeclaredFields(object: ValueMap, schema: CustomSchema): ValueMap {
  return rewriteEntries(object, (value, key) => {
    if (schema.resource && key === 'metadata') return value;
    const inner = innerSchema(schema, key);
    return inner === undefined && schema.dropsUndeclared && !isUnknownKey(key) ? undefined : pruned(value, inner);
  });
}

/** Server-side apply refuses an unknown keyword of a CRD's schema, except below `items` and `additionalProperties`. */
export function withoutUnknownKeywords(crd: ValueMap, type: Schema, minor: number): ValueMap {
  // A newer server may know more of them.
  if (minor > NEWEST_MINOR) return crd;
  const node = builtinType(CRD_SCHEMA, minor);
  const visit = (value: Value, schema: Schema | undefined, drops: boolean): Value => {
    if (schema === undefined || typeof value !== 'object') return value;
    if (Array.isArray(value)) return rewriteItems(value, (item) => visit(item, schema.items, drops));
    if (!isMap(value) || schema.type !== 'object') return value;
    return rewriteEntries(value, (item, key) => {
      if (schema === node && (key === 'items' || key === 'additionalProperties')) return visit(item, node, true);
      const inner = childSchema(schema, key);
      return inner === undefined && drops && !isUnknownKey(key) ? undefined : visit(item, inner, drops);
    });
  };
  return visit(crd, type, false) as ValueMap;
}
