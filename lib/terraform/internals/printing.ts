import type { ISynthesisSession, TerraformStack } from 'cdktf';
import { StackSynthesizer } from 'cdktf/lib/synthesize/synthesizer';
import * as path from 'node:path';
import { writeJsonFile } from '../encode/json-file';
import { frameworkOf } from './framework';
import { intercept } from './intercept';

/** What cdktf writes first. Terraform refuses it, where it would take `{}` as a wish to destroy everything. */
const UNFINISHED = 'Synth did not finish this file.';

/** Has a stack's synthesizer do all but print its JSON, until what this returns is called. */
export function takeOverPrinting(stack: TerraformStack): () => void {
  const { synthesizer } = stack;
  const { synthesize, constructor } = synthesizer;
  // cdktn has a printer of its own, and so may a user's synthesizer.
  if (constructor !== StackSynthesizer || !frameworkOf(stack.constructor)?.startsWith('cdktf ')) return () => undefined;
  let output: unknown;
  // Only the synthesizer gets this one. A validation that asks the stack for its output must get that.
  const standIn = Object.create(stack, {
    runAllValidations: { value: () => stack.runAllValidations() },
    toTerraform: { value: () => ((output = stack.toTerraform()), UNFINISHED) },
  });
  return intercept(synthesizer, {
    stack: standIn,
    synthesize(session: ISynthesisSession) {
      synthesize.call(synthesizer, session);
      if (output === undefined) return;
      writeJsonFile(path.join(session.outdir, session.manifest.forStack(stack).synthesizedStackPath), output);
      output = undefined;
    },
  });
}
