import { TerraformAsset, TerraformVariable } from 'cdktf';
import { SafeHelmRelease } from 'cdktf-safe-k8s';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { chartFolder, localRelease, release } from '../../support/charts';
import { errorsOf, folderWith, newApp, newStack, resourcesOf } from '../../support/stack';

const PARTS = { defaults: { replicas: 1 }, template: '{{ .Values.replicas }}' };

test.each([
  ['the path of a TerraformAsset', (stack, chart) => new TerraformAsset(stack, 'asset', { path: chart }).path],
  [
    "a path from the stack's folder",
    (stack, chart) => path.relative(path.join(stack.node.root.outdir, 'stacks/test'), chart),
  ],
])('values are checked against a chart given as %s', (_, locate) => {
  const program = (stack) =>
    new SafeHelmRelease(stack, 'a', { name: 'a', chart: locate(stack, chartFolder(PARTS)), values: { replcas: 2 } });
  expect(errorsOf(program)).toEqual(['misspelt-value replcas']);
});

test('what .helmignore lists is neither copied nor hashed, even the output itself', () => {
  const chart = chartFolder({ ...PARTS, files: { '.helmignore': 'out/\n*.md\n' } });
  const copies = ['first', 'second'].map((text) => {
    fs.writeFileSync(path.join(chart, 'notes.md'), text);
    const app = newApp({ outdir: path.join(chart, 'out') });
    const { chartInput } = new SafeHelmRelease(newStack(app), 'a', { name: 'a', chart });
    app.synth();
    return [chartInput, fs.readdirSync(path.join(app.outdir, 'stacks/test', chartInput))];
  });
  expect(copies[1]).toEqual(copies[0]);
  expect(copies[0][1]).toEqual(['.helmignore', 'Chart.yaml', 'templates', 'values.yaml']);
});

test('a document that is a token may hold any value, and stays under sensitiveValues', () => {
  const program = (stack) => {
    const [document, b] = ['document', 'b'].map(
      (id) => new TerraformVariable(stack, id, { type: 'string' }).stringValue,
    );
    localRelease({ schema: { required: ['a'] }, defaults: { b: '' } }, { sensitiveValues: { b } })(stack).values = [
      document,
    ];
  };
  expect(resourcesOf(program).helm_release.release.values).toEqual([
    '${var.document}',
    expect.stringContaining('var.b'),
  ]);
});

test('each missing values file is a finding', () => {
  expect(errorsOf(release({ valuesFiles: ['none.yaml', 'neither.yaml'] }))).toHaveLength(2);
});

test('an annotation is text, whatever its key', () => {
  expect(errorsOf(release({ values: { podAnnotations: { group_by: 'team' } } }))).toEqual([]);
});

describe('a file:// dependency that cannot be read', () => {
  const meta = (name, more = '') => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;
  const shop = {
    'shop/Chart.yaml': meta('shop', 'dependencies: [{name: lib, version: 1.0.0, repository: "file://../lib"}]'),
  };
  const broken = { 'lib/Chart.yaml': meta('lib'), 'lib/.helmignore': '**' };
  const program = (files) => (stack) =>
    new SafeHelmRelease(stack, 'a', { name: 'a', chart: path.join(folderWith(files), 'shop'), dependencyUpdate: true });

  test.each([{}, broken])('is an error (%#)', (files) => {
    expect(errorsOf(program({ ...shop, ...files }))).toEqual(['invalid-chart chart']);
  });

  test('does no harm where charts/ holds it already', () => {
    const app = newApp();
    const { chartInput } = program({ ...shop, ...broken, 'shop/charts/lib/Chart.yaml': meta('lib') })(newStack(app));
    app.synth();
    expect(fs.readdirSync(path.join(app.outdir, 'stacks/test', chartInput))).toEqual(['Chart.yaml', 'charts']);
  });
});

test.each([
  ['3.1.1', []],
  ['3.1.2', ['invalid-chart chart']],
])('an HTTP $ref in the schema, with provider %s', (version, errors) => {
  const program = (stack) => {
    stack.addOverride('terraform.required_providers.helm.version', version);
    localRelease({ schema: { properties: { a: { $ref: 'https://schemas.example/a.json' } } } }, {})(stack);
  };
  expect(errorsOf(program)).toEqual(errors);
});
