/** Types for custom resources, made of the same parts as those of the built-in kinds. */
import { isRecord } from '../../core/value';
import type { Crd } from '../../schema/crd';
import type { Schema } from '../../schema/schema';
import { block, Interfaces, literal, type Member, memberLines, pascalCase, union } from './declarations';

type Described = Schema & { readonly description?: unknown };

const METADATA: Member = { key: 'metadata', type: 'k8s.meta.v1.ObjectMeta | null' };
const EMBEDDED: readonly Member[] = [
  ...['apiVersion', 'kind'].map((key) => ({ key, type: 'f.Text | null' })),
  METADATA,
];
const ANY_KEY = '[key: string]: unknown;';

/** `given` stand in for the schema's fields of the same names. */
function bodyOf(schema: Schema, name: string, types: Interfaces, given: readonly Member[]): string[] {
  const own = Object.entries<Described | null>(schema.properties ?? {})
    .filter(([key]) => !given.some((member) => member.key === key))
    .map(([key, field]) => ({
      key,
      type: `${typeOf(field, name + pascalCase(key), types)} | null`,
      description: field?.description,
    }));
  const isOpen = schema['x-kubernetes-preserve-unknown-fields'] || schema.additionalProperties;
  return [...[...given, ...own].flatMap(memberLines), ...(isOpen ? [ANY_KEY] : [])];
}

function objectType(schema: Schema, name: string, types: Interfaces): string {
  const { additionalProperties: entries, properties } = schema;
  const given = schema['x-kubernetes-embedded-resource'] ? EMBEDDED : [];
  if (properties !== undefined || given.length > 0) return types.share(name, bodyOf(schema, name, types, given));
  // With no field declared there is none to offer, and synth says whether the server keeps what is given.
  return isRecord(entries) ? `f.MapOf<${typeOf(entries, name, types)}>` : 'unknown';
}

function typeOf(schema: Schema | null | undefined, name: string, types: Interfaces): string {
  if (schema?.['x-kubernetes-int-or-string']) return 'f.Text | f.Numeric';
  switch (schema?.type) {
    case 'object':
      return objectType(schema, name, types);
    case 'array':
      return `f.ListOf<${typeOf(schema.items, name, types)}>`;
    case 'string': {
      const words = [schema.enum].flat().filter((word) => typeof word === 'string');
      if (words.length > 0) return `f.OneOf<${union(words.map(literal))}>`;
      return schema.format === 'date-time' ? 'f.Time' : 'f.Text';
    }
    case 'integer':
    case 'number':
      return 'f.Numeric';
    case 'boolean':
      return 'f.Flag';
    default:
      return 'unknown';
  }
}

/** `cert-manager.io/v1` is `certManagerIo.v1`. */
function namespaceOf(group: string, version: string): string {
  const identifier = (text: string): string => pascalCase(text).replace(/^./, (first) => first.toLowerCase());
  return `${identifier(group)}.${/^v\d/.test(version) ? '' : '_'}${identifier(version)}`;
}

/** The declarations, and each kind's type by `apiVersion kind`. Where two clusters differ in a CRD, either form fits. */
export function declareKinds(crds: readonly Crd[]): { lines: string[]; kinds: Map<string, string[]> } {
  const namespaces = new Map<string, Interfaces>();
  const kinds = new Map<string, string[]>();
  for (const { group, kind, versions } of crds) {
    for (const { name: version, served, schema, hasStatusSubresource } of versions) {
      if (!served || schema === undefined) continue;
      const [apiVersion, namespace] = [`${group}/${version}`, namespaceOf(group, version)];
      const types = namespaces.get(namespace) ?? new Interfaces(' extends f.Fields');
      namespaces.set(namespace, types);
      const given = [
        { key: 'apiVersion', type: `${literal(apiVersion)} | null` },
        { key: 'kind', type: `${literal(kind)} | null` },
        METADATA,
        // The server ignores it, and it is often half of the schema.
        ...(hasStatusSubresource ? [{ key: 'status', type: 'unknown' }] : []),
      ];
      const name = types.reserve(pascalCase(kind));
      types.declare(name, bodyOf(schema, name, types, given), (schema as Described).description);
      const key = `${apiVersion} ${kind}`;
      kinds.set(key, [...(kinds.get(key) ?? []), `${namespace}.${name}`]);
    }
  }
  return {
    lines: [...namespaces].flatMap(([name, types]) => block(`export declare namespace ${name}`, types.lines)),
    kinds,
  };
}
