import { DataResource, TerraformAsset, TerraformVariable, Token } from 'cdktf';
import { escapeTpl, SafeHelmRelease, SafeManifest } from 'cdktf-safe-k8s';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { succeeded } from '../../../scripts/cluster/run';
import { casePath, ECHO_CHART, echoed, readCase } from '../../support/cases';
import { useCluster } from '../../support/cluster';
import { configMap } from '../../support/objects';
import { errorsOf, folderWith } from '../../support/stack';

const cluster = useCluster();
const echo = (stack, name, props = {}) => new SafeHelmRelease(stack, name, { name, chart: ECHO_CHART, ...props });
const valuesOf = (name) => readCase(`reported/helm-${name}.yaml`)[0].values;

describe('the reported cases', () => {
  const REFUSED = {
    'key-typo': ['misspelt-value limts'],
    'structure-as-string': ['list-as-string keepLabels', 'map-as-string limits'],
  };
  const applied = fs
    .readdirSync(casePath('reported'))
    .flatMap((file) => /^helm-(.*)\.yaml$/.exec(file)?.[1] ?? [])
    .filter((name) => !(name in REFUSED));

  beforeAll(() =>
    cluster.workspace().deploy((stack) => applied.forEach((name) => echo(stack, name, { values: valuesOf(name) }))),
  );

  test.each(Object.entries(REFUSED))('%s is refused at synth', (name, errors) => {
    expect(errorsOf((stack) => echo(stack, name, { values: valuesOf(name) }))).toEqual(errors);
  });

  test.each(applied)('%s reads back as written', async (name) => {
    const { stdout } = succeeded(await cluster.plane.helm(['get', 'values', name, '--output', 'json']));
    expect(JSON.parse(stdout)).toEqual(valuesOf(name));
  });

  test('a null deletes the default', async () => {
    expect((await echoed(cluster, 'null-deletes-default')).json.limits).toEqual({ memory: '64Mi' });
  });
});

test.each([{ hcl: false }, { hcl: true }])('large integers print as integers, with %j', async (options) => {
  const name = `integers-${options.hcl}`;
  const workspace = cluster.workspace(options);
  workspace.variables = { large: 50_000_000, small: 1.5, hidden: 7_000_000 };
  await workspace.deploy((stack) => {
    const variable = (id, sensitive = false) => new TerraformVariable(stack, id, { type: 'number', sensitive });
    const late = new DataResource(stack, 'late');
    late.addOverride('input', 12_345_678);
    const probe = {
      literal: valuesOf('large-integer').maxBytes,
      'dotted.key,[0]': -1_000_000,
      exact: 9007199254740993n,
      nested: [['a', 2_000_000], { b: 3_000_000, c: 'kept' }],
      large: variable('large').numberValue,
      small: variable('small').numberValue,
      late: Token.asNumber(late.interpolationForAttribute('output')),
    };
    echo(stack, name, { values: { probe }, sensitiveValues: { probe: { hidden: variable('hidden', true).value } } });
  });
  expect((await echoed(cluster, name)).probe).toEqual({
    literal: 'int64 52428800',
    'dotted.key,[0]': 'int64 -1000000',
    exact: 'int64 9007199254740993',
    nested: '[]interface {} [[a 2000000] map[b:3000000 c:kept]]',
    large: 'int64 50000000',
    small: 'float64 1.5',
    late: 'int64 12345678',
    hidden: 'int64 7000000',
  });
});

