import type { TerraformStack } from 'cdktf';
import type { Finding, Unchecked } from '../core/finding';
import { examine } from './examine';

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
  const { findings, unchecked } = examine(stack);
  return { findings, unchecked };
}
