/** Each public function, with the arguments that a program gets past tsx. */
import { Testing } from 'cdktf';
import { Checks, ConfigMapVolume, escapeTpl, inspect, SafeManifestSet, terraformExpression } from 'cdktf-safe-k8s';
import { matchers, render } from 'cdktf-safe-k8s/testing';
import { configMap } from '../../support/objects';
import { errorsOf, newStack } from '../../support/stack';

expect.extend(matchers);

const stack = newStack();
const checks = Checks.of(stack);
const set = new SafeManifestSet(stack, 'set', { sources: [configMap('a')] });
const volume = new ConfigMapVolume(stack, 'files', { name: 'files', namespace: 'default', files: { a: '' } });
const [rule, reason, check] = ['unknown-field', 'for the test', () => undefined];

test.each([
  [() => inspect(), 'inspect takes an App or a TerraformStack, and was given nothing.'],
  [() => inspect(set), 'inspect takes an App or a TerraformStack'],
  [() => inspect(Testing.synth(stack)), 'was given a string'],
  [() => inspect([stack]), 'was given a list'],
  [() => render(stack.node.root), 'render takes a TerraformStack'],
  [() => Checks.of(), 'Checks.of takes an App'],
  [() => Checks.of(set.resources), 'Checks.of takes an App'],
  [() => checks.addCrds('crds.yaml'), 'addCrds takes { path }'],
  [() => checks.addCrds({ file: 'crds.yaml' }), 'addCrds takes { path }'],
  [() => checks.acknowledge(rule, reason), 'acknowledge takes { rule, path, reason }'],
  [() => checks.acknowledge({ rule, reason, paths: ['spec'] }), 'did you mean path?'],
  [() => checks.acknowledge({ rule: [rule], reason }), 'takes a string as rule'],
  [() => checks.addRule(check), 'A rule needs an id'],
  [() => checks.addRule({ id: 'a', check: true }), 'as a function'],
  [() => checks.addRule({ id: 'a', check, severity: 'warn' }), "must be 'error' or 'warning'"],
  [() => checks.audit(true), 'audit takes { failOnError }'],
  [() => checks.audit({ failOnErrors: true }), 'did you mean failOnError?'],
  [() => checks.audit({ failOnError: 'false' }), 'takes a boolean as failOnError'],
  [() => set.find({ kind: 'ConfigMap', name: 'a' }), 'find takes a kind, a name'],
  [() => set.find('ConfigMap'), 'find takes a kind, a name'],
  [() => set.find('ConfigMap', 'a', { namespace: 'default' }), 'find takes a kind, a name'],
  [() => volume.mount(), 'mount takes a path'],
  [() => volume.mount('/a', 'a'), 'mount takes { file }'],
  [() => volume.mount('/a', { subPath: 'a' }), 'mount has no option subPath'],
  [() => terraformExpression(), 'terraformExpression takes'],
  [() => terraformExpression(1), 'terraformExpression takes'],
  [() => escapeTpl({ a: '{{ b }}' }), 'escapeTpl takes a string'],
  [() => expect(stack).not.toHaveFinding(), 'toHaveFinding takes'],
  [() => expect(stack).toHaveFinding(/unknown/), 'toHaveFinding takes'],
  [() => expect(stack).not.toHaveFinding({ rules: rule }), 'did you mean rule?'],
  [() => expect(stack).not.toHaveFinding({ severity: 'warn' }), "'error' or 'warning'"],
  [() => expect(stack).not.toHaveFinding({ rule }, 'spec'), 'toHaveFinding takes'],
])('%s throws', (call, message) => {
  expect(call).toThrow(message);
});

test.each([
  ['reports a string', (_, { report }) => report('No tag.')],
  ['reports no fix', (_, { report }) => report({ path: '', message: 'No tag.' })],
  ['is async', async () => JSON.parse('{')],
])('a rule that %s is an error', (_, check) => {
  const program = (scope) =>
    Checks.of(new SafeManifestSet(scope, 'set', { sources: [configMap('a')] })).addRule({ id: 'a', check });
  expect(errorsOf(program)).toEqual(['rule-failed ']);
});

test('fromExisting refuses files, which it would not deliver', () => {
  const program = (scope) => ConfigMapVolume.fromExisting(scope, 'a', { name: 'a', files: { a: '' } });
  expect(errorsOf(program)).toEqual(['invalid-prop files']);
});
