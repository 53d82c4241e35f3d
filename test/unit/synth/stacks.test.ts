import { ConfigMapV1 } from '@cdktf/provider-kubernetes/lib/config-map-v1';
import { TerraformVariable, Testing } from 'cdktf';
import { Checks, inspect, SafeManifest, SafeManifestSet } from 'cdktf-safe-k8s';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { configMap, crd, custom, deployment, namespace } from '../../support/objects';
import { newApp, newStack } from '../../support/stack';

/** Stacks by their names, each as its cluster's name and its objects. */
function appWith(stacks) {
  const app = newApp();
  for (const [id, [cluster, ...sources]] of Object.entries<[string, ...object[]]>(stacks)) {
    const stack = newStack(app, id);
    if (cluster) Checks.of(stack).targetCluster(cluster);
    new SafeManifestSet(stack, 'objects', { sources });
  }
  return app;
}

const found = (scope) =>
  inspect(scope).findings.map(({ severity, rule, construct }) => `${severity} ${rule} ${construct.split('/')[0]}`);

const reading = (key, name = 'settings') =>
  deployment('web', { env: [{ name: 'A', valueFrom: { configMapKeyRef: { name, key } } }] });
const widget = (spec) => custom('Widget', 'a', spec, { namespace: 'default' });

describe.each([
  ['one object twice', configMap('a'), configMap('a'), ['error duplicate-object a', 'error duplicate-object b'], []],
  ['a key that a ConfigMap lacks', configMap('settings'), reading('other'), ['error missing-key b'], []],
  ['a near name', configMap('setting'), reading('a'), ['warning missing-object b'], []],
  ['an object that its CRD refuses', crd('Widget'), widget('text'), ['error wrong-type b'], ['warning wrong-type b']],
])('%s, in two stacks', (_, first, second, together, untold) => {
  const on = (a, b) => appWith({ a: [a, first], b: [b, second] });

  test('of one cluster', () => expect(found(on('one', 'one'))).toEqual(together));
  test('of two clusters', () => expect(found(on('one', 'two'))).toEqual([]));
  test('that name no cluster', () => expect(found(on(undefined, undefined))).toEqual(untold));
  test('looked at one by one', () => expect(on('one', 'one').node.children.flatMap(found)).toEqual(together));
});

test('an error that needs no CRD stays one beside a CRD that may be for another cluster', () => {
  const object = custom('Widget', 'Not_A_Name', 'text', { namespace: 'default' });
  expect(found(appWith({ a: [undefined, crd('Widget')], b: [undefined, object] })).sort()).toEqual([
    'error invalid-name b',
    'warning wrong-type b',
  ]);
});

test('variables of one name in two stacks are not taken to be equal', () => {
  const app = newApp();
  Checks.of(app).targetCluster('previews');
  for (const id of ['a', 'b']) {
    const stack = newStack(app, id);
    const name = new TerraformVariable(stack, 'preview', { type: 'string' }).stringValue;
    const sources = [namespace(name), configMap('settings', { a: 'b' }, { namespace: name })];
    new SafeManifestSet(stack, 'objects', { sources });
  }
  expect(found(app)).toEqual([]);
});

test('each synth of a stack sees the App as it then is', () => {
  const app = appWith({ a: ['one', reading('a')], b: ['one', configMap('other')] });
  const [a, b] = app.node.children;
  expect(() => Testing.synth(a)).not.toThrow();
  new SafeManifest(b, 'late', { manifest: configMap('settings', { b: 'c' }) });
  expect(() => Testing.synth(a)).toThrow('missing-key');
  b.node.tryRemoveChild('late');
  expect(() => Testing.synth(a)).not.toThrow();
});

test('a look at one stack links no others', () => {
  const app = appWith({ a: ['one', reading('a')], b: ['one', configMap('setting')], c: ['one', configMap('c')] });
  const [a, b, c] = app.node.children;
  const name = new TerraformVariable(c, 'name', { type: 'string' }).stringValue;
  new SafeManifest(b, 'safe', { manifest: configMap('safe', { name }) });
  new ConfigMapV1(b, 'raw', { metadata: { name } });
  const before = app.node.findAll().length;
  inspect(a);
  inspect(app);
  expect([app.node.findAll().length, b.dependencies]).toEqual([before, []]);
});

test('the order of the stacks changes no finding and no output', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  const inShop = (object) => ({ ...object, metadata: { ...object.metadata, namespace: 'shop' } });
  const stacks = Object.entries({
    base: ['one', namespace('shop'), crd('Widget'), inShop(configMap('setting'))],
    web: ['one', inShop(reading('a')), inShop(widget({}))],
    twin: ['one', { ...inShop(reading('a')), metadata: { name: 'twin', namespace: 'shop' } }],
    untold: [undefined, widget('text')],
    other: ['two', crd('Widget', 'Cluster')],
  });
  const [first, ...others] = [stacks, stacks.toReversed(), [...stacks.slice(2), ...stacks.slice(0, 2)]].map((order) => {
    const app = appWith(Object.fromEntries(order));
    Checks.of(app).acknowledge({ rule: 'invalid-name', reason: 'It matches nothing.' });
    const findings = inspect(app).findings.map((finding) => JSON.stringify({ ...finding, source: undefined }));
    app.synth();
    const read = (...file) => fs.readFileSync(path.join(app.outdir, ...file), 'utf8');
    const outputs = stacks.map(([id]) => read('stacks', id, 'cdk.tf.json'));
    return { findings, outputs, manifest: JSON.parse(read('manifest.json')) };
  });
  warn.mockRestore();
  expect(first.findings.length).toBeGreaterThan(3);
  expect(others).toEqual([first, first]);
});
