import { Aspects, Fn, TerraformVariable, Testing } from 'cdktf';
import * as path from 'node:path';
import {
  ConfigMapVolume,
  SafeHelmRelease,
  SafeManifest,
  SafeManifestSet,
  SafeSecret,
  SecretVolume,
  terraformExpression,
  UnsafeConfigError,
} from 'cdktf-safe-k8s';
import { render } from 'cdktf-safe-k8s/testing';
import { parseYaml } from '../../../lib/yaml';
import { folderWith, newStack, stackOf } from '../../support/stack';
import { SCALARS } from '../yaml/yaml-samples';

const ECHO_CHART = path.join(__dirname, '../../fixtures/cases/helm/echo-chart');

const configMap = (name: string, data = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace: 'default' },
  data,
});
const variable = (stack, name: string, options = {}) =>
  new TerraformVariable(stack, name, { type: 'string', ...options });
const rendered = (input) => parseYaml(render(stackOf(input)), 'rendered').documents.map(({ value }) => value);

test('objects come as they were written, with real newlines and references by name', () => {
  const text = render(
    stackOf((stack) => {
      const region = variable(stack, 'region').stringValue;
      const size = variable(stack, 'size', { type: 'number' }).numberValue;
      const manifest = configMap('b', { 'run.sh': `echo \${HOME}\necho ${region}\n`, [region]: `n-${size}` });
      new SafeManifest(stack, 'b', { manifest });
      const quota = { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'a' }, spec: { hard: { cpu: 0.5 } } };
      new SafeManifestSet(stack, 'a', {
        sources: [quota],
        namespace: 'shop',
        viaHelm: { name: 'all', objects: 'all' },
      });
    }),
  );
  expect(text).toBe(`# ConfigMap default/b
apiVersion: v1
kind: ConfigMap
metadata:
  name: b
  namespace: default
data:
  run.sh: |
    echo \${HOME}
    echo <var.region>
  <var.region>: n-<var.size>
---
# ResourceQuota shop/a, in Helm release all
apiVersion: v1
kind: ResourceQuota
metadata:
  name: a
  namespace: shop
spec:
  hard:
    cpu: 0.5
`);
});

test('text that looks like something else is quoted, so the YAML means what the object does', () => {
  const object = configMap('a', Object.fromEntries([...SCALARS, ' x\n', 'a\r\nb'].map((text, n) => [`k${n}`, text])));
  expect(rendered(object)).toEqual([object]);
});

test('neither the order of constructs, nor tokens made earlier, nor the place of files changes it', () => {
  const renderWith = (names: string[]) =>
    render(
      stackOf((stack) => {
        const { stringValue } = variable(stack, 'region');
        for (const name of names) new SafeManifest(stack, name, { manifest: configMap(name, { a: stringValue }) });
        const folder = folderWith({ 'web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0', 'v.yaml': 'a: 1' });
        new SafeHelmRelease(stack, 'web', { name: 'web', chart: `${folder}/web`, valuesFiles: [`${folder}/v.yaml`] });
      }),
    );
  expect(renderWith(['a', 'b'])).toBe(renderWith(['b', 'a']));
});

test('paths below the working directory are relative', () => {
  const [object, release] = rendered((stack) => {
    new SafeManifest(stack, 'a', { manifest: configMap('a', { a: Fn.file(path.resolve('a.txt')) }) });
    new SafeHelmRelease(stack, 'b', {
      name: 'b',
      chart: ECHO_CHART,
      postrender: { binaryPath: path.resolve('bin/b') },
    });
  });
  expect(object).toMatchObject({ data: { a: '<file("./a.txt")>' } });
  expect(release).toMatchObject({ chart: '<local chart echo-chart>', postrender: { binaryPath: 'bin/b' } });
});

