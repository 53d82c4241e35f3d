import { type TerraformStack, Testing } from 'cdktf';
import { SafeManifest } from 'cdktf-safe-k8s';
import fc from 'fast-check';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { configMap } from '../../support/objects';
import { newApp, newStack } from '../../support/stack';

function stackWith(extra: unknown) {
  const app = newApp();
  const stack = newStack(app);
  new SafeManifest(stack, 'a', { manifest: configMap('a', { a: 'b' }) });
  // After cdktf's passes, which would drop or refuse much of this.
  const toTerraform = stack.toTerraform;
  stack.toTerraform = () => ({ ...toTerraform.call(stack), extra });
  return { app, stack, file: path.join(app.outdir, 'stacks/test/cdk.tf.json') };
}

/** The library leaves the printing to a synthesizer of another class. */
function leavePrintingToCdktf(stack: TerraformStack) {
  const { synthesizer } = stack;
  stack.synthesizer = { synthesize: (session) => synthesizer.synthesize(session) };
}

test('cdk.tf.json has the bytes that cdktf would write', () => {
  const key = fc.oneof(fc.string({ unit: 'binary' }), fc.nat(20).map(String), fc.constantFrom('toJSON', '__proto__'));
  const odd = fc.constantFrom(undefined, () => 1, Symbol('a'), '\ud800', 'é'.repeat(20_000), {
    toJSON: () => undefined,
  });
  const values = [fc.string({ unit: 'binary' }), fc.double(), fc.boolean(), fc.constant(null), fc.date(), odd];
  const content = fc.array(fc.anything({ key, values, withSparseArray: true, withNullPrototype: true }), {
    minLength: 30,
  });
  const property = fc.property(content, (extra) => {
    const [ours, theirs] = [stackWith(extra), stackWith(extra)];
    leavePrintingToCdktf(theirs.stack);
    for (const { app } of [ours, theirs]) app.synth();
    expect(fs.readFileSync(ours.file, 'utf8')).toBe(fs.readFileSync(theirs.file, 'utf8'));
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('a validation gets the real output, and so does a caller after synth', () => {
  const { app, stack } = stackWith(1);
  const validate = jest.fn(() => (stack.toTerraform().extra === 1 ? [] : ['no output']));
  stack.node.addValidation({ validate });
  app.synth();
  expect(validate).toHaveBeenCalled();
  expect(fs.readFileSync(path.join(Testing.fullSynth(stack), 'stacks/test/cdk.tf.json'), 'utf8')).toContain(
    '"extra": 1',
  );
});

test('a synth that fails as it prints leaves nothing that Terraform would take for an empty stack', () => {
  const { app, file } = stackWith(1n);
  expect(() => app.synth()).toThrow('BigInt');
  expect(() => JSON.parse(fs.readFileSync(file, 'utf8'))).toThrow();
});
