/** A CRD's schemas run to thousands of lines, most of them descriptions. */
import { shortHash } from '../core/digest';
import { formatPath, type Path } from '../core/path';
import { without } from '../core/rewrite';
import { fingerprint, isMap, type Value, valueAt } from '../core/value';

export const CRD_DETAILS = ['full', 'short', 'omit'] as const;

export type CrdDetail = 'full' | 'short' | 'omit';

/** Each field with its type, and a digest of its other constraints, so that a change of those shows too. */
function fieldsOf(schema: Value | undefined, path: Path): [string, string][] {
  if (!isMap(schema)) return [];
  const { properties, items, additionalProperties, type = 'any' } = schema;
  const nested = isMap(additionalProperties) ? ['additionalProperties'] : [];
  const rest = without(schema, 'type', 'description', 'properties', 'items', ...nested);
  const digest = Object.keys(rest).length > 0 ? `, constraints ${shortHash(fingerprint(rest))}` : '';
  return [
    [formatPath(path) || '.', `${String(type)}${digest}`],
    ...Object.entries(isMap(properties) ? properties : {}).flatMap(([key, field]) => fieldsOf(field, [...path, key])),
    ...[items, additionalProperties].flatMap((inner) => fieldsOf(inner, [...path, '*'])),
  ];
}

function shortened(version: Value): Value {
  const schema = valueAt(version, 'schema', 'openAPIV3Schema');
  return isMap(version) && isMap(schema) ? { ...version, schema: Object.fromEntries(fieldsOf(schema, [])) } : version;
}

/** Undefined for a CRD that is left out. What is no CRD stays as it is. */
export function withCrdDetail(object: Value, detail: CrdDetail): Value | undefined {
  if (detail === 'full' || !isMap(object) || object.kind !== 'CustomResourceDefinition') return object;
  if (detail === 'omit') return undefined;
  const { spec } = object;
  if (!isMap(spec) || !Array.isArray(spec.versions)) return object;
  return { ...object, spec: { ...spec, versions: spec.versions.map(shortened) } };
}
