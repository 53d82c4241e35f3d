/** `kubernetes_secret_v1` and `kubernetes_config_map_v1`: text in `data`, and base64 in `binary_data`. */
import { mapPaths, type Reporter } from '../../core/finding';
import type { Path } from '../../core/path';
import { Unknown } from '../../core/unknown';
import { isMap, put, type Value, valueAt, type ValueMap } from '../../core/value';
import { ATTRIBUTE_TRANSPORT, checkTransportLimits } from '../../rules/providers/transport-limits';
import { misusedToken } from '../../rules/constructs/rules';
import type { CheckedObject } from '../../rules/checked-object';
import type { Declaration, Emission } from '../../synth/safe-resource';
import type { ResourceReader } from '../../synth/read/resource-reader';

export interface DataInputs {
  readonly dataInput?: unknown;
  readonly binaryDataInput?: unknown;
}

const toBase64 = (content: string | Uint8Array): string =>
  (typeof content === 'string'
    ? Buffer.from(content)
    : Buffer.from(content.buffer, content.byteOffset, content.byteLength)
  ).toString('base64');

/** Entries for `data` and for `binaryData`. What is not a plain map, such as a token, goes to `data` whole. */
export function splitBytes(entries: unknown): { data: Record<string, string>; binaryData?: Record<string, string> } {
  const bytes = Object.entries(entries ?? {}).filter((entry): entry is [string, Uint8Array] =>
    ArrayBuffer.isView(entry[1]),
  );
  if (bytes.length === 0) return { data: entries as Record<string, string> };
  return {
    data: Object.fromEntries(Object.entries(entries as object).filter(([, content]) => !ArrayBuffer.isView(content))),
    binaryData: Object.fromEntries(bytes.map(([key, content]) => [key, toBase64(content)])),
  };
}

function defined(map: Readonly<Record<string, Value | undefined>>): ValueMap {
  return Object.fromEntries(
    Object.entries(map).filter((entry): entry is [string, Value] => (entry[1] ?? null) !== null),
  );
}

/** Terraform would rewrite text that is not in normal form C, so that goes as base64. */
function exactData(text: Value | undefined, base64: Value | undefined): ValueMap {
  if (!isMap(text) || !(base64 === undefined || isMap(base64))) return defined({ data: text, binary_data: base64 });
  const [data, binary]: [ValueMap, ValueMap] = [{}, { ...base64 }];
  for (const [key, value] of Object.entries(text)) {
    const wouldChange = typeof value === 'string' && value.normalize('NFC') !== value && !/\p{Cs}/u.test(value);
    if (wouldChange) put(binary, key, toBase64(value));
    else put(data, key, value);
  }
  return Object.keys(binary).length > 0 ? { data, binary_data: binary } : { data };
}

function emit(attributes: ValueMap, subject: CheckedObject | undefined, encodedField: string, reporter: Reporter): Emission {
  const { data, binary_data: written, metadata, ...rest } = attributes;
  const canonical = (key: string, value: Value): Value =>
    valueAt(subject?.normalised, encodedField, key) ?? value ?? '';
  const base64 = isMap(written)
    ? Object.fromEntries(Object.entries(written).map(([key, value]) => [key, canonical(key, value)]))
    : written;
  const stored = (key: string): Value | undefined => valueAt(subject?.normalised, 'metadata', key);
  const emitted = defined({
    ...rest,
    ...exactData(data, base64),
    metadata: defined({
      ...(isMap(metadata) && metadata),
      ...Object.fromEntries(['name', 'namespace', 'labels', 'annotations'].map((key) => [key, stored(key)])),
    }),
  });
  checkTransportLimits(emitted, ATTRIBUTE_TRANSPORT, reporter);
  return { attributes: emitted };
}

/** The object's name for a typed resource's `metadata`. */
export function objectMetadata(metadata: Value | undefined): Value | undefined {
  if (!isMap(metadata)) return metadata;
  const { generate_name: generateName, ...rest } = metadata;
  return defined({ ...rest, generateName });
}

function readAttributes(reading: ResourceReader, { dataInput, binaryDataInput }: DataInputs): ValueMap {
  return reading.attributes({ inputs: { data: dataInput, binary_data: binaryDataInput } });
}

/** Users of these constructs write one map, whichever of the object's two an entry ends up in. */
function underOneMap(reporter: Reporter, name: string): Reporter {
  const isData = (path: Path): boolean => /^(data|stringData|binaryData)$/.test(String(path[0]));
  return mapPaths(reporter, (path) => (isData(path) ? [name, ...path.slice(1)] : path));
}

export function declareConfigMap(reading: ResourceReader, inputs: DataInputs): Declaration {
  const { place } = reading;
  const attributes = readAttributes(reading, inputs);
  const { data, binary_data: binaryData, metadata, immutable } = attributes;
  const object = defined({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: objectMetadata(metadata),
    immutable,
    data,
    binaryData,
  });
  return {
    objects: [{ object, delivery: 'typed', place, reporter: underOneMap(place, 'data') }],
    finish: ([subject]) => emit(attributes, subject, 'binaryData', place),
  };
}

/** cdktf makes a map of whatever stands in a map's place, which would hide the fault. */
function mergeMetadata(written: ValueMap, attributes: ValueMap): ValueMap {
  const misshapen = (key: string): Value | undefined => {
    const value = written[key];
    return isMap(value) || value instanceof Unknown ? undefined : value;
  };
  return {
    ...written,
    ...attributes,
    ...defined({ labels: misshapen('labels'), annotations: misshapen('annotations') }),
  };
}

/** `written` is the manifest that the resource was made from: what the resource has no attribute for is checked too. */
export function declareSecret(
  reading: ResourceReader,
  inputs: DataInputs,
  written?: unknown,
  namespace?: string,
): Declaration {
  const { place } = reading;
  const attributes = readAttributes(reading, inputs);
  const { data: stringData, binary_data: data, type, immutable } = attributes;
  const read = reading.read(written);
  const rest = isMap(read) ? read : {};
  let metadata = objectMetadata(attributes.metadata);
  if (isMap(rest.metadata) && isMap(metadata)) metadata = mergeMetadata(rest.metadata, metadata);
  else if (rest.metadata !== undefined) metadata = rest.metadata;
  if (metadata instanceof Unknown) {
    const message = 'kubernetes_secret_v1 needs the keys of its metadata, which one token hides.';
    place.report(misusedToken, ['metadata'], message, 'write it as a map, with tokens for its values.');
  }
  // The server decodes an entry of data even where stringData replaces it.
  const withShadowed = isMap(rest.data) && isMap(data) ? { ...rest.data, ...data } : data;
  const object = {
    ...(written === undefined ? { apiVersion: 'v1', kind: 'Secret' } : rest),
    ...defined({ metadata, type, immutable, data: withShadowed, stringData }),
  };
  const reporter = written === undefined ? underOneMap(place, 'data') : place;
  return {
    objects: [{ object, delivery: 'typed', defaultNamespace: reading.read(namespace), place, reporter }],
    finish: ([subject]) => emit(attributes, subject, 'data', place),
  };
}
