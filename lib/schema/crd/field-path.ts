import { own } from '../../core/value';
import type { CustomSchema } from './custom-schema';

export interface FieldPath {
  readonly keys: readonly string[];
  /** Undefined where the CRD doesn't show it. */
  readonly schema?: CustomSchema;
}

/** Follows a path such as `.spec['a.b']`. Undefined where it is malformed or names no field of the schema. */
export function resolveFieldPath(path: string, from: CustomSchema): FieldPath | undefined {
  const step = /\.([^.[\]]+)|\['((?:[^'\\]|\\.)*)'\]/y;
  const keys: string[] = [];
  let schema: CustomSchema | undefined = from;
  while (step.lastIndex < path.length) {
    const [, plain, quoted] = step.exec(path) ?? [];
    const key = plain ?? quoted?.replace(/\\(['\\])/g, '$1');
    if (key === undefined) return undefined;
    keys.push(key);
    if (schema === undefined || schema.opaque) continue;
    const inner: CustomSchema | boolean | undefined = schema.properties
      ? own(schema.properties, key)
      : schema.additionalProperties;
    if (inner === undefined) return undefined;
    schema = typeof inner === 'object' ? inner : undefined;
  }
  return { keys, schema: schema?.opaque ? undefined : schema };
}
