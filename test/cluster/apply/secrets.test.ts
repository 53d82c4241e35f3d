import { Release } from '@cdktf/provider-helm/lib/release';
import { DataResource, Fn, TerraformOutput, TerraformVariable } from 'cdktf';
import {
  Checks,
  ConfigMapVolume,
  inspect,
  SafeHelmRelease,
  SafeManifest,
  SafeManifestSet,
  SafeSecret,
  SecretVolume,
} from 'cdktf-safe-k8s';
import { render } from 'cdktf-safe-k8s/testing';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { succeeded } from '../../../scripts/cluster/run';
import { ECHO_CHART, echoed, fromBase64 } from '../../support/cases';
import { unwrapped } from '../../support/changes';
import { chartFolder } from '../../support/charts';
import { useCluster } from '../../support/cluster';
import { awkward, literalFor, toBase64, tracesIn, WORDS } from '../../support/marked-secret';
import { deployment, secret } from '../../support/objects';
import { folderWith } from '../../support/stack';
import { commandOn, watchedTools } from '../../support/workspace-project';

const cluster = useCluster();

const dataOf = async (name, key) => fromBase64((await cluster.get('v1', 'Secret', name)).data[key]);

const fileWith = (data) => path.join(folderWith({ 'a.yaml': JSON.stringify(data) }), 'a.yaml');

/** Its NOTES.txt prints every value. */
const NOTING_CHART = chartFolder({
  files: {
    'templates/NOTES.txt': '{{ toJson .Values }}',
    'templates/secret.yaml': JSON.stringify(
      secret('{{ .Release.Name }}', { data: { all: '{{ toJson .Values | b64enc }}' } }),
    ),
  },
});

/** What a template may make of a secret. The last key is another after each rotation, so an upgrade removes a field. */
const RESHAPING_CHART = chartFolder({
  template: `
{{- $kept := dig "data" "generated" (randAlphaNum 20 | b64enc) (lookup "v1" "Secret" .Release.Namespace .Release.Name) }}
apiVersion: v1
kind: Secret
metadata: { name: {{ .Release.Name }} }
data: { given: {{ .Values.text | b64enc }}, generated: {{ $kept }} }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: {{ .Release.Name }} }
data:
  upper: {{ .Values.text | upper | quote }}
  encoded: {{ printf "admin:%s" .Values.text | b64enc }}
  replaced: {{ .Values.text | replace "r" "-" | quote }}
  reversed: {{ .Values.text | splitList "" | reverse | join "" | quote }}
  spaced: {{ .Values.text | splitList "" | join " " | quote }}
  generated: {{ $kept | b64dec | b32enc | quote }}
  file: {{ printf "port = 1\\nid = %s\\n" (sha1sum .Values.text) | quote }}
  {{ if hasPrefix "{q" .Values.text }}first{{ else }}second{{ end }}: {{ .Values.text | b32enc | quote }}
`,
});

/** A release, and where its values hold the secret. */
const releaseRoute = (props, pick, isLiteral = true) => ({
  isLiteral,
  add: (stack, name, secrets, commonLabels) => {
    const given = props(isLiteral ? secrets.literal : secrets.plain);
    new SafeHelmRelease(stack, name, {
      name,
      chart: NOTING_CHART,
      ...given,
      values: { ...given.values, commonLabels },
    });
  },
  read: async (name) => pick(JSON.parse(await dataOf(name, 'all'))),
});

