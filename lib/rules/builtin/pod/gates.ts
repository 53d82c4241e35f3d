import { NEWEST_MINOR } from '../../../schema/builtin';
import type { Field } from '../../../schema/field';
import { isValidated } from '../../../schema/walk';
import { gateRequired } from '../rules';

/** A feature without which the server refuses a pod. The fields of most features it merely drops. */
interface Gate {
  readonly name: string;
  /** From this minor version on, it is on by default. */
  readonly on: number;
}

const LATER = NEWEST_MINOR + 1;

export const SLEEP_ACTION: Gate = { name: 'PodLifecycleSleepAction', on: 30 };
export const ENV_FILES: Gate = { name: 'EnvFiles', on: LATER };
export const SELINUX_MOUNT: Gate = { name: 'SELinuxMount', on: LATER };

export function isOn({ on }: Gate, { context }: Field): boolean {
  return context.target.kubernetes >= on;
}

/** Reports a field that is set though its gate is off. */
export function needsGate(gate: Gate, field: Field): void {
  if (!field.isSet || isOn(gate, field)) return;
  field.report(
    gateRequired,
    `Kubernetes 1.${field.context.target.kubernetes} refuses this unless its feature gate ${gate.name} is switched on.`,
    'do without it, or acknowledge this if your cluster has the gate on.',
  );
}

/** The field, unless the server drops it before it validates. */
export function kept(field: Field): Field | undefined {
  return isValidated(field) ? field : undefined;
}
