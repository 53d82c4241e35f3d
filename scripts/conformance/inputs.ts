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
  // No apply writes a status, so a change to it would test nothing.
  const { status, ...object } = value;
  return [object];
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