/** Each route: what it adds to a stack, and how to read the secret back. */
const ROUTES = {
  secret: {
    add(stack, name, { plain }, labels) {
      const made = new SafeSecret(stack, name, { name, namespace: 'default', labels, data: { 'a.b': plain } });
      const manifest = deployment(name, { envFrom: [{ secretRef: { name } }] }, {}, made.podAnnotations);
      new SafeManifest(stack, `${name}-pods`, { manifest });
    },
    read: (name) => dataOf(name, 'a.b'),
  },
  'write-only': {
    add: (stack, name, { plain }, labels) =>
      new SafeSecret(stack, name, { name, namespace: 'default', labels, writeOnly: true, data: { plain } }),
    read: (name) => dataOf(name, 'plain'),
  },
  bytes: {
    isLiteral: true,
    add(stack, name, { literal }) {
      const made = new SafeSecret(stack, name, { name, namespace: 'default', data: { bytes: Buffer.from(literal) } });
      made.addOverride('data.override', literal);
    },
    read: (name) => Promise.all([dataOf(name, 'bytes'), dataOf(name, 'override')]),
  },
  volume: {
    add(stack, name, { plain }, labels) {
      const files = new SecretVolume(stack, name, { name, namespace: 'default', labels, files: { 'tls/key': plain } });
      const container = { volumeMounts: [files.mount('/etc/app')] };
      const manifest = deployment(name, container, { volumes: [files.volume] }, files.podAnnotations);
      new SafeManifest(stack, `${name}-pods`, { manifest });
    },
    read: async (name) => dataOf(name, Object.keys((await cluster.get('v1', 'Secret', name)).data)[0]),
  },
  ...Object.fromEntries(
    ['set', 'set-via-helm'].map((route) => [
      route,
      {
        add(stack, name, { plain, encoded }, labels) {
          const object = secret(name, { stringData: { plain }, data: { encoded } });
          const viaHelm = route === 'set' ? undefined : { name, objects: 'all' as const };
          const sources = [{ ...object, metadata: { ...object.metadata, labels } }];
          new SafeManifestSet(stack, name, { sources, viaHelm });
        },
        read: (name) => Promise.all([dataOf(name, 'plain'), dataOf(name, 'encoded')]),
      },
    ]),
  ),
  ...Object.fromEntries(
    ['sensitiveValues', 'values'].map((prop) => [
      prop.toLowerCase(),
      {
        add(stack, name, { plain }, labels) {
          const hidden = { 'a.b': plain, users: [{ name: 'x', password: plain }], url: `db://${plain}@host` };
          const given = { values: { d: labels }, [prop]: { d: { ...labels, ...hidden } } };
          new SafeHelmRelease(stack, name, { name, chart: ECHO_CHART, ...given });
        },
        async read(name) {
          const { d } = (await echoed(cluster, name)).json;
          return [d['a.b'], d.users[0].password, d.url.slice('db://'.length, -'@host'.length)];
        },
      },
    ]),
  ),
  notes: releaseRoute(
    (text) => ({ sensitiveValues: { text } }),
    ({ text }) => text,
    false,
  ),
  reshaped: {
    add(stack, name, { plain }) {
      const props = { chart: RESHAPING_CHART, wait: false };
      new SafeHelmRelease(stack, name, { ...props, name, sensitiveValues: { text: plain } });
      // No edit changes this release, so only its drift shows.
      const text = awkward(literalFor(WORDS[0]));
      new SafeHelmRelease(stack, `${name}-steady`, { ...props, name: `${name}-steady`, sensitiveValues: { text } });
    },
    read: (name) => dataOf(name, 'given'),
  },
  'plain-values': releaseRoute(
    (text) => ({
      values: {
        admin: { password: text },
        env: [{ name: 'API_TOKEN', value: text }],
        extraObjects: [secret('a', { stringData: { text }, data: { encoded: toBase64(text) } })],
      },
      valuesFiles: [fileWith({ oidc: { clientSecret: text } })],
      sensitiveValuesFiles: [fileWith({ text })],
      repositoryUsername: 'shop',
      repositoryPassword: text,
    }),
    (all) => [
      all.admin.password,
      all.env[0].value,
      all.extraObjects[0].stringData.text,
      all.oidc.clientSecret,
      all.text,
    ],
  ),
  ...Object.fromEntries(
    ['env', 'env-via-helm'].map((route) => [
      route,
      {
        isLiteral: true,
        add(stack, name, { literal }) {
          const url = `postgres://shop:${toBase64(literal)}@${new DataResource(stack, `${name}-host`).id}/shop`;
          const container = { env: [{ name: 'DB_PASSWORD', value: literal }], args: ['--token', literal, url] };
          const manifest = deployment(name, container);
          const viaHelm = { name, objects: 'all' as const };
          if (route !== 'env') return new SafeManifestSet(stack, name, { sources: [manifest], viaHelm });
          const { object } = new SafeManifest(stack, name, { manifest });
          new TerraformOutput(stack, 'replicas', { value: Fn.lookupNested(object, ['spec', 'replicas']) });
        },
        async read(name) {
          const [{ env, args }] = (await cluster.get('apps/v1', 'Deployment', name)).spec.template.spec.containers;
          return [env[0].value, args[1], fromBase64(/shop:(.*)@/.exec(args[2])[1])];
        },
      },
    ]),
  ),
  'config-file': {
    isLiteral: true,
    add(stack, name, { literal }) {
      const files = { 'app.conf': `password = ${toBase64(literal)}` };
      new ConfigMapVolume(stack, name, { name, namespace: 'default', files });
      const annotations = { 'kapp.k14s.io/original': literal };
      new SafeSecret(stack, `${name}-copy`, { name, namespace: 'default', annotations, data: {} });
    },
    read: async (name) => fromBase64((await cluster.get('v1', 'ConfigMap', name)).data['app.conf'].split(' = ')[1]),
  },
  'set-file': {
    isLiteral: true,
    add: (stack, name, { literal }) =>
      new SafeManifestSet(stack, name, { sources: [{ path: fileWith(secret(name, { stringData: { literal } })) }] }),
    read: (name) => dataOf(name, 'literal'),
  },
  directory: {
    isLiteral: true,
    add: (stack, name, { literal }) =>
      new SecretVolume(stack, name, { name, namespace: 'default', directory: folderWith({ literal }) }),
    read: (name) => dataOf(name, 'literal'),
  },
};

