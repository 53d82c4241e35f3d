import { Aspects, Testing } from 'cdktf';
import { SafeManifest } from 'cdktf-safe-k8s';
import { matchers } from 'cdktf-safe-k8s/testing';
import { stackOf } from '../../support/stack';

expect.extend(matchers);

const object = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', namespace: 'default' } };
const safe = stackOf(object);
const faulty = stackOf({ ...object, datas: {} });
const warned = stackOf({ yaml: 'apiVersion: v1\nkind: Pod\nkind: ConfigMap\nmetadata: {name: a}' });

test('toBeSafe allows warnings, and fails with the report', () => {
  expect(safe).toBeSafe();
  expect(warned).toBeSafe();
  expect(() => expect(faulty).toBeSafe()).toThrow(/no error.*datas {2}\[unknown-field\].*Fix: did you mean data\?/s);
  expect(() => expect(safe).not.toBeSafe()).toThrow(/an error.*No findings/s);
});

test('toHaveFinding takes a rule, a rule and a path, or a pattern', () => {
  expect(faulty).toHaveFinding('unknown-field');
  expect(faulty).toHaveFinding('unknown-field', 'datas');
  expect(faulty).toHaveFinding({ severity: 'error', fix: /data\?/g, construct: expect.stringContaining('objects') });
  expect(warned).toHaveFinding({ rule: 'duplicate-key', severity: 'warning' });
  expect(faulty).not.toHaveFinding('unknown-field', 'data');
  expect(faulty).not.toHaveFinding({ rule: 'unknown-field', severity: 'warning' });
  expect(safe).not.toHaveFinding({});
});

test('toHaveFinding fails with what was wanted and what there is', () => {
  expect(() => expect(faulty).toHaveFinding('wrong-type', 'data')).toThrow(
    /a finding with rule "wrong-type", path "data".*\[unknown-field\]/s,
  );
  expect(() => expect(faulty).not.toHaveFinding({ path: /^data/ })).toThrow(
    /no finding with path \/\^data\/.*\[unknown-field\]/s,
  );
});

test('they see what an Aspect does', () => {
  const stack = stackOf((scope) => new SafeManifest(scope, 'a', { manifest: object }));
  Aspects.of(stack).add({ visit: (node) => node instanceof SafeManifest && node.addOverride('manifest.datas', 1) });
  expect(stack).toHaveFinding('unknown-field', 'datas');
});

test('they take nothing but a stack, even under not', () => {
  expect(() => expect(Testing.synth(safe)).not.toBeSafe()).toThrow('takes a TerraformStack');
  expect(() => expect(undefined).not.toHaveFinding('unknown-field')).toThrow('takes a TerraformStack');
});
