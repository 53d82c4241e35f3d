import { TerraformVariable } from 'cdktf';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parse } from 'yaml';
import { escapeTpl, inspect } from 'cdktf-safe-k8s';
import { chartFolder, type ChartParts, localRelease, release, summaryOf } from '../../../support/charts';
import { errorsOf, findingsOf, folderWith, stackOf } from '../../../support/stack';

const CASES = path.join(__dirname, '../../../fixtures/cases');
const valuesOf = (file: string) => parse(fs.readFileSync(path.join(CASES, file), 'utf8')).values;
const echo = (values: object) => release({ repository: undefined, chart: path.join(CASES, 'helm/echo-chart'), values });
const found = (chart: ChartParts, values: object) => summaryOf(localRelease(chart, { values }));
const uncheckedIn = (input) => inspect(stackOf(input)).unchecked.map((entry) => entry.path);

describe('the reported cases', () => {
  const refused = {
    'helm-key-typo.yaml': ['misspelt-value limts'],
    'helm-structure-as-string.yaml': ['list-as-string keepLabels', 'map-as-string limits'],
  };

  test.each(fs.readdirSync(path.join(CASES, 'reported')).filter((file) => file.startsWith('helm-')))('%s', (file) => {
    expect(errorsOf(echo(valuesOf(`reported/${file}`)))).toEqual(refused[file] ?? []);
  });

  test('a fix says what to write', () => {
    const values = { ...valuesOf('reported/helm-structure-as-string.yaml'), d: { scalr: 1 } };
    expect(findingsOf(echo(values)).map(({ fix }) => fix)).toEqual([
      "write ['variety', 'row'].",
      "write { cpu: '200m' }.",
      'did you mean scalar?',
    ]);
  });
});

describe('with no copy of the chart', () => {
  test('the values are listed as unchecked', () => {
    expect(uncheckedIn(release({ values: { a: 1 } }))).toEqual(['']);
  });

  test('a list of labels in a string is an error', () => {
    expect(findingsOf(release({ values: valuesOf('founding/3-helm-list-as-string.yaml') }))).toMatchObject([
      {
        severity: 'error',
        path: 'server.remoteWrite[0].write_relabel_configs[0].source_labels',
        fix: "write ['__name__'].",
      },
    ]);
  });

  test.each([
    ['group_by', 'alertname', 'error list-as-string'],
    ['sourceLabels', '["job"]', 'error list-as-string'],
    ['equal', '[job]', 'error list-as-string'],
    ['keep', '[variety, row]', 'warning list-as-string'],
    ['keep', "['a']", 'warning list-as-string'],
    ['hosts', '- a.example\n- b.example\n', 'warning list-as-string'],
    ['limits', 'cpu: 200m\n', 'warning map-as-string'],
    ['limits', '{cpu: 200m, memory: 1Gi}', 'warning map-as-string'],
  ])('%s: %j', (key, text, finding) => {
    expect(summaryOf(release({ values: { [key]: text } }))).toEqual([`${finding} ${key}`]);
  });

  test.each([
    ...['[a-z]', '[a-z_]', '[A-Za-z0-9_,]', '[a-z]+_[0-9]', '[^,]', '[::1]', '[fe80::1]', '[5m]', '[FIRING]', '[]'].map(
      (text) => ['x', text],
    ),
    ...['{job="a", env="b"}', '{{ .Values.list }}', '{"a": 1}', '["a", "b"]', '{}', '{a,b}', '{.status}'].map(
      (text) => ['x', text],
    ),
    ['x', 'note: this is a sentence'],
    ['x', '[section]\nkey = value\n'],
    ['regex', '[ab_]'],
    ['app.yaml', 'port: 80\n'],
    ['group_by', '{{ toJson .Values.labels }}'],
    ['relabel_configs', '- action: drop\n  regex: x\n'],
  ])('nothing for %s: %j', (key, text) => {
    expect(summaryOf(release({ values: { [key]: text } }))).toEqual([]);
  });
});

