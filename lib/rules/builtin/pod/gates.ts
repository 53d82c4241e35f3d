import { NEWEST_MINOR } from '../../../schema/builtin';
import type { Field } from '../../../schema/field';
import { isValidated } from '../../../schema/walk';
import { featureGate } from './rules';

/** A feature without which the server refuses a pod, where it merely drops the fields of most. */
interface Gate {
  readonly name: string;
  /** From this minor version on, hosted clusters may have it on. */
  readonly beta?: number;
  /** From this one on, it is on by default. */
  readonly on: number;
}

const LATER = NEWEST_MINOR + 1;

export const IMAGE_VOLUME: Gate = { name: 'ImageVolume', beta: 33, on: LATER };
export const ENV_FILES: Gate = { name: 'EnvFiles', on: LATER };
export const RESTART_RULES: Gate = { name: 'ContainerRestartRules', on: LATER };
export const SELINUX_MOUNT: Gate = { name: 'SELinuxMount', beta: 33, on: LATER };

export function isOn({ on }: Gate, { context }: Field): boolean {
  return context.minor >= on;
}

/** Reports a field that is set though its gate is off. */
export function needsGate(gate: Gate, field: Field): void {
  const { minor } = field.context;
  if (!field.isSet || isOn(gate, field)) return;
  field.report(
    featureGate,
    `Kubernetes 1.${minor} refuses this unless its feature gate ${gate.name} is on, and by default it is off.`,
    'do without it, or acknowledge this rule if your cluster has the gate on.',
    { severity: minor >= (gate.beta ?? gate.on) ? 'warning' : 'error' },
  );
}

/** The field, unless the server drops it before it validates. */
export function kept(field: Field): Field | undefined {
  return isValidated(field) ? field : undefined;
}