test('a binary is its size and hash, and a checksum that Terraform takes is a word', () => {
  const [files, user] = rendered((stack) => {
    const contents = { 'a.bin': Buffer.from([0xff, 0, 1]), 'b.txt': variable(stack, 'text').stringValue };
    const volume = new ConfigMapVolume(stack, 'files', { name: 'files', namespace: 'default', files: contents });
    new SafeManifest(stack, 'user', { manifest: configMap('user', { sum: Object.values(volume.podAnnotations)[0] }) });
  });
  expect(files).toMatchObject({ binaryData: { 'a.bin': expect.stringMatching(/^<3 bytes, sha256 [\da-f]{16}>$/) } });
  expect(user).toMatchObject({ data: { sum: '<checksum>' } });
});

test('secrets are masked, by whatever route they go', () => {
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'a', annotations: { 'kubectl.kubernetes.io/last-applied-configuration': '{"a":"hunter2"}' } },
    data: { a: btoa('hunter2') },
    stringData: { b: 'hunter2' },
  };
  const text = render(
    stackOf((stack) => {
      const { stringValue } = variable(stack, 'password', { sensitive: true });
      const data = {
        a: 'hunter2',
        b: Buffer.from('hunter2'),
        c: `hunter2${stringValue}`,
        d: Fn.upper('hunter2'),
        e: stringValue,
      };
      new SafeSecret(stack, 'secret', { name: 'secret', namespace: 'default', data });
      new SecretVolume(stack, 'volume', { name: 'volume', namespace: 'default', files: data });
      new SafeManifestSet(stack, 'typed', { sources: [secret], namespace: 'one' });
      new SafeManifestSet(stack, 'by-helm', {
        sources: [secret],
        namespace: 'two',
        viaHelm: { name: 'a', objects: 'all' },
      });
      new SafeHelmRelease(stack, 'release', {
        name: 'release',
        chart: 'web',
        version: '1.0.0',
        repository: 'https://user:hunter2@charts.example',
        repositoryPassword: 'hunter2',
        values: { extraObjects: [secret] },
        sensitiveValues: { db: { password: 'hunter2', list: ['hunter2'] } },
      });
    }),
  );
  expect(text).not.toMatch(new RegExp(`hunter2|${btoa('hunter2')}`));
  expect(text).toContain('e: <var.password>');
  expect(text).toContain('sensitiveValues:\n  db:\n    password: <secret>');
});

test('a release shows its values files merged under its values', () => {
  const file = path.join(folderWith({ 'values.yaml': 'a: {b: 1, c: 1}' }), 'values.yaml');
  const props = { name: 'web', chart: ECHO_CHART, wait: false, valuesFiles: [file], values: { a: { c: 'x,y' } } };
  expect(rendered((stack) => new SafeHelmRelease(stack, 'web', props))).toEqual([
    {
      name: 'web',
      namespace: 'default',
      chart: '<local chart echo-chart>',
      wait: false,
      values: { a: { b: 1, c: 'x,y' } },
    },
  ]);
});

test('a manifest that is one token, and one that may not exist, say so', () => {
  const text = render(
    stackOf((stack) => new SafeManifest(stack, 'a', { manifest: terraformExpression('local.object'), count: 1 })),
  );
  expect(text).toBe('# Object, with count\n<local.object>\n');
});

test('Aspects run first, and the stack synthesizes the same afterwards', () => {
  const build = () => {
    const stack = newStack();
    const manifest = new SafeManifest(stack, 'a', { manifest: configMap('a') });
    Aspects.of(stack).add({ visit: (node) => node === manifest && manifest.addOverride('manifest.data.by', 'aspect') });
    return stack;
  };
  const stack = build();
  expect(render(stack)).toContain('by: aspect');
  expect(Testing.synth(stack)).toBe(Testing.synth(build()));
});

test('it refuses what synth would, and what is no stack', () => {
  expect(() => render(stackOf({ ...configMap('a'), datas: {} }))).toThrow(UnsafeConfigError);
  expect(() => render(Testing.app())).toThrow('takes a TerraformStack');
});
