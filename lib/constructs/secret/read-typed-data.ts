/** `kubernetes_secret_v1` and `kubernetes_config_map_v1`: text in `data`, and base64 in `binary_data`. */
import type { SecretV1 } from '@cdktf/provider-kubernetes/lib/secret-v1';
import type { InputObject } from '../../check/input';
import { otherWritersOf } from '../../check/other-writers';
import { mapPaths } from '../../core/finding';
import type { Path } from '../../core/path';
import { withoutNulls } from '../../core/rewrite';
import { Unknown } from '../../core/unknown';
import { isMap, isRecord, type Value, type ValueMap } from '../../core/value';
import { encodeTypedData, keepingOtherKeys } from '../../providers/kubernetes/typed-data';
import { WAS_NOT_WRITE_ONLY, withWriteOnlyData } from '../../providers/kubernetes/write-only-data';
import { misusedToken } from '../../rules/props/rules';
import { checkEphemeralData } from '../../rules/secrets/ephemeral';
import type { ResourceReader } from '../../synth/read/resource-reader';
import { type ResourceInput, safeResourceOf } from '../../synth/safe-resource';
import { reportUndefinedData, reportUnsetEntries } from '../props/unset-secrets';
import { secretVolumeName } from '../volumes/references';

export interface DataInputs {
  readonly dataInput?: unknown;
  readonly binaryDataInput?: unknown;
}

export const isFilledByCluster = (type: unknown): boolean => type === 'kubernetes.io/service-account-token';

const toBase64 = ({ buffer, byteOffset, byteLength }: Uint8Array): string =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');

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

/** A typed resource's `metadata`, with its fields named as in an object. */
function objectMetadata(metadata: Value | undefined): Value | undefined {
  if (!isMap(metadata)) return metadata;
  const { generate_name: generateName, ...rest } = metadata;
  return withoutNulls({ ...rest, generateName });
}

function readAttributes(reader: ResourceReader, { dataInput, binaryDataInput }: DataInputs): ValueMap {
  return reader.attributes({ inputs: { data: dataInput, binary_data: binaryDataInput } });
}

/** Users of these constructs write one map, whichever of the object's two an entry ends up in. */
function underData(path: Path): Path {
  return /^(stringData|binaryData)$/.test(String(path[0])) ? ['data', ...path.slice(1)] : path;
}

/** The key of a SafeSecret's `podAnnotations`. */
export const revisionAnnotationOf = (secret: SecretV1): string => `revision/${secretVolumeName(secret)}`;

function typedInput(
  { resource }: ResourceReader,
  attributes: ValueMap,
  object: Omit<InputObject, 'delivery'>,
  delivered = attributes,
): ResourceInput & Required<Pick<ResourceInput, 'encode'>> {
  const key = safeResourceOf(resource).podAnnotation;
  return {
    attributes,
    objects: [{ ...object, delivery: 'typed', ...(key && { podAnnotation: { key, isOfVolume: true } }) }],
    encode: ({ objects: [checked] }, index) => ({
      ...encodeTypedData(delivered, checked?.normalised),
      isMutated: checked && otherWritersOf(checked, index).webhook,
    }),
  };
}

export function readConfigMap(reader: ResourceReader, inputs: DataInputs): ResourceInput {
  const attributes = readAttributes(reader, inputs);
  const { data, binary_data: binaryData, immutable } = attributes;
  const metadata = objectMetadata(attributes.metadata);
  const object = withoutNulls({ apiVersion: 'v1', kind: 'ConfigMap', metadata, immutable, data, binaryData });
  return typedInput(reader, attributes, { object, writtenPath: underData });
}

/** cdktf makes a map of whatever stands in a map's place, which would hide the fault. */
function mergeMetadata(written: ValueMap, attributes: ValueMap): ValueMap {
  const misshapen = (key: string): Value | undefined => {
    const value = written[key];
    return isMap(value) || value instanceof Unknown ? undefined : value;
  };
  const kept = withoutNulls({ labels: misshapen('labels'), annotations: misshapen('annotations') });
  return { ...written, ...attributes, ...kept };
}

export interface SecretOptions {
  /** The manifest that the resource was made from: what the resource has no attribute for is checked too. */
  readonly written?: unknown;
  readonly namespace?: string;
  readonly writeOnly?: { readonly revision?: unknown };
}

export function readSecret(reader: ResourceReader, inputs: DataInputs, options: SecretOptions): ResourceInput {
  const { written, namespace, writeOnly } = options;
  const attributes = readAttributes(reader, inputs);
  const { data: stringData, binary_data: data, type, immutable } = attributes;
  if (isRecord(written)) reportUndefinedData(written, reader.reporter);
  else reportUnsetEntries(inputs.dataInput ?? (isFilledByCluster(type) ? {} : undefined), reader.reporter);
  const read = reader.read(written);
  const rest = isMap(read) ? read : {};
  let metadata = objectMetadata(attributes.metadata);
  if (isMap(rest.metadata) && isMap(metadata)) metadata = mergeMetadata(rest.metadata, metadata);
  else if (rest.metadata !== undefined) metadata = rest.metadata;
  if (metadata instanceof Unknown) {
    const message = 'kubernetes_secret_v1 needs the keys of its metadata, which one token hides.';
    reader.reporter.report(misusedToken, ['metadata'], message, 'write it as a map, with tokens for its values.');
  }
  // The server decodes an entry of data even where stringData replaces it.
  const withShadowed = isMap(rest.data) && isMap(data) ? { ...rest.data, ...data } : data;
  const object = {
    ...(written === undefined ? { apiVersion: 'v1', kind: 'Secret' } : rest),
    ...withoutNulls({ metadata, type, immutable, data: withShadowed, stringData }),
  };
  const writtenPath = written === undefined ? underData : undefined;
  // The user's `ignoreChanges` names the attribute in which the data was written.
  const ignoresData = [reader.resource.lifecycle?.ignoreChanges].flat().some((path) => path?.startsWith('data'));
  const delivered = writeOnly || ignoresData ? attributes : keepingOtherKeys(attributes);
  // A Secret that a set makes has no handle to ask for its podAnnotations.
  const podAnnotation = written === undefined ? { key: revisionAnnotationOf(reader.resource as SecretV1) } : undefined;
  const defaultNamespace = reader.read(namespace);
  const input = typedInput(reader, attributes, { object, defaultNamespace, writtenPath, podAnnotation }, delivered);
  const revision = writeOnly && (reader.read(writeOnly.revision, ['writeOnlyRevision']) ?? null);
  const reporter = writtenPath ? mapPaths(reader.reporter, writtenPath) : reader.reporter;
  checkEphemeralData(withoutNulls({ data, stringData }), revision, reporter);
  const encode: ResourceInput['encode'] = (checked, cluster) =>
    revision === undefined
      ? { ...input.encode(checked, cluster), postconditions: [WAS_NOT_WRITE_ONLY] }
      : withWriteOnlyData(input.encode(checked, cluster), revision);
  return { ...input, encode };
}
