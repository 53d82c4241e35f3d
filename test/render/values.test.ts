import { TerraformVariable } from 'cdktf';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Checks, escapeTpl, inspect } from 'cdktf-safe-k8s';
import { UsageReader } from '../../lib/helm/usage/reader';
import { renderingHelm } from '../../scripts/cluster/tools';
import { chartArchive, chartFolder, localRelease, release, summaryOf } from '../support/charts';
import { deployment } from '../support/objects';
import { findingsOf, folderWith, stackOf } from '../support/stack';
import { configMapWith, webChart } from '../support/web-chart';

const WEB = chartFolder(webChart());
const web = (values: object, props = {}) => release({ chartCopy: WEB, values, ...props });
const variable = (stack, name = 'v', sensitive = false) => new TerraformVariable(stack, name, { sensitive });

describe('a fault in a rendered object', () => {
  test.each([
    [{ persistence: { enabled: true, size: '50GB' } }, 'persistence.size'],
    [
      {
        env: [
          { name: 'A', value: 'a' },
          { name: 'PORT', value: 8080 },
        ],
      },
      'env[1].value',
    ],
    [{ env: [{ name: 'A', valueFrom: { secretKeyRef: { name: 'a' } } }] }, 'env[0].valueFrom.secretKeyRef.key'],
    [{ replicas: 2, service: { port: 80990 } }, 'service.port'],
    [{ nameOverride: 'my_app' }, 'nameOverride'],
    [{ nodeSelector: ['spot=true'] }, 'nodeSelector'],
    [{ resources: { memory: '4Gi' } }, 'resources.memory'],
  ])('%j is one error at %s', (values, at) => {
    expect(findingsOf(web(values))).toMatchObject([{ severity: 'error', path: at }]);
  });

  test('has the line of the value, and the object and its template beside it', () => {
    const file = path.join(folderWith({ 'v.yaml': 'persistence:\n  enabled: true\n  size: 50GB\n' }), 'v.yaml');
    const [finding] = findingsOf(release({ chartCopy: chartArchive(webChart()), valuesFiles: [file] }));
    expect(finding.source).toMatchObject({ file: expect.stringMatching(/v\.yaml$/), line: 3 });
    expect(finding.message).toMatch(
      /PersistentVolumeClaim shop, at spec.resources.requests.storage \(templates\/others.yaml\)/,
    );
  });

  test.each([
    ['budget', { maxUnavailable: 1 }, 'minAvailable'],
    ['livenessProbe', { httpGet: { port: 'http' } }, 'tcpSocket'],
  ])('of %s that merged with a default says which to set to null', (key, value, fallback) => {
    expect(findingsOf(web({ [key]: value }))).toMatchObject([
      { severity: 'error', fix: expect.stringContaining(`set values.${key}.${fallback} to null`) },
    ]);
    expect(summaryOf(web({ [key]: { ...value, [fallback]: null } }))).toEqual([]);
  });

  test("that is the chart's own and installs is a warning in a local chart, and nothing in another's", () => {
    const chart = webChart('', { resources: { limts: {} } });
    expect(summaryOf(localRelease(chart, {}))).toEqual(['warning unknown-field ']);
    expect(summaryOf(release({ chartCopy: chartFolder(chart), values: chart.defaults }))).toEqual([]);
  });

  test("that is the chart's own is not led to a value of yours that only moves it in its list", () => {
    const env = '[{{ range $name, $_ := .Values.env }}{ name: {{ $name }} }, {{ end }}{ name: OWN, value: 1 }]';
    const template = JSON.stringify(deployment('web', { env: 'ENV' })).replace('"ENV"', env);
    const input = localRelease(
      { template: `---\n# web\n${template}`, defaults: { env: {} } },
      { values: { env: { A: 'a' } } },
    );
    expect(summaryOf(input)).toEqual(['error wrong-type ']);
  });

  test.each(['ConfigMap', 'Secret'])('in a file of a %s leads to the value too', (kind) => {
    const content = `toYaml .Values.alerts | ${kind === 'Secret' ? 'b64enc' : 'quote'}`;
    const template = configMapWith(`rules.yml: {{ ${content} }}`).replace('ConfigMap', kind);
    const alerts = { groups: [{ name: 'a', rules: [{ alert: 'Down', expr: 'sum(up == 0' }] }] };
    const chartCopy = chartFolder({ template, defaults: { alerts: {} } });
    expect(findingsOf(release({ chartCopy, values: { alerts } }))).toMatchObject([
      { severity: 'error', path: 'alerts.groups[0].rules[0].expr' },
    ]);
  });
});

