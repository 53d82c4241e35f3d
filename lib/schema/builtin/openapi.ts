/** Reads an API server's OpenAPI v3 documents into the stored form. */
import type { StoredField } from '../../core/stored-schemas';

// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Json = any;

export interface OpenApiDocument {
  readonly components: { readonly schemas: Readonly<Record<string, Json>> };
}

/** An entry of the API server's discovery. */
export interface ApiResource {
  /** The plural. */
  readonly name: string;
  readonly kind: string;
  readonly namespaced: boolean;
  readonly verbs: readonly string[];
}

export interface ServedKind {
  readonly apiVersion: string;
  readonly kind: string;
  readonly type: string;
  readonly plural: string;
  readonly namespaced: boolean;
}

/** What one running server says about its kinds and types. */
export interface ServerSchemas {
  readonly kinds: ServedKind[];
  readonly types: Map<string, Record<string, StoredField>>;
}

/** Types whose JSON form is not the struct that OpenAPI may show. */
const SCALAR_TYPES: Readonly<Record<string, string>> = {
  Quantity: 'quantity',
  IntOrString: 'int-or-string',
  Time: 'date-time',
  MicroTime: 'micro-time',
  RawExtension: 'any',
  FieldsV1: 'any',
  JSON: 'any',
  JSONSchemaPropsOrArray: 'any',
  JSONSchemaPropsOrBool: 'any',
  JSONSchemaPropsOrStringArray: 'any',
};

/** `io.k8s.api.core.v1.Container` is `core.v1.Container`. */
const shortName = (name: string): string => name.split('.').slice(-3).join('.');

function typeOf(schema: Json): string {
  const reference: string | undefined = schema.$ref ?? schema.allOf?.[0]?.$ref;
  if (reference) return SCALAR_TYPES[reference.slice(reference.lastIndexOf('.') + 1)] ?? shortName(reference);
  if (schema.type === 'array') return `[]${typeOf(schema.items)}`;
  if (schema.type === 'object') return schema.additionalProperties ? `{}${typeOf(schema.additionalProperties)}` : 'any';
  return schema.type === 'integer' || schema.format === 'byte' ? schema.format : schema.type;
}

/** Server-side apply goes by the list type, and failing that by the older patch strategy. */
function keysOf(schema: Json): string[] | undefined {
  const listType = schema['x-kubernetes-list-type'];
  if (listType) return listType === 'atomic' ? undefined : (schema['x-kubernetes-list-map-keys'] ?? []);
  if (!schema['x-kubernetes-patch-strategy']?.includes('merge')) return undefined;
  const key = schema['x-kubernetes-patch-merge-key'];
  return key ? [key] : [];
}

function fieldsOf(schema: Json): Record<string, StoredField> {
  const fields = Object.entries<Json>(schema.properties ?? {}).map(([name, property]): [string, StoredField] => [
    name,
    {
      type: typeOf(property),
      enum: property.enum ?? property.items?.enum,
      keys: property.type === 'array' ? keysOf(property) : undefined,
      default: typeof property.default === 'object' ? undefined : property.default,
      required: schema.required?.includes(name) || undefined,
    },
  ]);
  return Object.fromEntries(fields);
}

export function readOpenApi(
  apiVersion: string,
  document: OpenApiDocument,
  resources: readonly ApiResource[],
): ServerSchemas {
  const result: ServerSchemas = { kinds: [], types: new Map() };
  for (const [name, schema] of Object.entries(document.components.schemas)) {
    const type = shortName(name);
    result.types.set(type, fieldsOf(schema));
    for (const { group, version, kind } of schema['x-kubernetes-group-version-kind'] ?? []) {
      if ((group ? `${group}/${version}` : version) !== apiVersion) continue;
      // Only what can be patched can be applied.
      const resource = resources.find((r) => r.kind === kind && !r.name.includes('/') && r.verbs.includes('patch'));
      if (resource)
        result.kinds.push({ apiVersion, kind, type, plural: resource.name, namespaced: resource.namespaced });
    }
  }
  return result;
}