test('layers merge in order, escapeTpl survives tpl, and removing the last value removes it', async () => {
  const folder = folderWith({
    'a.yaml': 'd: {scalar: a, map: {a: null, c: 3}}',
    'b.yaml': 'd: {scalar: on, list: []}',
  });
  const valuesFiles = ['a.yaml', 'b.yaml'].map((file) => path.join(folder, file));
  const text = '{{ $labels.job }} {{- "}}" }} {{{ ${x}';
  const workspace = cluster.workspace();
  const values = { d: { map: { c: 4_000_000 } }, tpl: { kept: escapeTpl(text), rendered: '{{ .Release.Name }}' } };
  await workspace.deploy((stack) => echo(stack, 'layers', { valuesFiles, values }));
  const { json, tpl } = await echoed(cluster, 'layers');
  expect(json.d).toEqual({ scalar: true, map: { b: 2, c: 4_000_000 }, list: [] });
  expect(tpl).toEqual({ kept: text, rendered: 'layers' });

  await workspace.deploy((stack) => echo(stack, 'layers'));
  expect((await echoed(cluster, 'layers')).json.d).toEqual({ scalar: 'keep', map: { a: 1, b: 2 }, list: [1, 2] });
});

test("an edit to a local chart's template is applied, and a release can be depended on", async () => {
  const chart = folderWith({ 'Chart.yaml': 'apiVersion: v2\nname: local\nversion: 1.0.0\n' });
  fs.mkdirSync(path.join(chart, 'templates'));
  const workspace = cluster.workspace();
  for (const text of ['first', 'second']) {
    const objects = [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'made' } }, configMap('local', { text })];
    fs.writeFileSync(
      path.join(chart, 'templates/all.yaml'),
      objects.map((each) => JSON.stringify(each)).join('\n---\n'),
    );
    await workspace.deploy((stack) => {
      const release = new SafeHelmRelease(stack, 'local', { name: 'local', chart: path.relative('.', chart) });
      const manifest = configMap('after', { a: 'b' }, { namespace: 'made' });
      new SafeManifest(stack, 'after', { manifest, dependsOn: [release] });
    });
    expect((await cluster.get('v1', 'ConfigMap', 'local')).data).toEqual({ text });
  }
});

test('a local chart finds a dependency beside it, and a TerraformAsset works as a chart', async () => {
  const meta = (name, more = '') => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;
  const folder = folderWith({
    'apps/shop/Chart.yaml': meta('shop', 'dependencies: [{name: lib, version: 1.0.0, repository: "file://../../lib"}]'),
    'lib/Chart.yaml': meta('lib'),
    'lib/templates/all.yaml': JSON.stringify(configMap('from-lib')),
  });
  await cluster.workspace().deploy((stack) => {
    echo(stack, 'shop', { chart: path.join(folder, 'apps/shop'), dependencyUpdate: true });
    echo(stack, 'asset', {
      chart: new TerraformAsset(stack, 'copy', { path: ECHO_CHART }).path,
      values: { d: { a: 1 } },
    });
  });
  expect(await cluster.get('v1', 'ConfigMap', 'from-lib')).toBeDefined();
  expect((await echoed(cluster, 'asset')).json.d.a).toBe(1);
});

test('upgradeInstall follows the version of a local chart, lint waits for computed values, and a relative post-renderer runs', async () => {
  const project = folderWith({
    'chart/values.schema.json': JSON.stringify({ required: ['literal', 'computed'] }),
    'chart/templates/all.yaml': JSON.stringify(configMap('rising', { text: 'raw {{ .Chart.Version }}' })),
    'bin/edit.sh': '#!/bin/sh\nexec sed s/raw/edited/\n',
  });
  fs.chmodSync(path.join(project, 'bin/edit.sh'), 0o755);
  const workspace = cluster.workspace();
  for (const version of ['1.0.0', '1.1.0']) {
    fs.writeFileSync(path.join(project, 'chart/Chart.yaml'), `apiVersion: v2\nname: rising\nversion: ${version}\n`);
    await workspace.deploy((stack) =>
      echo(stack, 'rising', {
        chart: path.join(project, 'chart'),
        upgradeInstall: true,
        lint: true,
        postrender: { binaryPath: path.relative('.', path.join(project, 'bin/edit.sh')) },
        values: { literal: 1, computed: new DataResource(stack, 'late', { triggersReplace: { version } }).id },
      }),
    );
    expect((await cluster.get('v1', 'ConfigMap', 'rising')).data).toEqual({ text: `edited ${version}` });
  }
});