const RESHAPED = ['reshaped-json', 'reshaped-json-steady'];

async function reshapedTexts() {
  const maps = await Promise.all(RESHAPED.map((name) => cluster.get('v1', 'ConfigMap', name)));
  const texts = maps.flatMap(({ data }) => Object.values<string>(data));
  // As a report would spell them, without the signs that it may escape.
  return texts.flatMap((text) => text.match(/[\w -]{12,}/g) ?? []);
}

/** With edits by hand that hold the secret or uncover it: what `diff` prints in each format, and `reconcile`. */
async function outputOfCommands(workspace, program) {
  const kubectl = async (...args: string[]) => succeeded(await cluster.plane.kubectl(args));
  for (const name of RESHAPED) {
    const { data } = await cluster.get('v1', 'ConfigMap', name);
    const overwritten = ['upper', 'encoded', 'replaced', 'reversed', 'generated'].map((key) => [key, 'edited']);
    const edited = {
      ...Object.fromEntries(overwritten),
      spaced: null,
      file: data.file.replace('port = 1', 'port = 2'),
      copy: `(${data.generated})`,
    };
    await kubectl('patch', 'configmap', name, `--patch=${JSON.stringify({ data: edited })}`);
  }
  await kubectl('patch', 'secret', 'notes-json', `--patch={"stringData":{"all":"${WORDS[1]}"}}`);
  await kubectl('set', 'env', 'deployment/env-json', 'deployment/env-via-helm-json', `DB_PASSWORD=${WORDS[1]}`);

  const tools = watchedTools(cluster.plane);
  const command = async (...args: string[]) => succeeded(await commandOn(workspace, program, args, tools)).output;
  workspace.synth(program);
  succeeded(await workspace.terraform(['plan', '-out=plan']));
  const saved = path.join(workspace.directory, 'out/stacks/main/plan.json');
  fs.writeFileSync(saved, succeeded(await workspace.terraform(['show', '-json', 'plan'])).stdout);
  const reports = [
    await command('diff'),
    await command('diff', '--plan', saved, '--format', 'markdown'),
    await command('diff', '--plan', saved, '--format', 'json'),
    await command('reconcile', '--yes'),
  ];
  for (const report of reports) expect(report).toMatch(/reshaped-json-steady[^]*data\.reversed/);
  expect(reports[0]).toMatch(/- data.first: <secret>[^]*Changed outside Terraform/);
  expect(reports[0]).not.toContain('are not shown. ');
  expect(tools.leftBehind()).toEqual([]);
  // The plan's lookups have put copies of the objects in the state.
  return reports.join() + tools.arguments() + succeeded(await workspace.terraform(['show'])).stdout;
}

const [CREATED, EDITED, ROTATED] = [
  [WORDS[0], 'created'],
  [WORDS[0], 'edited'],
  [WORDS[1], 'edited'],
];

