import { Aspects, type TerraformStack } from 'cdktf';
import { invokeAspects } from './elements';

/**
 * Runs the Aspects of these stacks now, and hides them from cdktf, which would run them again as it writes each stack.
 * What it returns shows them again.
 */
export function runAspectsEarly(stacks: readonly TerraformStack[]): () => void {
  for (const stack of stacks) invokeAspects(stack);
  const hidden = stacks
    .flatMap((stack) => stack.node.findAll())
    .map((construct) => Aspects.of(construct))
    .filter(({ all }) => all.length > 0);
  for (const aspects of hidden) Object.defineProperty(aspects, 'all', { value: [], configurable: true });
  return () => hidden.forEach((aspects) => Reflect.deleteProperty(aspects, 'all'));
}
