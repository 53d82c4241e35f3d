import type { Path } from '../../core/path';
import type { ValueMap } from '../../core/value';
import { builtinType } from '../../schema/builtin';
import { type Gate, GATED_FIELDS } from '../../schema/builtin/feature-gates';
import { SINCE } from '../versions';

type GatedField = readonly [key: string, gate: Gate];

const NONE: readonly GatedField[] = [];

/** The server drops it before it counts a variable's sources, so it refuses it only where it is the one source. */
export function dropsFileKeyRef(source: ValueMap, minor: number): boolean {
  if ((source.fileKeyRef ?? null) === null || minor >= SINCE.EnvFiles) return false;
  const isDeclared = builtinType('core.v1.EnvVarSource', minor).properties?.fileKeyRef !== undefined;
  return isDeclared && Object.values(source).filter((value) => value !== null).length > 1;
}

/** The fields of a built-in struct at `path` that this version drops unless a feature gate is switched on. */
export function gatedOffFields(struct: ValueMap, typeName: string, path: Path, minor: number): readonly GatedField[] {
  const gates = GATED_FIELDS[typeName];
  let fields = NONE;
  for (const key in gates) {
    const gate = gates[key] as Gate;
    if ((struct[key] ?? null) === null || minor >= SINCE[gate]) continue;
    if (builtinType(typeName, minor).properties?.[key] !== undefined) fields = [...fields, [key, gate]];
  }
  if (typeName === 'core.v1.EnvVarSource' && dropsFileKeyRef(struct, minor)) return [['fileKeyRef', 'EnvFiles']];
  // The one gate that goes by the value. Earlier versions refuse what these drop.
  if (typeName !== 'core.v1.Container' || (struct.restartPolicy ?? null) === null) return fields;
  if (minor < SINCE.containerRestartPolicyDropped || minor >= SINCE.ContainerRestartRules) return fields;
  const isSidecar = struct.restartPolicy === 'Always' && path.at(-2) === 'initContainers';
  return isSidecar ? fields : [...fields, ['restartPolicy', 'ContainerRestartRules']];
}