describe('a template that fails', () => {
  const found = (line: string, values: object, defaults = {}) =>
    findingsOf(localRelease({ template: configMapWith(line), defaults }, { values }));

  test.each([
    ['a: {{ required "Give the host." .Values.db.host }}', {}, { db: { host: '' } }, 'db.host'],
    ['a: {{ .Values.db.host }}', { db: null }, { db: { host: 'a' } }, 'db'],
    ['a: x{{ range .Values.hosts }}{{ .name }}{{ end }}', { b: 1, hosts: ['a'] }, { b: 0, hosts: [] }, 'hosts'],
  ])('%s with %j', (line, values, defaults, at) => {
    const message = expect.stringContaining('templates/main.yaml:5');
    expect(found(line, values, defaults)).toMatchObject([
      { rule: 'template-failed', severity: 'error', path: at, message },
    ]);
  });

  test('whatever the values has the line of the template as its source', () => {
    expect(found('a: {{ fail "No." }}', {})).toMatchObject([
      { path: '', source: { file: expect.stringMatching(/templates\/main.yaml$/), line: 5 } },
    ]);
  });

  test('on what it looks up in the cluster is only a warning', () => {
    const line = 'a: {{ (lookup "v1" "Secret" "a" "b").data.key }}';
    expect(found(line, {})).toMatchObject([{ rule: 'template-failed', severity: 'warning' }]);
  });

  test('is a warning only where lookup decides that failure', () => {
    const line = (condition: string) =>
      `a: x{{ $old := include "old" . }}{{ if ${condition} }}{{ fail "No." }}{{ end }}{{ define "old" }}{{ lookup "v1" "Secret" "a" "b" | len }}{{ end }}`;
    expect(found(line('eq $old "0"'), {})).toMatchObject([{ rule: 'template-failed', severity: 'warning' }]);
    expect(found(line('not .Values.host'), {})).toMatchObject([{ rule: 'template-failed', severity: 'error' }]);
  });

  test('for want of a CRD that the cluster may have is no finding', () => {
    expect(
      found('a: x{{ if not (.Capabilities.APIVersions.Has "example.com/v1") }}{{ fail "No." }}{{ end }}', {}),
    ).toEqual([]);
  });
});

describe('values that do nothing', () => {
  test.each([
    [{ size: '2Gi' }, 'size', 'move it to values.persistence.size.'],
    [{ image: { replicas: 2 } }, 'image.replicas', 'move it to values.replicas.'],
    [{ service: { headless: true } }, 'service.headless', expect.stringMatching(/^remove it/)],
  ])('%j, in spite of a random password', (values, at, fix) => {
    expect(findingsOf(web(values))).toMatchObject([{ rule: 'unknown-value', path: at, fix }]);
  });

  test('share one warning, with the likely mistakes first and without those that are acknowledged', () => {
    const chart = {
      defaults: { replicaCount: 1, disk: { size: '1Gi' } },
      template: '# {{ .Values.replicaCount }} {{ .Values.disk.size }}',
    };
    const input = localRelease(chart, { values: { team: 'a', size: '2Gi', region: 'b', replicas: 2 } });
    expect(findingsOf(input)).toMatchObject([
      {
        path: 'replicas',
        message: expect.stringMatching(/\nNor has it size: move it to values.disk.size.\nNor has it team, region.$/),
        fix: 'did you mean replicaCount?',
      },
    ]);
    const accepted = (stack) =>
      Checks.of(input(stack)).acknowledge({ rule: 'unknown-value', path: 'replicas', reason: 'Shared.' });
    expect(summaryOf(accepted)).toEqual(['warning unknown-value size']);
  });

  test('a key that only an upgrade reads is none of them', () => {
    const template = configMapWith('a: x{{ if .Release.IsUpgrade }}{{ index .Values (lower "STEP") }}{{ end }}');
    expect(summaryOf(localRelease({ template, defaults: { b: 1 } }, { values: { step: 'a' } }))).toEqual([]);
  });

  test('a key that only a computed name reads is none of them', () => {
    const template = configMapWith('a: {{ index .Values (printf "%sUrl" "db") | quote }}');
    expect(
      summaryOf(localRelease({ template, defaults: { dbUrls: [] } }, { values: { dbUrl: 'a' } })),
    ).not.toContainEqual(expect.stringMatching(/^error/));
  });

  test("'false' is right where the chart prints it bare, and wrong where it tests it", () => {
    expect(summaryOf(web({ automountServiceAccountToken: 'false' }))).toEqual([]);
    expect(summaryOf(web({ persistence: { enabled: 'false' } }))).toEqual(['error bool-as-string persistence.enabled']);
  });
});

