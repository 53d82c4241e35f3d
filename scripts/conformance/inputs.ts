import * as path from 'node:path';
import { isMap, type Value, type ValueMap } from '../../lib/core/value';
import { readManifestFiles } from '../../lib/yaml';

/** An object as some file has it. */
export interface Original {
  readonly object: ValueMap;
  /** `file:line`. */
  readonly origin: string;
}

function objectsIn(value: Value): ValueMap[] {
  if (!isMap(value) || typeof value.kind !== 'string' || typeof value.apiVersion !== 'string') return [];
  if (value.kind.endsWith('List') && Array.isArray(value.items)) return value.items.flatMap(objectsIn);
  // The library leaves out what the server owns, so the server isn't asked about that either.
  const { status, ...object } = value;
  if (!isMap(object.metadata)) return [object];
  const { uid, resourceVersion, managedFields, ...metadata } = object.metadata;
  return [{ ...object, metadata }];
}

/** The Kubernetes objects in these files and folders. Other documents, such as chart values, are passed over. */
export function readOriginals(paths: readonly string[]): Original[] {
  return paths
    .flatMap((each) => readManifestFiles(path.resolve(each)).documents)
    .flatMap(({ value, locate }) => {
      const source = locate([]);
      return objectsIn(value).map((object) => ({ object, origin: `${source?.file}:${source?.line}` }));
    });
}
