import * as path from 'node:path';
import { sha256 } from '../core/digest';
import { scanExpression } from '../core/hcl-scanner';
import { type Expression, keyValue, referenceIn, Unknown } from '../core/unknown';
import { isMap, type Value, valueAt, type ValueMap } from '../core/value';
import { LAST_APPLIED } from '../kubernetes/normalise/export-annotations';

const MASK = '<secret>';
const HASH_DIGITS = 16;

function mapEntries(map: ValueMap, change: (value: Value, key: string) => Value): ValueMap {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}

/** Keeps the shape, and the name of a variable or attribute. Any other expression may hold a literal. */
export function masked(value: Value): Value {
  if (Array.isArray(value)) return value.map(masked);
  if (isMap(value)) return mapEntries(value, masked);
  const isReference = value instanceof Unknown && referenceIn(value) !== undefined;
  return value === null || isReference ? value : MASK;
}

function describeBinary(base64: Value): Value {
  if (typeof base64 !== 'string') return base64;
  const bytes = Buffer.from(base64, 'base64');
  return `<${bytes.length} bytes, sha256 ${sha256(bytes).slice(0, HASH_DIGITS)}>`;
}

function withoutSecrets(secret: ValueMap): ValueMap {
  const shown = mapEntries(secret, (value, key) => (key === 'data' || key === 'stringData' ? masked(value) : value));
  const { metadata } = secret;
  const annotations = valueAt(metadata, 'annotations');
  if (!isMap(metadata) || !isMap(annotations)) return shown;
  const cleaned = mapEntries(annotations, (value, key) => (key === LAST_APPLIED ? MASK : value));
  return { ...shown, metadata: { ...metadata, annotations: cleaned } };
}

/** Any map may be an object: charts take whole ones as values. */
function abridged(map: ValueMap): ValueMap {
  if (map.kind === 'Secret') return withoutSecrets(map);
  if (map.kind !== 'ConfigMap' || !isMap(map.binaryData)) return map;
  return { ...map, binaryData: mapEntries(map.binaryData, describeBinary) };
}

function describeExpression({ hcl }: Expression): string {
  if (hcl.includes('"') && scanExpression(hcl).calls.some(({ name }) => name === 'sensitive')) return MASK;
  // A volume's checksum spells out all its files, which the ConfigMap already shows.
  if (/^sha256\("[\da-f]*\$\{sha256\(/.test(hcl)) return '<checksum>';
  return `<${hcl.replaceAll(`"${process.cwd()}${path.sep}`, `".${path.sep}`)}>`;
}

function describeText(text: string | Unknown): string {
  if (typeof text === 'string') return text;
  return text.parts.map((part) => (typeof part === 'string' ? part : describeExpression(part))).join('');
}

/** A value for a reviewer's eyes, as data for a YAML writer. */
export function readable(value: Value): unknown {
  if (value instanceof Unknown) return describeText(value);
  if (Array.isArray(value)) return value.map(readable);
  if (!isMap(value)) return value;
  return new Map(Object.entries(abridged(value)).map(([key, item]) => [describeText(keyValue(key)), readable(item)]));
}