test.each([
  ['json', [CREATED, EDITED, ROTATED], [0, 1, 0, 1, 4, 5]],
  ['hcl', [CREATED, ROTATED], [0, 1, 2, 3]],
])('on every route a secret arrives exactly and shows nowhere, in %s', async (format, steps, podRevisions) => {
  const workspace = cluster.workspace({ hcl: format === 'hcl' });
  const routes = Object.entries(ROUTES)
    .map(([route, rest]) => ({ name: `${route}-${format}`, ...rest }))
    // It is there for the commands, which see no difference between the two.
    .filter(({ name }) => name !== 'reshaped-hcl');
  const [revisions, reshaped] = [[], []] as string[][];
  let output = '';
  jest.spyOn(console, 'warn').mockImplementation((text) => (output += text));
  for (const [word, edit] of steps) {
    workspace.variables = { plain: awkward(word), encoded: toBase64(awkward(word)) };
    const program = (stack) => {
      const [plain, encoded] = ['plain', 'encoded'].map(
        (id) => new TerraformVariable(stack, id, { type: 'string', sensitive: true }).stringValue,
      );
      const literal = awkward(literalFor(word));
      for (const { name, add } of routes) add(stack, name, { plain, encoded, literal }, { edit });
    };
    const reports = format === 'json' && word === WORDS[1] ? await outputOfCommands(workspace, program) : '';
    const printed = await workspace.deploy((stack) => {
      program(stack);
      output += render(stack) + JSON.stringify(inspect(stack));
    });
    if (format === 'json') reshaped.push(...(await reshapedTexts()));
    output += reports + printed;
    for (const { name, read, isLiteral } of routes) {
      expect([name, ...new Set([await read(name)].flat())]).toEqual([
        name,
        awkward(isLiteral ? literalFor(word) : word),
      ]);
    }
    for (const route of ['secret', 'volume']) {
      const pods = await cluster.get('apps/v1', 'Deployment', `${route}-${format}`);
      revisions.push(JSON.stringify(pods.spec.template.metadata.annotations));
    }
  }
  workspace.allowDeletion();
  const destroyed = succeeded(await workspace.destroy()).output;
  output += revisions.join() + destroyed;
  const configuration = fs.readFileSync(
    path.join(workspace.directory, 'out/stacks/main', format === 'hcl' ? 'cdk.tf' : 'cdk.tf.json'),
    'utf8',
  );

  expect(routes.filter(({ name }) => !destroyed.includes(name))).toEqual([]);
  expect(output).toMatch(/commonLabels += \{[^}]*"edited"/);
  expect(tracesIn(output, [...WORDS, ...WORDS.map(literalFor)])).toEqual([]);
  expect(reshaped.filter((text) => output.includes(text))).toEqual([]);
  expect(tracesIn(configuration, WORDS)).toEqual([]);
  expect(revisions.map((revision) => revisions.indexOf(revision))).toEqual(podRevisions);
});

test('a chart that refuses a secret does not make the provider print it', async () => {
  const workspace = cluster.workspace();
  workspace.variables = { plain: awkward(WORDS[0]) };
  workspace.synth((stack) => {
    const plain = new TerraformVariable(stack, 'plain', { type: 'string', sensitive: true }).stringValue;
    const given = { values: { tpl: { broken: '{{ fail "refused" }}' } }, sensitiveValues: { d: { plain } } };
    Checks.of(stack).acknowledge({ rule: 'template-failed', reason: 'The apply must meet the failure.' });
    new SafeHelmRelease(stack, 'failing', { name: 'failing', chart: ECHO_CHART, ...given });
  });
  const { code, output } = await workspace.apply();
  expect({ code, output }).toEqual({ code: 1, output: expect.stringContaining('refused') });
  expect(tracesIn(output, WORDS)).toEqual([]);
});

test('the plan that moves a password from env to a Secret does not print it', async () => {
  const workspace = cluster.workspace();
  const program = (item) => (stack) => {
    const sources = (name) => [deployment(name, { env: [{ name: 'DB_PASSWORD', ...item }] })];
    new SafeManifestSet(stack, 'plain', { sources: sources('moved') });
    new SafeManifestSet(stack, 'released', {
      sources: sources('moved-by-helm'),
      viaHelm: { name: 'moved', objects: 'all' },
    });
  };
  jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  await workspace.deploy(program({ value: WORDS[0] }));
  const output = await workspace.deploy(program({ valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } }));
  expect(output).toContain('secretKeyRef');
  expect(tracesIn(output, WORDS)).toEqual([]);
});