describe('keys', () => {
  const chart: ChartParts = {
    defaults: {
      image: { pullPolicy: 'Always' },
      web: { hosts: [] },
      podLabels: { tier: 'a' },
      ports: { grpc: 1, http: 2, zipkin: 3 },
      config: { timeout: 1, node1: 1 },
    },
    template: `
      {{- define "web" }}{{ range .web.hosts }}host: {{ .name }}{{ end }}{{ $.top.Values.undocumented }}{{ end }}
      {{ with.Values.image }}{{ .pullPolicy }}{{ end }}
      {{ include "web" (dict "web" .Values.web "top" $) }}
      {{ $extra := index .Values "extra-args" }}{{ dig "log" "level" "info" $extra }}
      {{ toYaml .Values.podLabels }}{{ .Values.config | toJson }}{{ toYaml .Values.resources }}
      {{ range $name, $port := .Values.ports }}{{ $name }}: {{ $port }}{{ end }}`,
  };

  test.each([
    [{ imge: {} }, 'imge'],
    [{ image: { pullpolicy: 'Never' } }, 'image.pullpolicy'],
    [{ image: { pull_policy: 'Never' } }, 'image.pull_policy'],
    [{ web: { host: [] } }, 'web.host'],
    [{ web: { hosts: [{ nmae: 'a' }] } }, 'web.hosts[0].nmae'],
    [{ undocumnted: 1 }, 'undocumnted'],
    [{ 'extra-args': { log: { levl: 'debug' } } }, 'extra-args.log.levl'],
    [{ config: { timout: 2 } }, 'config.timout'],
    [{ ports: { zpkin: 4 } }, 'ports.zpkin'],
    [{ resources: { limits: { memry: '1Gi' } } }, 'resources.limits.memry'],
  ])('%j is a typo', (values, at) => {
    expect(found(chart, values)).toEqual([`error misspelt-value ${at}`]);
  });

  test.each([
    { undocumented: 1, global: { any: 1 }, 'x-anchors': {} },
    { podLabels: { tir: 'b', Tier: 'c' } },
    { ports: { https: 1, admin: 2 } },
    { config: { node2: 1, timeouts: {}, other: 1 } },
    { config: { timeout: 1, timout: 2 } },
    { resources: { limits: { 'example.com/gpu': 1 } } },
    { images: 'mine', config: { note: '{{ .Values.images }}' } },
  ])('%j is free', (values) => {
    expect(found(chart, values)).toEqual([]);
  });

  test('a short name among names of the user’s own is only suspicious', () => {
    expect(found({ defaults: { hpa: 1 } }, { vpa: 1 })).toEqual(['warning unknown-value vpa']);
    expect(found(chart, { ports: { rpc: 1 } })).toEqual(['warning misspelt-value ports.rpc']);
  });

  test('a path in a key is a warning that says to nest it', () => {
    const [finding] = findingsOf(localRelease(chart, { values: { 'image.pullPolicy': 'Never' } }));
    expect(finding).toMatchObject({ severity: 'warning', rule: 'unknown-value', fix: expect.stringContaining('nest') });
  });

  test('a template that calls itself, or that Go would not parse, leaves the keys open', () => {
    const template =
      '{{ define "r" }}{{ range . }}{{ include "r" . }}{{ end }}{{ end }}{{ include "r" .Values.tree }}{{ .Values.tree.leaf }}';
    expect(found({ template }, { tree: { leafs: 1 } })).toEqual([]);
    expect(
      found({ defaults: { a: { port: 1 } }, template: '{{ .Values.a.ports }}{{ if }}' }, { a: { ports: 1 } }),
    ).toEqual([]);
  });
});

