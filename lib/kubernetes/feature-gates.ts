import type { Path } from '../core/path';
import { own, type Value } from '../core/value';
import { storageOf } from './storage';

/** Whether this version drops a field of a built-in type unless a feature gate is switched on. `path` is the struct's. */
export function isGatedOff(typeName: string, path: Path, key: string, value: Value, minor: number): boolean {
  // The one gate that goes by the value. Earlier versions refuse what this one drops.
  if (key === 'restartPolicy' && typeName === 'core.v1.Container') {
    return minor === 34 && !(value === 'Always' && path.at(-2) === 'initContainers');
  }
  const { gated } = storageOf(typeName);
  return gated !== undefined && own(gated, key)?.includes(minor) === true;
}
