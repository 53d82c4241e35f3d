import type { TerraformStack } from 'cdktf';
import type { AcknowledgedFinding, Finding, Unchecked } from '../core/finding';
import { checkFailed } from '../rules/props/rules';
import { checkStack } from './check-stack';

/** What {@link inspect} returns. */
export interface Inspection {
  readonly findings: Finding[];
  /** The findings that an acknowledgement accepts, each with its reason. */
  readonly acknowledged: AcknowledgedFinding[];
  readonly unchecked: Unchecked[];
}

/**
 * What synth would find in a stack as it stands, and what it can't check. It reports and never throws.
 * It changes nothing, so it does not run Aspects.
 */
export function inspect(stack: TerraformStack): Inspection {
  try {
    const { findings, acknowledged, unchecked } = checkStack(stack);
    return { findings, acknowledged, unchecked };
  } catch (error) {
    const { id: rule, severity } = checkFailed;
    const message = `Checking this stack threw ${String(error)}`;
    const fix = 'synthesize the stack to see where.';
    return {
      findings: [{ rule, severity, construct: stack.node.path, path: '', message, fix }],
      acknowledged: [],
      unchecked: [],
    };
  }
}