describe('the render judges', () => {
  const found = (line: string, defaults: object, values: object) =>
    summaryOf(localRelease({ template: configMapWith(line), defaults }, { values }));
  const inFile = (text: string) => `a.yaml: |\n    ${text}`;
  const COPIED = inFile('x: {{ toYaml .Values.x | nindent 6 }}');

  test.each([
    ['a list that a file gets as text', COPIED, [], '[a, b]', ['error list-as-string x']],
    ['a word that a file gets for a list', COPIED, [], 'a', ['error list-as-string x']],
    ['a map that a file gets as text', COPIED, {}, 'a: b\n', ['error map-as-string x']],
    ['a boolean that a file gets as text', COPIED, true, 'false', ['error bool-as-string x']],
    ['a list in base64', 'a: {{ toJson .Values | b64enc }}', [], '[a, b]', ['error list-as-string x']],
    ['a list that is joined', 'a: {{ join "," .Values.x | quote }}', [], 'a,b', []],
    ['a list that is printed bare in a file', inFile('x: {{ .Values.x }}'), [], '[a, b]', []],
    [
      'a list that is switched off',
      'a: x{{ if .Values.on }}{{ toYaml .Values.x }}{{ end }}',
      [],
      '[a, b]',
      ['warning list-as-string x'],
    ],
    [
      "'true' beside a checksum",
      'a: x{{ toYaml .Values | sha256sum }}{{ if .Values.x }}y{{ end }}',
      false,
      'true',
      ['warning bool-as-string x'],
    ],
    [
      "'false' that is compared, and tested too",
      'a: x{{ if eq (toString .Values.x) "auto" }}y{{ else if .Values.x }}z{{ end }}',
      true,
      'false',
      ['error bool-as-string x'],
    ],
    ["'false' that is only compared", 'a: x{{ if eq (toString .Values.x) "true" }}y{{ end }}', true, 'false', []],
  ])('%s', (_, line, fallback, x, findings) => expect(found(line, { x: fallback }, { x })).toEqual(findings));

  test.each([
    ['tests it', 'a: x{{ if .Values.x }}y{{ end }}', ['error bool-as-string x']],
    ['tests it under a computed name', 'a: x{{ if index .Values (lower "X") }}y{{ end }}', ['error bool-as-string x']],
    [
      'tests it in a template that is a text',
      'a: x{{ tpl "{{ if .Values.x }}y{{ end }}" . }}',
      ['error bool-as-string x'],
    ],
    ['compares it', 'a: x{{ if eq (toString .Values.x) "false" }}y{{ end }}', []],
    ['prints it', 'a: x{{ with .Values.x }}--debug={{ . }}{{ end }}', []],
  ])("'false' with no default, where the chart %s", (_, line, findings) => {
    expect(found(line, { x: null }, { x: 'false' })).toEqual(findings);
  });

  test('but not alone what a chart takes on purpose, or has switched off', () => {
    const either = inFile(
      'x: {{ if kindIs "string" .Values.x }}{{ .Values.x }}{{ else }}{{ toJson .Values.x }}{{ end }}',
    );
    expect(found(either, { x: [] }, { x: 'all' })).toEqual([]);
    const off = 'a: x{{ if .Values.db.on }}{{ .Values.db.ports }}{{ end }}{{ .Values.db.port }}';
    expect(found(off, { db: { on: false, port: 1 } }, { db: { ports: 2 } })).toEqual([]);
  });

  test('ordinary values, with no template read', () => {
    const traced = jest.spyOn(UsageReader.prototype, 'run');
    const values = { replicas: 2, env: [{ name: 'A', value: 'false' }], podAnnotations: { a: 'b' } };
    expect(summaryOf(release({ chartCopy: chartFolder(webChart()), values }))).toEqual([]);
    expect(traced).not.toHaveBeenCalled();
    traced.mockRestore();
  });

  test('an empty typo, which would do nothing under the right key either', () => {
    const line = 'a: {{ toJson (.Values.disk.emptyDir | default dict) | quote }}';
    expect(found(line, { disk: {} }, { disk: { emtpyDir: {} } })).toEqual(['warning misspelt-value disk.emtpyDir']);
  });

  test("Prometheus's labels in brackets, which the chart prints bare", () => {
    const line = inFile('{{ range .Values.rules }}source_labels: {{ .source_labels }}{{ end }}');
    expect(found(line, { rules: [] }, { rules: [{ source_labels: '[job, pod]' }] })).toEqual([]);
  });

  test.each([
    ['does nothing, where the right key would', 'a: x{{ .Values.db.port }}', 'error'],
    ['would do nothing either way', 'a: x{{ if .Values.on }}{{ .Values.db.port }}{{ end }}', 'warning'],
    ['is passed on to a program', 'a: {{ toJson .Values.db | quote }}\n  b: x{{ .Values.db.port }}', 'warning'],
  ])('a typo that %s', (_, line, severity) => {
    expect(found(line, { db: { port: 1 } }, { db: { prt: 1 } })).toEqual([`${severity} misspelt-value db.prt`]);
  });
});

