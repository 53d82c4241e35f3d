import { own, type Value } from '../core/value';

/** The formats that built-in kinds add to those of OpenAPI. */
export type BuiltinFormat = 'quantity' | 'int-or-string' | 'byte' | 'date-time' | 'micro-time' | 'int32' | 'int64';

/** The built-in type of each node of a CRD's schema. */
export const CRD_SCHEMA = 'apiextensions.v1.JSONSchemaProps';

/** One `x-kubernetes-validations` entry. */
export interface CelRule {
  readonly rule: string;
  readonly message?: string;
  readonly messageExpression?: string;
  readonly fieldPath?: string;
  readonly optionalOldSelf?: boolean;
}

/** An OpenAPI schema as a CRD spells it. Built-in kinds are expanded to the same shape. */
export interface Schema {
  /** The built-in type, such as `core.v1.Container`. */
  readonly name?: string;
  /** It describes part of a built-in kind, which the server decodes into a Go type. */
  readonly builtin?: boolean;
  /** Absent for a quantity, an int-or-string, and where anything goes. */
  readonly type?: 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean';
  readonly format?: BuiltinFormat | (string & {});
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
  readonly items?: Schema;
  /** For built-in kinds this is only what OpenAPI claims: the server takes many of them as missing. */
  readonly required?: readonly string[];
  readonly enum?: readonly Value[];
  readonly default?: Value;
  readonly nullable?: boolean;
  readonly pattern?: string;
  readonly minimum?: number | bigint;
  readonly maximum?: number | bigint;
  readonly exclusiveMinimum?: boolean;
  readonly exclusiveMaximum?: boolean;
  readonly multipleOf?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly minProperties?: number;
  readonly maxProperties?: number;
  readonly allOf?: readonly Schema[];
  readonly anyOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly not?: Schema;
  readonly 'x-kubernetes-int-or-string'?: boolean;
  readonly 'x-kubernetes-preserve-unknown-fields'?: boolean;
  readonly 'x-kubernetes-embedded-resource'?: boolean;
  readonly 'x-kubernetes-list-type'?: 'atomic' | 'set' | 'map';
  readonly 'x-kubernetes-list-map-keys'?: readonly string[];
  readonly 'x-kubernetes-validations'?: readonly CelRule[];
}

/** The schema of a field or map entry, where there is one. */
export function childSchema<Node extends Schema>(schema: Node | undefined, key: string): Node | undefined {
  if (schema === undefined) return undefined;
  const { properties, additionalProperties } = schema;
  const declared = properties === undefined ? undefined : own(properties, key);
  const child = declared === undefined && typeof additionalProperties === 'object' ? additionalProperties : declared;
  return child as Node | undefined;
}
