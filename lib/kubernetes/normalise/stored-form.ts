/** What becomes of a value once the server has decoded it into a Go type and stored it. */
import { rewriteEntries, rewriteItems, without } from '../../core/rewrite';
import { isMap, type Value, type ValueMap } from '../../core/value';
import { childSchema, CRD_SCHEMA, type Schema } from '../../schema/schema';
import { canonicalBase64, canonicalFloat, canonicalQuantity, canonicalTime } from './canonical';
import { storageOf } from './storage';

export const OBJECT_META = 'meta.v1.ObjectMeta';

const SERVER_OWNED: Readonly<Record<string, readonly string[]>> = {
  [OBJECT_META]: [
    'creationTimestamp',
    'deletionGracePeriodSeconds',
    'deletionTimestamp',
    'generation',
    'managedFields',
    'resourceVersion',
    'selfLink',
    'uid',
  ],
  'core.v1.PersistentVolumeClaim': ['status'],
};

/** OpenAPI can't say that these hold a CRD schema, since each may hold something else. */
const NESTED_SCHEMAS = ['items', 'additionalItems', 'additionalProperties'];

/** Gives undefined for a field that the server would not store. */
type FieldForm = (value: Value) => Value | undefined;

/** Go reads a null in a list or a map as the zero of its type. */
export function zeroOf(schema: Schema): Value {
  if (schema.format === 'quantity') return '0';
  if (schema.type === 'string') return '';
  if (schema.type === 'integer') return 0;
  return schema.type === 'object' ? {} : null;
}

const isRespelled = ({ type, format = '' }: Schema): boolean => type === 'number' || /quantity|byte|time/.test(format);

function scalarForm(value: Value, { type, format }: Schema, rounded: boolean): Value {
  if (format === 'quantity') return canonicalQuantity(value, rounded);
  if (format === 'byte') return canonicalBase64(value);
  if (format === 'date-time') return canonicalTime(value, 'second');
  if (format === 'micro-time') return canonicalTime(value, 'microsecond');
  return type === 'number' ? canonicalFloat(value) : value;
}

/**
 * Generators give 64-bit integers these bounds, which every integer meets. The server would hold them as floats
 * that no longer fit in 64 bits, on which the provider fails at every refresh.
 */
function withoutIdleBounds(crdSchema: ValueMap): ValueMap {
  const { type, minimum, maximum } = crdSchema;
  if (type !== 'integer') return crdSchema;
  const size = (bound: Value | undefined): number =>
    typeof bound === 'bigint' || typeof bound === 'number' ? Number(bound) : 0;
  const bounded = size(maximum) >= 2 ** 63 ? without(crdSchema, 'maximum') : crdSchema;
  return size(minimum) <= -(2 ** 63) ? without(bounded, 'minimum') : bounded;
}

function storedValue(value: Value, schema: Schema, rounded: boolean): Value {
  if (schema.name !== undefined) return isMap(value) ? storedStruct(value, schema) : value;
  const inner = schema.items ?? schema.additionalProperties;
  if (typeof inner !== 'object') return scalarForm(value, schema, rounded);
  const element = (item: Value): Value => (item === null ? zeroOf(inner) : storedValue(item, inner, rounded));
  if (schema.type === 'array') return Array.isArray(value) ? rewriteItems(value, element) : value;
  return isMap(value) ? rewriteEntries(value, element) : value;
}

function isZeroOf(value: Value, { type, format }: Schema): boolean {
  if (value === false) return type === 'boolean';
  if (value === 0) return type === 'integer' || type === 'number' || format === 'int-or-string';
  return value === '' && (type === 'string' || format === 'int-or-string');
}

/** Undefined for a field that is stored as it is written. */
function fieldForm(owner: Schema, key: string, schema: Schema): FieldForm | undefined {
  const storage = storageOf(owner.name);
  const rounded = storage.rounded?.includes(key) ?? false;
  const form = (value: Value): Value => storedValue(value, schema, rounded);
  const unless =
    (isDropped: (stored: Value) => boolean): FieldForm =>
    (value) => {
      const stored = form(value);
      return isDropped(stored) ? undefined : stored;
    };
  if (SERVER_OWNED[owner.name ?? '']?.includes(key)) return () => undefined;
  if (owner.name === CRD_SCHEMA && NESTED_SCHEMAS.includes(key)) return (value) => storedValue(value, owner, false);
  if (schema.type === 'array') return unless((list) => Array.isArray(list) && list.length === 0);
  if (schema.additionalProperties) return unless((map) => isMap(map) && Object.keys(map).length === 0);
  const dropsZero = storage.zeroDropped?.includes(key) ?? false;
  if (schema.name === undefined && !isRespelled(schema)) {
    return dropsZero ? (scalar) => (isZeroOf(scalar, schema) ? undefined : scalar) : undefined;
  }
  return dropsZero ? unless((scalar) => isZeroOf(scalar, schema)) : form;
}

const entryForms = new Map<Schema, (value: Value, key: string) => Value | undefined>();

/** `type` is a built-in type. What doesn't fit it is left as it is. */
export function storedStruct(struct: ValueMap, type: Schema): ValueMap {
  let entryForm = entryForms.get(type);
  if (entryForm === undefined) {
    const forms = new Map<string, FieldForm | undefined>();
    entryForm = (value, key) => {
      if (value === null) return undefined;
      let form = forms.get(key);
      if (form === undefined && !forms.has(key)) {
        const schema = childSchema(type, key);
        if (schema !== undefined) forms.set(key, (form = fieldForm(type, key, schema)));
      }
      return form === undefined ? value : form(value);
    };
    entryForms.set(type, entryForm);
  }
  return rewriteEntries(type.name === CRD_SCHEMA ? withoutIdleBounds(struct) : struct, entryForm);
}
