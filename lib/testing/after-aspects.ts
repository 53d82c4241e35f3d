import { TerraformStack } from 'cdktf';
import { invokeAspects } from 'cdktf/lib/synthesize/synthesizer';
import { type Examination, examine } from '../synth/check-stack';

export function assertStack(received: unknown, caller: string): asserts received is TerraformStack {
  if (TerraformStack.isStack(received)) return;
  throw new TypeError(`${caller} takes a TerraformStack itself, not an App, a construct or synthesized text.`);
}

/** What synth would see: like Testing.synth, this runs the stack's Aspects first. */
export function checkAfterAspects(stack: TerraformStack): Examination {
  invokeAspects(stack);
  return examine(stack);
}