test('a secret that a template prints unquoted, or unencoded, stops the plan before Helm can print it', async () => {
  const workspace = cluster.workspace();
  const template = `apiVersion: v1\nkind: Secret\nmetadata: {name: bare}\ndata:\n  b: {{ .Values.encoded | quote }}\nstringData:\n  a: {{ .Values.plain }}\n`;
  const chart = chartFolder({ files: { 'templates/secret.yaml': template } });
  const valid = { plain: WORDS[0], encoded: toBase64(WORDS[1]) };
  jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  workspace.variables = valid;
  await workspace.deploy((stack) => {
    const variable = (id) => [id, new TerraformVariable(stack, id, { type: 'string', sensitive: true }).stringValue];
    const sensitiveValues = Object.fromEntries(Object.keys(valid).map(variable));
    new SafeHelmRelease(stack, 'bare', { name: 'bare', chart, sensitiveValues });
  });
  workspace.variables = { plain: '80417253', encoded: `${WORDS[0]}!` };
  const { output } = await workspace.apply();
  expect(unwrapped(output)).toMatch(/^(?=.*prints this secret unquoted)(?=.*must be base64)/);
  expect(tracesIn(output, [...WORDS, '80417253'])).toEqual([]);
  expect(await dataOf('bare', 'a')).toBe(WORDS[0]);
});

test("with viaHelm, a rotation to what isn't base64 fails without printing the Secret", async () => {
  const workspace = cluster.workspace();
  const program = (stack) => {
    const [plain, encoded] = ['plain', 'encoded'].map(
      (id) => new TerraformVariable(stack, id, { type: 'string', sensitive: true }).stringValue,
    );
    const sources = [secret('rotated', { stringData: { plain }, data: { encoded } })];
    new SafeManifestSet(stack, 'set', { sources, viaHelm: { name: 'rotated', objects: 'all' } });
  };
  workspace.variables = { plain: WORDS[0], encoded: `${toBase64('first')}\n` };
  await workspace.deploy(program);
  workspace.variables.encoded = `${WORDS[1]} !`;
  const { code, output } = await workspace.apply();
  expect({ code, traces: tracesIn(output, WORDS) }).toEqual({
    code: 1,
    traces: [],
  });
});

test('importing a release, and swapping a raw one, prints none of its old values', async () => {
  const workspace = cluster.workspace();
  workspace.variables = { plain: WORDS[0] };
  const variable = (stack) => new TerraformVariable(stack, 'plain', { type: 'string', sensitive: true }).stringValue;
  succeeded(await cluster.plane.helm(['install', 'imported', NOTING_CHART, '--set', `old=${WORDS[1]}`]));
  await workspace.deploy(
    (stack) =>
      new Release(stack, 'swapped', { name: 'swapped', chart: NOTING_CHART, values: [`old: ${variable(stack)}`] }),
  );
  const output = await workspace.deploy((stack) => {
    new SafeHelmRelease(stack, 'swapped', { name: 'swapped', chart: NOTING_CHART, values: { a: variable(stack) } });
    const imported = new SafeHelmRelease(stack, 'imported', { name: 'imported', chart: NOTING_CHART });
    imported.importFrom('default/imported');
    new TerraformOutput(stack, 'revision', { value: imported.metadata.revision });
  });
  expect(output).toMatch(/1 imported[^]*revision = 2/);
  expect(tracesIn(output, WORDS)).toEqual([]);
});

test("what is taken out of a set's Secret leaves the cluster, and what fills an empty one stays", async () => {
  const workspace = cluster.workspace();
  const full = { stringData: { password: 'a' } };
  const EDITS = {
    emptied: [full, { stringData: {} }],
    removed: [full, {}],
    encoded: [{ data: { password: 'YQ==' } }, { data: {} }],
    immutable: [{ ...full, immutable: true }, { immutable: true }],
    filled: [{ data: {} }, { data: {} }],
  };
  const step = (index) => (stack) =>
    new SafeManifestSet(stack, 'set', {
      sources: Object.entries(EDITS).map(([name, pair]) => secret(name, pair[index])),
    });
  jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  await workspace.deploy(step(0));
  succeeded(await cluster.plane.kubectl(['patch', 'secret', 'filled', '--patch', '{"data": {"key": "YQ=="}}']));
  await workspace.deploy(step(1));
  const live = await Promise.all(Object.keys(EDITS).map((name) => cluster.get('v1', 'Secret', name)));
  expect(live.map(({ data }) => data)).toEqual([undefined, undefined, undefined, undefined, { key: 'YQ==' }]);
});