describe('braces for another program', () => {
  const template = configMapWith(
    'a: {{ if .Values.useTpl }}{{ tpl (toYaml .Values.rules) . | quote }}{{ else }}{{ toYaml .Values.rules | quote }}{{ end }}',
  );
  const chartCopy = chartFolder({ template, defaults: { useTpl: true, rules: [] } });
  const rules = ['{{ $labels.job }}', 'plain', '{{ .Value }}'];

  test('are all found at once, also those that would vanish', () => {
    expect(summaryOf(release({ chartCopy, values: { rules } }))).toEqual([
      'error template-in-value rules[0]',
      'error template-in-value rules[2]',
    ]);
    expect(summaryOf(release({ chartCopy, values: { rules: rules.map(escapeTpl) } }))).toEqual([]);
  });

  test('are right where they name a field that the chart gives to tpl', () => {
    const line = 'a: {{ tpl (toYaml .Values.rules) (merge (dict "Shard" 1) .) | quote }}';
    const values = { rules: ['{{ .Shard }}', '{{ .Value }}'] };
    expect(summaryOf(localRelease({ template: configMapWith(line), defaults: { rules: [] } }, { values }))).toEqual([
      'error template-in-value rules[1]',
    ]);
  });

  test('are found in a secret, which Helm never gets', () => {
    expect(summaryOf(release({ chartCopy, sensitiveValues: { rules } }))).toContain('error template-in-value rules[0]');
  });

  test('are right where the chart has tpl switched off', () => {
    expect(summaryOf(release({ chartCopy, values: { useTpl: false, rules } }))).toEqual([]);
  });
});

describe('tokens', () => {
  test('cause no finding, wherever they stand', () => {
    const input = (stack) => {
      const { stringValue: text, numberValue: number, booleanValue: flag, listValue: list } = variable(stack);
      web(
        {
          nameOverride: text,
          replicas: number,
          image: { tag: `v${text}` },
          log: { level: text },
          service: { port: number },
          podAnnotations: { [text]: text },
          persistence: { enabled: flag, size: text },
          env: list,
        },
        { name: text },
      )(stack);
    };
    expect(summaryOf(input)).toEqual([]);
  });

  test('hide no fault in a literal beside them', () => {
    const input = (stack) => web({ env: variable(stack).listValue, service: { port: 80990 } })(stack);
    expect(summaryOf(input)).toEqual(['error out-of-range service.port']);
  });

  test('are unchecked where a template fails on the word that stands for them', () => {
    const template = '{{ if not (semverCompare ">=1" .Values.version) }}{{ fail "Too old." }}{{ end }}';
    const input = (stack) =>
      localRelease(
        { template, defaults: { version: '2.0.0' } },
        { values: { version: variable(stack).stringValue } },
      )(stack);
    const { findings, unchecked } = inspect(stackOf(input));
    expect(findings).toEqual([]);
    expect(unchecked).toContainEqual(expect.objectContaining({ path: 'chart' }));
  });
});

