import { App, TerraformStack } from 'cdktf';
import { assertArgument } from '../core/arguments';
import type { AcknowledgedFinding, Finding, Unchecked } from '../core/finding';
import { checkFailed } from '../rules/props/rules';
import { CheckedApp } from './check-app';

/** What {@link inspect} returns. */
export interface Inspection {
  /** The errors and warnings that no acknowledgement accepts. */
  readonly findings: Finding[];
  /** The findings that an acknowledgement accepts, each with its reason. */
  readonly acknowledged: AcknowledgedFinding[];
  /** What synth can't know, such as a token's value. */
  readonly unchecked: Unchecked[];
}

function inspectStack(stack: TerraformStack, app: CheckedApp): Inspection {
  try {
    return app.resultOf(stack);
  } catch (error) {
    const { id: rule, severity } = checkFailed;
    const message = `Checking this stack threw ${String(error)}`;
    const fix = 'synthesize the stack to see where.';
    const finding = { rule, severity, construct: stack.node.path, path: '', message, fix };
    return { findings: [finding], acknowledged: [], unchecked: [] };
  }
}

/**
 * What synth would find in a stack, or in every stack of an App, and what it can't check. A fault in a stack is a
 * finding, never an exception. It changes nothing, so it does not run Aspects.
 */
export function inspect(scope: App | TerraformStack): Inspection {
  assertArgument(App.isApp(scope) || TerraformStack.isStack(scope), 'inspect takes an App or a TerraformStack', scope);
  const app = new CheckedApp(scope.node.root, { only: App.isApp(scope) ? undefined : scope });
  try {
    // This lists the stacks that may share a cluster.
    if (App.isApp(scope)) app.neededStacks();
  } catch {
    // It becomes a finding of the stack that throws.
  }
  const all = (App.isApp(scope) ? app.stacksIn(scope) : [scope]).map((stack) => inspectStack(stack, app));
  return {
    findings: all.flatMap(({ findings }) => findings),
    acknowledged: all.flatMap(({ acknowledged }) => acknowledged),
    unchecked: all.flatMap(({ unchecked }) => unchecked),
  };
}
