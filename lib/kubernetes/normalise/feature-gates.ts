import type { Path } from '../../core/path';
import type { ValueMap } from '../../core/value';
import { storageOf } from './storage';

const NONE: readonly string[] = [];

/** The fields of a built-in struct at `path` that this version drops unless a feature gate is switched on. */
export function gatedOffFields(struct: ValueMap, typeName: string, path: Path, minor: number): readonly string[] {
  const { gated } = storageOf(typeName);
  let fields = NONE;
  for (const key in gated) {
    if ((struct[key] ?? null) !== null && gated[key]?.includes(minor)) fields = [...fields, key];
  }
  // The one gate that goes by the value. Earlier versions refuse what this one drops.
  if (minor !== 34 || typeName !== 'core.v1.Container' || (struct.restartPolicy ?? null) === null) return fields;
  const isSidecar = struct.restartPolicy === 'Always' && path.at(-2) === 'initContainers';
  return isSidecar ? fields : [...fields, 'restartPolicy'];
}