describe('strings where the default is something else', () => {
  test.each([
    [[], '{{ toYaml .Values.x }}', '[a, b]', ['error list-as-string x']],
    [[], '{{ range .Values.x }}{{ . }}{{ end }}', 'a', ['error list-as-string x']],
    [{}, '{{ tpl (toYaml .Values.x) . }}', 'a: b', ['error map-as-string x']],
    [true, '{{ if .Values.x }}{{ end }}', 'no', ['error bool-as-string x']],
    [true, 'automountServiceAccountToken: {{ .Values.x }}', 'false', ['warning bool-as-string x']],
    [null, '{{ if .Values.x }}{{ end }}', 'false', ['error bool-as-string x']],
    [null, '{{ range .Values.x }}{{ end }}', '[a]', ['error list-as-string x']],
    [[], '{{ join "," .Values.x }}', 'a,b', ['warning list-as-string x']],
    [false, '{{ with .Values.x }}name: {{ . }}{{ end }}', 'mine', ['warning bool-as-string x']],
    [{}, '{{ toYaml .Values.x }}', '', ['warning map-as-string x']],
    [[], '{{ include "elsewhere" .Values.x }}', '[a, b]', ['warning list-as-string x']],
    [['a'], '{{ toYaml .Values.x }}', { a: 1 }, ['warning wrong-type x']],
    [[], '{{ tpl .Values.x . }}', '[a, b]', []],
    [{}, '{{ .Values.x | nindent 2 }}', 'a: b', []],
    [
      {},
      '{{ define "r" }}{{ if kindIs "string" .v }}{{ .v }}{{ else }}{{ toYaml .v }}{{ end }}{{ end }}{{ template "r" dict "v" .Values.x }}',
      'a: b',
      [],
    ],
    [[], '{{ $type := typeOf .Values.x }}{{ toYaml .Values.x }}', '- a\n', []],
    [false, '{{ if eq (toString .Values.x | lower) "true" }}{{ end }}', 'false', []],
    ['text', '{{ .Values.x }}', '[a, b]', []],
    ['1', '{{ .Values.x }}', 2, []],
  ])('%j in %s, given %j', (fallback, template, x, findings) => {
    expect(found({ defaults: { x: fallback }, template }, { x })).toEqual(findings);
  });

  test('a field of a copied Kubernetes type is held to that type', () => {
    const values = { securityContext: { runAsNonRoot: 'true', capabilities: { drop: 'ALL' } } };
    expect(found({ template: '{{ toYaml .Values.securityContext }}' }, values)).toEqual([
      'error bool-as-string securityContext.runAsNonRoot',
      'error list-as-string securityContext.capabilities.drop',
    ]);
  });

  test('a schema has the last word, and one fault is one finding', () => {
    const chart = (type) => ({ defaults: { x: [] }, schema: { properties: { x: { type } } } });
    expect(found(chart(['array', 'string']), { x: '[a, b]' })).toEqual([]);
    expect(found(chart('array'), { x: '[a, b]' })).toEqual(['error list-as-string x']);
  });
});

describe('subcharts', () => {
  const meta = { dependencies: [{ name: 'db', version: '1.0.0', alias: 'store', condition: 'store.enabled' }] };
  const db = {
    defaults: { replicas: 1, global: { registry: '' } },
    schema: { properties: { global: { properties: { registry: { type: 'string' } } } } },
  };

  test.each([
    [{ store: { replica: 2 } }, 'error misspelt-value store.replica'],
    [{ db: { replicas: 2 } }, 'error misspelt-value db'],
    [{ store: { enabled: 'false' } }, 'error bool-as-string store.enabled'],
    [{ global: { regitry: 'a' } }, 'error misspelt-value global.regitry'],
    [{ global: { registry: 1 } }, 'error wrong-type global.registry'],
    [{ store: { other: 1 } }, 'warning unknown-value store.other'],
  ])('%j', (values, finding) => {
    expect(found({ meta, charts: { db } }, values)).toEqual([finding]);
  });

  test('one that the copy lacks is unchecked, but for its condition', () => {
    const chartCopy = chartFolder({ meta, schema: { properties: { store: { required: ['replicas'] } } } });
    const input = release({ chartCopy, values: { store: { any: 1 }, global: { any: 1 } } });
    expect([summaryOf(input), uncheckedIn(input)]).toEqual([[], ['store', 'chart']]);
    expect(errorsOf(release({ chartCopy, values: { store: { enbled: false } } }))).toEqual([
      'misspelt-value store.enbled',
    ]);
  });
});

