import { rewriteEntries, rewriteItems, without } from '../../core/rewrite';
import { isMap, type Value, valueAt, type ValueMap } from '../../core/value';
import { builtinType } from '../../schema/builtin';
import { readRootSchema } from '../../schema/crd/custom-schema';
import { innerSchema } from '../../schema/inner-schema';
import type { Schema } from '../../schema/schema';
import type { Kind } from '../kind';
import { withoutExportAnnotations } from './export-annotations';
import { withoutUndeclaredFields, withoutUnknownKeywords } from './pruning';
import { foldStringData } from './secret-data';
import { OBJECT_META, storedStruct } from './stored-form';

function normaliseBuiltin(object: ValueMap, schema: Schema): ValueMap {
  const stored = storedStruct(object, schema);
  if (schema.name === 'core.v1.Secret') return foldStringData(stored);
  const { spec } = stored;
  if (schema.name === 'core.v1.Service' && isMap(spec) && (spec.sessionAffinity ?? 'None') === 'None') {
    return spec.sessionAffinityConfig ? { ...stored, spec: without(spec, 'sessionAffinityConfig') } : stored;
  }
  return stored;
}

/** The server keeps all of a custom resource, but for a null in a field that isn't nullable, and for its metadata. */
function normaliseCustom(value: Value, schema: Schema | undefined, meta: Schema): Value {
  if (schema === undefined) return value;
  if (isMap(value)) return normaliseFields(value, schema, meta, schema['x-kubernetes-embedded-resource'] === true);
  if (!Array.isArray(value)) return value;
  return rewriteItems(value, (item, index) => normaliseCustom(item, innerSchema(schema, index), meta));
}

function normaliseFields(map: ValueMap, schema: Schema | undefined, meta: Schema, isResource: boolean): ValueMap {
  return rewriteEntries(map, (value, key) => {
    if (isResource && key === 'metadata' && isMap(value)) return storedStruct(value, meta);
    const inner = innerSchema(schema, key);
    return value === null && inner !== undefined && !inner.nullable ? undefined : normaliseCustom(value, inner, meta);
  });
}

/** The object as the server will store it, less what the server owns. It takes invalid objects too. */
export function normalise(object: ValueMap, kind: Kind, minor: number): ValueMap {
  const storesStatus = kind.origin === 'custom' && !kind.version.hasStatusSubresource;
  let written = withoutExportAnnotations(
    storesStatus || object.status === undefined ? object : without(object, 'status'),
  );
  if (kind.namespaced === false && valueAt(object, 'metadata', 'namespace') !== undefined) {
    written = { ...written, metadata: without(object.metadata as ValueMap, 'namespace') };
  }
  if (kind.origin === 'builtin') {
    const isCrd = kind.schema.name === 'apiextensions.v1.CustomResourceDefinition';
    return normaliseBuiltin(isCrd ? withoutUnknownKeywords(written, kind.schema, minor) : written, kind.schema);
  }
  const schema = kind.origin === 'custom' ? kind.version.schema : undefined;
  if (schema !== undefined) written = withoutUndeclaredFields(written, readRootSchema(schema));
  return normaliseFields(written, schema, builtinType(OBJECT_META, minor), true);
}
