import { oncePer } from '../../core/once';
import type { StoredField, StoredKind, StoredSchemas, StoredType } from '../../core/stored-schemas';
import type { Target } from '../../core/target';
import { own, type Value } from '../../core/value';
import type { Schema } from '../schema';
import { MINORS, storedType } from './catalogue';

export { allBuiltinKinds, builtinKind, NEWEST_TESTED_MINOR } from './catalogue';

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

/** The built-in types of one minor version. */
interface Version {
  readonly minor: number;
  readonly pulled?: StoredSchemas;
  readonly types: Map<string, Schema>;
}

const versionsOf = oncePer((pulled: StoredSchemas | undefined) =>
  oncePer((minor: number): Version => ({ minor: pulled ? minor : bundledMinor(minor), pulled, types: new Map() })),
);

/** A field as this minor version has it, if it does. */
function variantIn(stored: StoredType[string] | undefined, minor: number): StoredField | undefined {
  if (typeof stored !== 'object') return stored === undefined ? undefined : { type: stored };
  const variants = Array.isArray(stored) ? stored : [stored];
  const field = variants.find(({ since = minor, until = minor }) => since <= minor && minor <= until);
  // Older servers enforce enums that only later OpenAPI documents list.
  return field && { ...field, enum: field.enum ?? variants.at(-1)?.enum };
}

const plainScalar = oncePer((type: string): Schema => new BuiltinSchema(SCALARS[type] ?? {}));

function expandField(field: StoredField, version: Version): Schema {
  const { type, keys } = field;
  if (field.enum === undefined && field.default === undefined && Object.hasOwn(SCALARS, type)) return plainScalar(type);
  const inner = (): Schema => expandField({ type: type.slice(2), enum: field.enum }, version);
  if (type.startsWith('[]')) {
    const identity = keys?.length ? { 'x-kubernetes-list-map-keys': keys } : {};
    const listType = keys && (keys.length === 0 ? 'set' : 'map');
    return new BuiltinSchema({ type: 'array', items: inner(), 'x-kubernetes-list-type': listType, ...identity });
  }
  if (type.startsWith('{}')) return new BuiltinSchema({ type: 'object', additionalProperties: inner() });
  const scalar = own(SCALARS, type);
  return scalar ? new BuiltinSchema({ ...scalar, enum: field.enum, default: field.default }) : typeIn(version, type);
}

/** Every built-in schema has this one shape, which keeps the walks over them fast. */
class BuiltinSchema implements Schema {
  readonly builtin = true;
  readonly name: Schema['name'];
  readonly type: Schema['type'];
  readonly format: Schema['format'];
  readonly items: Schema['items'];
  readonly additionalProperties: Schema['additionalProperties'];
  readonly enum: Schema['enum'];
  readonly default: Schema['default'];
  readonly 'x-kubernetes-int-or-string': boolean | undefined;
  readonly 'x-kubernetes-list-type': Schema['x-kubernetes-list-type'];
  readonly 'x-kubernetes-list-map-keys': readonly string[] | undefined;
  private expanded: Record<string, Schema> | undefined = undefined;

  constructor(
    given: Schema,
    private readonly version?: Version,
  ) {
    this.name = given.name;
    this.type = given.type;
    this.format = given.format;
    this.items = given.items;
    this.additionalProperties = given.additionalProperties;
    this.enum = given.enum;
    this.default = given.default;
    this['x-kubernetes-int-or-string'] = given['x-kubernetes-int-or-string'];
    this['x-kubernetes-list-type'] = given['x-kubernetes-list-type'];
    this['x-kubernetes-list-map-keys'] = given['x-kubernetes-list-map-keys'];
  }

  /** A named type expands its fields on first use: most of what a Pod can hold is never looked at. */
  get properties(): Record<string, Schema> | undefined {
    const { version } = this;
    if (version === undefined) return undefined;
    return (this.expanded ??= Object.fromEntries(
      this.fields(version).map(([key, field]) => [key, expandField(field, version)]),
    ));
  }

  get required(): string[] | undefined {
    return this.version && this.fields(this.version).flatMap(([key, field]) => (field.required ? key : []));
  }

  private fields({ minor, pulled }: Version): [string, StoredField][] {
    const { name = '' } = this;
    return Object.entries(pulled?.types[name] ?? storedType(name)).flatMap(([key, stored]) => {
      const field = variantIn(stored, minor);
      return field ? [[key, field] as [string, StoredField]] : [];
    });
  }
}

function typeIn(version: Version, name: string): Schema {
  let schema = version.types.get(name);
  if (schema === undefined) version.types.set(name, (schema = new BuiltinSchema({ name, type: 'object' }, version)));
  return schema;
}

/** The bundled version that stands in for this one. */
export function bundledMinor(minor: number): number {
  return Math.min(Math.max(minor, OLDEST_MINOR), NEWEST_MINOR);
}

/** A built-in type, such as `core.v1.Container`, as a target or a bundled minor version has it. */
export function builtinType(name: string, of: Target | number): Schema {
  const [minor, pulled] = typeof of === 'number' ? [of] : [of.kubernetes, of.cluster?.schemas];
  return typeIn(versionsOf(pulled)(minor), name);
}

export function pulledKind(apiVersion: string, kind: string, { cluster }: Target): StoredKind | undefined {
  const kinds = cluster?.schemas?.kinds;
  return kinds && own(own(kinds, apiVersion) ?? {}, kind);
}

/** The bundled minor versions in which a built-in type has this field, or has it with this value. */
export function minorsWithField(typeName: string, key: string, value?: Value): number[] {
  return MINORS.filter((minor) => {
    const field = own(builtinType(typeName, minor).properties ?? {}, key);
    return field !== undefined && (value === undefined || field.enum?.includes(value));
  });
}

/** Consecutive bundled versions, for a message: `1.31 to 1.33`, or `1.35 and later`. */
export function describeMinors(minors: readonly number[]): string {
  const [first, last] = [Math.min(...minors), Math.max(...minors)];
  if (last === NEWEST_MINOR) return `1.${first} and later`;
  return first === last ? `1.${first}` : `1.${first} to 1.${last}`;
}

export const NAME_YOUR_VERSION = "name your cluster's version with Checks.of(app).targetKubernetes()";
