import { own } from '../core/value';
import { GROUPS, KINDS, MINORS } from './generated';
import type { Schema } from './schema';
import type { StoredField, StoredKind, StoredType } from './stored';

export const OLDEST_MINOR = Math.min(...MINORS);
export const NEWEST_MINOR = Math.max(...MINORS);

const SCALARS: Readonly<Record<string, Schema>> = {
  any: {},
  string: { type: 'string' },
  boolean: { type: 'boolean' },
  number: { type: 'number' },
  int32: { type: 'integer', format: 'int32' },
  int64: { type: 'integer', format: 'int64' },
  byte: { type: 'string', format: 'byte' },
  'date-time': { type: 'string', format: 'date-time' },
  'micro-time': { type: 'string', format: 'micro-time' },
  quantity: { format: 'quantity' },
  'int-or-string': { format: 'int-or-string', 'x-kubernetes-int-or-string': true },
};

function storedType(name: string): StoredType {
  const stored = own(GROUPS, name.slice(0, name.indexOf('.')))?.()[name];
  if (stored === undefined) throw new Error(`No built-in type is named ${name}`);
  return stored;
}

function variantsOf(field: StoredType[string]): StoredField[] {
  if (typeof field === 'string') return [{ type: field }];
  return Array.isArray(field) ? field : [field];
}

function expandField(field: StoredField, minor: number): Schema {
  const { type, keys } = field;
  if (type.startsWith('[]')) {
    const list: Schema = { builtin: true, type: 'array', items: expandInner(field, minor) };
    if (keys === undefined) return list;
    if (keys.length === 0) return { ...list, 'x-kubernetes-list-type': 'set' };
    return { ...list, 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': keys };
  }
  if (type.startsWith('{}')) return { builtin: true, type: 'object', additionalProperties: expandInner(field, minor) };
  const scalar = own(SCALARS, type);
  return scalar ? { builtin: true, ...scalar, enum: field.enum, default: field.default } : builtinType(type, minor);
}

function expandInner(field: StoredField, minor: number): Schema {
  return expandField({ type: field.type.slice(2), enum: field.enum }, minor);
}

/** Expands its fields on first use: most of what a Pod can hold is never looked at. */
class BuiltinType implements Schema {
  readonly builtin = true;
  readonly type = 'object';
  private expanded?: Record<string, Schema>;

  constructor(
    readonly name: string,
    private readonly minor: number,
  ) {}

  get properties(): Record<string, Schema> {
    return (this.expanded ??= Object.fromEntries(
      this.fields().map(([key, field]) => [key, expandField(field, this.minor)]),
    ));
  }

  get required(): string[] {
    return this.fields().flatMap(([key, field]) => (field.required ? [key] : []));
  }

  private fields(): [string, StoredField][] {
    const { minor } = this;
    return Object.entries(storedType(this.name)).flatMap(([key, stored]): [string, StoredField][] => {
      const variants = variantsOf(stored);
      const field = variants.find(({ since = minor, until = minor }) => since <= minor && minor <= until);
      // Older servers enforce enums that only later OpenAPI documents list.
      return field ? [[key, { ...field, enum: field.enum ?? variants.at(-1)?.enum }]] : [];
    });
  }
}

const types = new Map<string, Schema>();

/** The bundled version that stands in for this one. */
export function bundledMinor(minor: number): number {
  return Math.min(Math.max(minor, OLDEST_MINOR), NEWEST_MINOR);
}

/** A built-in type, such as `core.v1.Container`, as Kubernetes 1.`minor` has it. */
export function builtinType(name: string, minor: number): Schema {
  const key = `${name}@${minor}`;
  let schema = types.get(key);
  if (schema === undefined) types.set(key, (schema = new BuiltinType(name, bundledMinor(minor))));
  return schema;
}

/** The bundled minor versions in which a built-in type has this field. */
export function minorsWithField(typeName: string, key: string): number[] {
  return MINORS.filter((minor) => Object.hasOwn(builtinType(typeName, minor).properties ?? {}, key));
}

/** A kind that any bundled version has. */
export function builtinKind(apiVersion: string, kind: string): StoredKind | undefined {
  const kinds = own(KINDS, apiVersion);
  return kinds && own(kinds, kind);
}

export function allBuiltinKinds(): (StoredKind & { apiVersion: string; kind: string })[] {
  return Object.entries(KINDS).flatMap(([apiVersion, kinds]) =>
    Object.entries(kinds).map(([kind, stored]) => ({ ...stored, apiVersion, kind })),
  );
}
