import { createHash } from 'node:crypto';
import * as path from 'node:path';
import { stringify } from 'yaml';
import { SafeHelmRelease, SafeManifestSet } from 'cdktf-safe-k8s';
import { withVariable } from '../../support/changes';
import { chartFolder, type ChartParts } from '../../support/charts';
import { useCluster } from '../../support/cluster';
import { gadget, gadgetCrd } from '../../support/gadgets';
import { errorsOf, folderWith } from '../../support/stack';
import { configMapWith, webChart } from '../../support/web-chart';

const cluster = useCluster();

/** Bytes that gzip can't shrink, the same at each run. */
const noise = (length: number) => createHash('shake256', { outputLength: length }).digest();
const hook = (event: string, template: string) =>
  template.replace('{{ .Release.Name }}', `{{ .Release.Name }}, annotations: { helm.sh/hook: ${event} }`);
const meta = (fields: object): ChartParts => ({ meta: fields });
const db = { name: 'db', version: '1.0.0' };
const twice = (...dependencies: object[]): ChartParts => ({ meta: { dependencies }, charts: { db: {} } });
const PLAIN = configMapWith('a: b');
const FAULTY = configMapWith('a: 1');

type Row = [title: string, chart: ChartParts, values?: object];

const INSTALLS: Row[] = [
  ['the defaults', webChart()],
  ['an env name twice', webChart(), { env: [{ name: 'LEVEL', value: 'debug' }] }],
  ["the chart's own unknown field", webChart('', { resources: { limts: {} } })],
  ['null as an annotation and a datum', webChart(configMapWith('a: null'), { podAnnotations: { a: null } })],
  ['a key twice', { template: configMapWith('a: b', 'a: c') }],
  ['a hook with the name of another object', { template: `${hook('post-upgrade', PLAIN)}\n---\n${PLAIN}` }],
  ['a faulty hook that install does not run', { template: hook('pre-delete', FAULTY) }],
  ['a faulty test', { template: hook('test', FAULTY) }],
  ['a kubeVersion that holds the server', meta({ kubeVersion: '>=1.25.0-0' })],
  ['a date as the version', meta({ version: '2026.01.05' })],
  ['one subchart under two aliases', twice({ ...db, alias: 'a' }, { ...db, alias: 'b' })],
  ['500 kB of noise', { files: { 'data.bin': noise(500_000) } }],
  ['3 MB that compress', { files: { 'data.txt': 'abc\n'.repeat(750_000) } }],
];

const FAILS: Row[] = [
  ['a bad quantity', webChart(), { persistence: { enabled: true, size: '50GB' } }],
  ['two handlers', webChart(), { livenessProbe: { httpGet: { port: 'http' } } }],
  ['a number as an annotation', webChart(), { podAnnotations: { port: 9090 } }],
  ['null as an env item', webChart(), { env: [null] }],
  ['one object twice', { template: `${PLAIN}\n---\n${PLAIN}` }],
  ['a faulty hook that install runs', { template: hook('pre-install', FAULTY) }],
  ['an object with no kind', { template: 'apiVersion: v1\nmetadata: { name: a }' }],
  ['what is not YAML', { template: configMapWith('a: b: c') }],
  ['a template in crds/', { files: { 'crds/a.yaml': '{{- if .Values.crds }}\nkind: A\n{{- end }}' } }],
  ['a later kubeVersion', meta({ kubeVersion: '>=1.99.0' })],
  ['a kubeVersion that is no range', meta({ kubeVersion: 'latest' })],
  ['an unknown type', meta({ type: 'service' })],
  ['a slash in the name', meta({ name: 'a/b' })],
  ['an underscore in the version', meta({ version: '1.0.0-feature_x' })],
  ['a leading zero in the version', meta({ version: '1.0.0-0123456' })],
  ['keywords as a string', meta({ keywords: 'web' })],
  ['maintainers as strings', meta({ maintainers: ['someone'] })],
  ['one subchart twice', twice(db, db)],
  ['an alias with a dot', twice({ ...db, alias: 'a.b' })],
  ['a merge conflict in Chart.lock', { files: { 'Chart.lock': 'a: b\n<<<<<<< HEAD\ndigest: c\n' } }],
  ['an open class in .helmignore', { files: { '.helmignore': '[a-]\n' } }],
  ['a negation in .helmignore', { files: { '.helmignore': '!keep\n' } }],
  ['900 kB of noise', { files: { 'data.bin': noise(900_000) } }],
  [
    '800 kB of noise in a value',
    { template: configMapWith('a: {{ .Values.a }}') },
    { a: noise(600_000).toString('base64') },
  ],
];

let releases = 0;

describe.each([
  ['installs', INSTALLS, true],
  ['refuses', FAILS, false],
])('synth agrees where Helm %s', (_, rows, isTaken) => {
  test.each(rows.map(([title, parts, values = {}]) => ({ title, parts, values })))(
    '$title',
    async ({ parts, values }) => {
      const [name, chart] = [`r${releases++}`, chartFolder(parts)];
      const file = path.join(folderWith({ 'values.json': JSON.stringify(values) }), 'values.json');
      const { code, output } = await cluster.plane.helm(['install', name, chart, '--values', file]);
      const errors = errorsOf((stack) => new SafeHelmRelease(stack, 'release', { name, chart, values }));
      expect({ helm: code === 0, synth: errors.length === 0, output, errors }).toMatchObject({
        helm: isTaken,
        synth: isTaken,
      });
    },
  );
});

test("a viaHelm set waits for the release that brings its objects' CRD, even where synth has no helm", async () => {
  const chart = chartFolder({ template: stringify(gadgetCrd()) });
  const program = (stack) => {
    new SafeManifestSet(stack, 'gadgets', { sources: [gadget({ size: 1 })], viaHelm: { name: 'gadgets' } });
    new SafeHelmRelease(stack, 'operator', { name: 'operator', chart });
  };
  await withVariable('SAFE_K8S_HELM', 'off', () => cluster.workspace().deploy(program));
  expect(await cluster.get('example.com/v1', 'Gadget', 'a')).toMatchObject({ spec: { size: 1 } });
});
