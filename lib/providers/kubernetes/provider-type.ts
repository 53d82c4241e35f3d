/** The Terraform type that `kubernetes_manifest` builds from a schema, and coerces a manifest into. */
import { oncePerObject } from '../../core/once';
import { unknownsIn, type Value } from '../../core/value';
import type { Kind } from '../../kubernetes/kind';
import { OBJECT_META } from '../../kubernetes/normalise/stored-form';
import { builtinType } from '../../schema/builtin';
import { asSchema, propertiesOf } from '../../schema/inner-schema';
import { CRD_SCHEMA, type Schema } from '../../schema/schema';

/** `dynamic` is a spot with no schema, which takes its type from the value. */
export type ProviderType = 'struct' | 'map' | 'list' | 'string' | 'number' | 'bool' | 'dynamic';

function classify(schema: Schema): ProviderType | undefined {
  const { type, properties, additionalProperties } = schema;
  if (schema.name !== undefined && schema.builtin) return schema.name === CRD_SCHEMA ? 'dynamic' : 'struct';
  if (type === 'string' || schema['x-kubernetes-int-or-string']) return 'string';
  if (type === 'integer' || type === 'number') return 'number';
  if (type === 'boolean') return 'bool';
  if (type === 'array') return 'list';
  if (type === undefined) return schema.builtin && schema.format === 'quantity' ? 'string' : 'dynamic';
  if (type !== 'object' || unknownsIn(asSchema(properties) ? null : (properties as Value)).length > 0) return undefined;
  if (Object.keys(propertiesOf(schema) ?? {}).length > 0) return 'struct';
  if (asSchema(additionalProperties)) return 'map';
  return typeof additionalProperties === 'object' ? undefined : 'dynamic';
}

const typeOf = oncePerObject(classify);

/** Undefined where synth can't tell. */
export function providerType(schema: Schema | undefined): ProviderType | undefined {
  return schema && typeOf(schema);
}

const hasDynamicSpot = oncePerObject((schema: Schema): boolean => {
  const type = providerType(schema);
  if (type === 'struct') return Object.values(propertiesOf(schema) ?? {}).some((field) => isOpen(asSchema(field)));
  if (type === 'map') return isOpen(asSchema(schema.additionalProperties));
  return type === 'list' ? isOpen(asSchema(schema.items)) : type === 'dynamic';
});

/** Whether there is a dynamic spot at or below this. The provider types such a list as a tuple of one element. */
export function isOpen(schema: Schema | undefined): boolean {
  return schema !== undefined && hasDynamicSpot(schema);
}

const roots = new WeakMap<Schema, Schema>();

/** The schema of a whole object, with the fields that the provider adds to a CRD's. */
export function providerSchema(kind: Kind, minor: number): Schema | undefined {
  if (kind.origin === 'builtin') return kind.schema;
  const declared = kind.origin === 'custom' ? kind.version.schema : undefined;
  if (declared === undefined || providerType(declared) !== 'struct') return declared;
  const metadata = builtinType(OBJECT_META, minor);
  let root = roots.get(declared);
  if (root?.properties?.metadata !== metadata) {
    const text: Schema = { type: 'string' };
    root = { ...declared, properties: { apiVersion: text, kind: text, ...declared.properties, metadata } };
    roots.set(declared, root);
  }
  return root;
}

/** For such a kind the provider types the object by its value, tries it on the server at plan, and can't update it. */
export function isSchemaless(kind: Kind): boolean {
  const type = kind.origin === 'custom' ? providerType(kind.version.schema) : undefined;
  return type === 'dynamic' || type === 'map';
}