describe('what helm is given', () => {
  /** Each run's arguments and standard input. */
  function runsFor(input): string[] {
    const folder = folderWith({
      helm: `#!/bin/sh\necho "RUN $*" >> "$0.log"\ntee -a "$0.log" | '${renderingHelm()}' "$@"\n`,
    });
    const helm = path.join(folder, 'helm');
    fs.chmodSync(helm, 0o755);
    const before = process.env.SAFE_K8S_HELM;
    process.env.SAFE_K8S_HELM = helm;
    try {
      const stack = stackOf(input);
      inspect(stack);
      stack.toTerraform();
    } finally {
      process.env.SAFE_K8S_HELM = before;
    }
    return fs
      .readFileSync(`${helm}.log`, 'utf8')
      .split('RUN ')
      .filter((run) => run.startsWith('template'));
  }

  test('one install and one upgrade where every key is known, however often the stack is checked', () => {
    const values = {
      replicas: 2,
      env: [{ name: 'A', value: 'a' }],
      resources: { limits: { cpu: 1 } },
      podAnnotations: { a: 'b' },
    };
    expect(runsFor(web(values))).toHaveLength(2);
  });

  test('no declared secret', () => {
    const runs = runsFor(web({}, { sensitiveValues: { auth: { password: 'pear-tree' }, replicas: 77_000_077 } }));
    expect(runs.join()).toMatch(/password/);
    expect(runs.join()).not.toMatch(/pear|77000077/);
  });

  test('text as data', () => {
    const template = '{{ if ne .Values.text "$(a) `b` --debug,c=\\"d\\"\\n" }}{{ fail "Changed." }}{{ end }}';
    expect(summaryOf(localRelease({ template }, { values: { text: '$(a) `b` --debug,c="d"\n' } }))).toEqual([]);
  });

  test.each(['', ' | b64enc', ' | upper'])('a password that a template quotes%s is in no finding', (filter) => {
    const template = `{{ fail (printf "Too weak: %s" (.Values.password${filter})) }}`;
    const findings = findingsOf(localRelease({ template }, { values: { password: 'pear-tree' } }));
    expect(findings).toMatchObject([
      { rule: 'template-failed', message: expect.stringContaining('Too weak: <secret>') },
    ]);
  });
});

describe('a secret in a template', () => {
  const printing = (body, props) => (stack) => {
    const template = `apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n${body}\n`;
    const token = new TerraformVariable(stack, 'v', { type: 'string', sensitive: true }).stringValue;
    release({ chartCopy: chartFolder({ files: { 'templates/a.yaml': template } }), ...props(token) })(stack);
  };
  const found = (body, value) =>
    summaryOf(printing(body, (token) => ({ sensitiveValues: { db: { password: value ?? token } } }))).filter(
      (finding) => !finding.includes('literal-secret'),
    );
  const BARE = 'stringData:\n  a: {{ .Values.db.password }}';
  const AS_YAML = 'stringData: {{ toYaml .Values.db | nindent 2 }}';
  const AS_DATA = 'data:\n  a: {{ .Values.db.password | quote }}';

  test.each([
    [BARE, undefined, 'warning'],
    [BARE, '80417253', 'error'],
    [BARE, '*quince', 'error'],
    [BARE, 'quince #tree', 'error'],
    [AS_YAML, 80417253, 'error'],
    [AS_DATA, 'quince!', 'error'],
  ])('%j with %j is found', (body, value, severity) => {
    expect(found(body, value)).toEqual([`${severity} misprinted-secret db.password`]);
  });

  test.each([
    [BARE, 'quince7#'],
    [AS_YAML, undefined],
    [AS_YAML, '80417253'],
    [AS_DATA, undefined],
    [AS_DATA, 'cXVpbmNl'],
    ['stringData:\n  a: {{ .Values.db.password | quote }}', undefined],
    ['data:\n  a: {{ .Values.db.password | b64enc }}', undefined],
  ])('%j with %j is right', (body, value) => expect(found(body, value)).toEqual([]));

  test("that is a number is not among helm's arguments", () => {
    const spawn = jest.spyOn(
      jest.requireActual<typeof import('node:child_process')>('node:child_process'),
      'spawnSync',
    );
    findingsOf(printing(BARE, () => ({ values: { db: { password: 80417253 } } })));
    const given = JSON.stringify(spawn.mock.calls.map(([, args]) => args));
    spawn.mockRestore();
    expect(given).toContain('db.password');
    expect(given).not.toContain('80417253');
  });
});
