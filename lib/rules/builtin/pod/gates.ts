import { SINCE } from '../../../kubernetes/versions';
import { bundledMinor, NAME_YOUR_VERSION, NEWEST_MINOR } from '../../../schema/builtin';
import { type Gate, whenGateIsOn } from '../../../schema/builtin/feature-gates';
import type { Field } from '../../../schema/field';
import { isValidated } from '../../../schema/walk';
import { gateRequired } from '../rules';

/** Reports a field that is set though its feature gate is off, where the server refuses it. Most such fields it merely drops. */
export function needsGate(gate: Gate, field: Field): void {
  const minor = field.context.target.kubernetes;
  if (!field.isSet || minor >= SINCE[gate]) return;
  field.report(
    gateRequired,
    `Kubernetes 1.${bundledMinor(minor)} refuses this unless ${whenGateIsOn(gate)}.`,
    `do without it, ${NAME_YOUR_VERSION}, or acknowledge this if your cluster has that feature gate on.`,
    { severity: minor > NEWEST_MINOR ? 'warning' : 'error' },
  );
}

/** For values of an enum. In a version that lacks them altogether, the schema's walker reports them. */
export function needsGateFor(gate: Gate, field: Field, ...values: string[]): void {
  const { text = '' } = field;
  if (values.includes(text) && field.schema?.enum?.includes(text)) needsGate(gate, field);
}

/** The field, unless the server drops it before it validates. */
export function kept(field: Field): Field | undefined {
  return isValidated(field) ? field : undefined;
}
