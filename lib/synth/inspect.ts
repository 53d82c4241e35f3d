import type { TerraformStack } from 'cdktf';
import type { Finding, Unchecked } from '../core/finding';
import { checkFailed } from '../rules/constructs/rules';
import { examine } from './check-stack';

/** What {@link inspect} returns. */
export interface Inspection {
  readonly findings: Finding[];
  readonly unchecked: Unchecked[];
}

/**
 * What synth would find in a stack as it stands, and what it can't check. It reports and never throws.
 * It changes nothing, so it does not run Aspects.
 */
export function inspect(stack: TerraformStack): Inspection {
  try {
    const { findings, unchecked } = examine(stack);
    return { findings, unchecked };
  } catch (error) {
    const { id: rule, severity } = checkFailed;
    const message = `Checking this stack threw ${String(error)}`;
    const fix = 'synthesize the stack to see where.';
    return { findings: [{ rule, severity, construct: stack.node.path, path: '', message, fix }], unchecked: [] };
  }
}