describe('templates in values', () => {
  const chart = {
    template: '{{ define "name" }}{{ end }}{{ tpl (toYaml .Values.rules) $ }}{{ toYaml .Values.plain }}',
  };
  const FOREIGN = [
    '{{ $labels.job }}',
    '{{ .Labels.job }}',
    '{{pod}}',
    '{{ template "slack.title" . }}',
    '{{ if }',
    '{{ 1 | humanize }}',
  ];

  test.each(FOREIGN)('%s is a warning where no render shows that tpl gets it, unless it is escaped', (text) => {
    expect(found(chart, { rules: [{ text }], plain: text })).toEqual(['warning template-in-value rules[0].text']);
    expect(found(chart, { rules: [{ text: escapeTpl(text) }] })).toEqual([]);
  });

  test.each([
    '{{ .Release.Name | upper }}',
    '{{ include "name" $ }}',
    '{{ range $k, $v := .Values.plain }}{{ $k }}{{ .any }}{{ end }}',
    '{{`{{ $x }}`}}{{/* }} */}}',
  ])('%s is meant for Helm', (text) => expect(found(chart, { rules: [{ text }] })).toEqual([]));
});

describe('findings', () => {
  const chart = {
    defaults: { a: { port: 1 }, keep: [] },
    schema: { properties: { a: { required: ['port'], properties: { port: { maximum: 9 } } } } },
  };

  test('name the file and line of the value that wins', () => {
    const folder = folderWith({ 'one.yaml': 'keep: "[a]"\na: {port: 10}\n', 'two.yaml': '# later\na:\n  port: 11\n' });
    const valuesFiles = ['one.yaml', 'two.yaml'].map((name) => path.join(folder, name));
    const places = findingsOf(localRelease(chart, { valuesFiles })).map(
      ({ source }) => `${path.basename(source.file)}:${source.line}`,
    );
    expect(places).toEqual(['two.yaml:3', 'one.yaml:1']);
  });

  test.each([
    { type: 'array' },
    { type: 'number' },
    { enum: ['plum-secrets'] },
    { pattern: '^x' },
    { maxLength: 1 },
    { not: {} },
  ])('never show a secret that fails %j, wherever Helm copies it', (x) => {
    const parts = {
      charts: { db: { schema: { properties: { global: { properties: { x } } } } } },
      template: '{{ tpl .Values.t . }}',
    };
    const sensitiveValues = { global: { x: 'pear,secret' }, source_labels: '[pear]', t: '{{ pear }}' };
    const findings = findingsOf(localRelease(parts, { sensitiveValues }));
    expect(findings).toContainEqual(expect.objectContaining({ severity: 'error', path: 'global.x' }));
    expect(JSON.stringify(findings)).not.toContain('pear');
  });

  test('a token is unchecked, and what is beside it is still checked', () => {
    const input = (stack) => {
      const port = new TerraformVariable(stack, 'port', {}).numberValue;
      localRelease(chart, { values: { a: { port }, keep: 'a' } })(stack);
    };
    expect([errorsOf(input), uncheckedIn(input)]).toEqual([['list-as-string keep'], ['a.port', 'chart']]);
  });

  test('a token in another layer may supply or replace a value', () => {
    const schema = { properties: { a: { required: ['port'], properties: { name: { minLength: 1 } } } } };
    const withToken = (props) => (stack) =>
      localRelease({ schema }, props(new TerraformVariable(stack, 'v', {}).value))(stack);
    expect(errorsOf(withToken((token) => ({ values: { a: token }, sensitiveValues: { a: {} } })))).toEqual([]);
    expect(errorsOf(withToken((token) => ({ values: { a: { name: '' } }, sensitiveValues: token })))).toEqual([]);
  });

  test.each([{ $ref: 'https://schemas.example/a.json' }, { $ref: '#' }])('the schema %j is unchecked', (schema) => {
    const input = localRelease({ schema }, {});
    expect([summaryOf(input), uncheckedIn(input)]).toEqual([[], ['', 'chart']]);
  });
});
