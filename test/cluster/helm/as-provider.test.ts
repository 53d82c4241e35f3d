/** Synth renders with the user's Helm, offline. The provider installs and upgrades with its own, and is the judge. */
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { Release } from '@cdktf/provider-helm/lib/release';
import * as http from 'node:http';
import * as https from 'node:https';
import type { AddressInfo } from 'node:net';
import * as path from 'node:path';
import { stringify } from 'yaml';
import { inspect, SafeHelmRelease } from 'cdktf-safe-k8s';
import { succeeded } from '../../../scripts/cluster/run';
import { helm4 } from '../../../scripts/cluster/tools';
import { claim, job, withVariable } from '../../support/changes';
import { chartFolder, type ChartParts } from '../../support/charts';
import { useCluster } from '../../support/cluster';
import { TestProject } from '../../support/command-line';
import { crd } from '../../support/objects';
import { findingsOf, folderWith, newApp, newStack } from '../../support/stack';
import { annotated, CLAIM, claimIf, KEEP, KEPT_PASSWORD, LOOKUP, secretWith } from '../../support/templates';

const cluster = useCluster({
  controllers: [
    'persistentvolume-binder-controller',
    'persistentvolumeclaim-protection-controller',
    'namespace-controller',
  ],
});

const EKS = 'v1.34.1-eks-113cf36';

const settings = (data = 'a: b') => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  ${data}\n`;
const inRelease = ({ metadata: { name }, ...object }) => stringify({ ...object, metadata: { name } });
const hook = (template: string, events: string, more = '') => annotated(template, `helm.sh/hook: "${events}", ${more}`);
const policy = (name: string) => `helm.sh/hook-delete-policy: ${name}`;
const failIf = (condition: string) => `{{ if ${condition} }}{{ fail "No." }}{{ end }}`;
const documents = (...templates: string[]) => templates.join('\n---\n');
const budgetIf = (condition: string) =>
  `apiVersion: policy/v1{{ if ${condition} }}beta1{{ end }}\nkind: PodDisruptionBudget\nmetadata:\n  name: a\nspec: { minAvailable: 1 }\n`;
const custom = (kind: string) => `apiVersion: tests.example/v1\nkind: ${kind}\nmetadata:\n  name: a\n`;
const ACCOUNT = 'apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: migrate\n';
const MIGRATE = inRelease(job('migrate')).replace('restartPolicy', 'serviceAccountName: migrate\n      restartPolicy');
const RANDOM = 'password: {{ .Values.password | default (randAlphaNum 16) | b64enc }}';

/** What goes wrong, and the error by which synth says so. */
const OUTCOMES = {
  'install fails': /./,
  'upgrade fails': /./,
  'claim goes': /^chart-deletes-data$/,
  'password changes': /^regenerated-secret$/,
  works: /^$/,
};

type Row = [title: string, outcome: keyof typeof OUTCOMES, chart: string | ChartParts, props?: object];

const ROWS: Row[] = [
  [
    'required on an upgrade',
    'upgrade fails',
    settings('a: x{{ if .Release.IsUpgrade }}{{ required "Give it." .Values.old }}{{ end }}'),
  ],
  ['a faulty object on an upgrade', 'upgrade fails', settings('a: {{ if .Release.IsUpgrade }}1{{ else }}b{{ end }}')],
  ['a faulty pre-upgrade hook', 'upgrade fails', hook(settings('a: 1'), 'pre-upgrade')],
  [
    'an upgrade that needs what lookup finds',
    'works',
    settings() + failIf('and .Release.IsUpgrade (not (lookup "v1" "ConfigMap" .Release.Namespace "settings"))'),
  ],
  [
    'a removed API in a variable',
    'works',
    `{{- $api := "policy/v1beta1" }}\n${budgetIf('.Capabilities.APIVersions.Has $api')}`,
  ],
  ['a removed API in a pipe', 'works', budgetIf('printf "policy/%s" "v1beta1" | $.Capabilities.APIVersions.Has')],
  [
    'a removed API in a helper',
    'works',
    `{{- define "has" }}{{ if (.top.Capabilities).APIVersions.Has .api }}y{{ end }}{{ end }}\n${budgetIf('include "has" (dict "top" . "api" "policy/v1beta1")')}`,
  ],
  [
    'a removed API that fails the chart',
    'works',
    failIf('or (.Capabilities.APIVersions.Has "batch/v1beta1") (not (.Capabilities.APIVersions.Has "batch/v1"))'),
  ],
  ['a default of null', 'works', { defaults: { a: { b: null } }, template: failIf('not (hasKey .Values.a "b")') }],
  [
    "null for a subchart's default",
    'works',
    { defaults: { db: { a: null } }, charts: { db: { defaults: { a: 1 }, template: failIf('.Values.a') } } },
  ],
  [
    'a default of null that the schema refuses',
    'install fails',
    { defaults: { a: { b: null } }, schema: { properties: { a: { properties: { b: { type: 'string' } } } } } },
  ],
  ["a test of Helm's version", 'works', failIf('ne .Capabilities.HelmVersion.Version "v3.18"')],
  ['a function of Helm 4', 'install fails', settings('a: {{ mustToYaml "b" }}')],
  [
    'a value that equals a fault by chance',
    'works',
    { defaults: { note: '' }, template: `${settings('a: "{{ .Values.note }}"')}readonly: true\n` },
    { values: { note: 'true' } },
  ],
  ['a CRD beside its object', 'install fails', documents(stringify(crd('Pear')), custom('Pear'))],
  ['a CRD in crds/', 'works', { template: custom('Plum'), files: { 'crds/a.yaml': stringify(crd('Plum')) } }],
  [
    'a hook that needs an ordinary object',
    'install fails',
    documents(ACCOUNT, hook(MIGRATE, 'pre-install')),
    { timeout: 2 },
  ],
  ['a faulty hook that is also a test', 'install fails', hook(settings('a: 1'), 'pre-install,test')],
  ['a hook that stays', 'upgrade fails', hook(settings(), 'pre-install,pre-upgrade', policy('hook-failed'))],
  ['forceUpdate with a Job', 'upgrade fails', inRelease(job('once')), { forceUpdate: true }],
  [
    'forceUpdate with a bound claim',
    'upgrade fails',
    documents(inRelease(claim('data', {}, { storageClassName: 'bound' }))),
    { forceUpdate: true },
  ],
  ['forceUpdate with a ConfigMap', 'works', settings(), { forceUpdate: true }],
  ['a claim as a pre-upgrade hook', 'claim goes', hook(CLAIM, 'pre-install,pre-upgrade')],
  ['the same with keep', 'claim goes', hook(CLAIM, 'pre-install,pre-upgrade', 'helm.sh/resource-policy: keep')],
  ['a claim as a hook that Helm leaves', 'works', hook(CLAIM, 'pre-install', policy('hook-failed'))],
  ['a claim under IsInstall', 'claim goes', claimIf('.Release.IsInstall')],
  ['the same with keep', 'works', claimIf('.Release.IsInstall', KEEP)],
  ['a claim behind lookup', 'claim goes', claimIf(`not (${LOOKUP})`)],
  ['the same with keep', 'works', claimIf(`not (${LOOKUP})`, KEEP)],
  [
    'a claim named by the revision',
    'claim goes',
    CLAIM.replace('name: data', 'name: data{{ if gt .Release.Revision 1 }}-2{{ end }}'),
  ],
  [
    'a random password beside a claim',
    'password changes',
    { defaults: { password: '' }, template: documents(CLAIM, secretWith(RANDOM)) },
  ],
  ['a password that lookup keeps', 'works', { defaults: { password: '' }, template: documents(CLAIM, KEPT_PASSWORD) }],
  ['a random password that only an install runs', 'works', documents(CLAIM, hook(secretWith(RANDOM), 'pre-install'))],
  [
    'a self-signed certificate',
    'works',
    documents(
      CLAIM,
      `{{- $ca := genCA "a" 1 }}\n${secretWith('tls.crt: {{ b64enc $ca.Cert }}', 'tls.key: {{ b64enc $ca.Key }}')}`,
    ),
  ],
  ['a kubeVersion that leaves out a suffix', 'install fails', { meta: { kubeVersion: '>=1.25.0' } }, { version: EKS }],
  ['a kubeVersion that takes one', 'works', { meta: { kubeVersion: '>=1.25.0-0' } }, { version: EKS }],
  [
    'a comparison that a suffix fails',
    'install fails',
    budgetIf('not (semverCompare ">=1.21" .Capabilities.KubeVersion.GitVersion)'),
    { version: EKS },
  ],
];

const releases = ROWS.map(([title, outcome, parts, props = {}], index) => {
  const { version, values, ...rest } = props as { version?: string; values?: object };
  const chart = chartFolder(typeof parts === 'string' ? { template: parts } : parts);
  return {
    title,
    outcome,
    version,
    values,
    props: { name: `r${index}`, namespace: `r${index}`, createNamespace: true, chart, wait: false, ...rest },
  };
});

/** The control plane, but for the version that it tells. */
async function serveAsEks() {
  const { api } = cluster;
  const server = http.createServer((request, response) => {
    const { url: path, method } = request;
    if (path.startsWith('/version')) return response.end(JSON.stringify({ major: '1', minor: '34', gitVersion: EKS }));
    const headers = { ...request.headers, authorization: `Bearer ${api['token']}` };
    const forwarded = https.request(
      { host: '127.0.0.1', port: api['port'], agent: api['agent'], path, method, headers },
      (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    return request.pipe(forwarded);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return server;
}

const seen = new Map<string, string>();

beforeAll(async () => {
  const server = await serveAsEks();
  const kubeconfig = {
    'current-context': 'eks',
    contexts: [{ name: 'eks', context: { cluster: 'eks' } }],
    clusters: [{ name: 'eks', cluster: { server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` } }],
  };
  const configPath = path.join(folderWith({ config: JSON.stringify(kubeconfig) }), 'config');
  const workspace = cluster.workspace();
  /** The releases that fail. */
  const apply = async (description: string, wanted: typeof releases) => {
    workspace.synth((stack) => {
      const eks = new HelmProvider(stack, 'eks', { alias: 'eks', kubernetes: { configPath } });
      for (const { props, version, values = {} } of wanted) {
        new Release(stack, props.name, {
          ...props,
          description,
          values: [JSON.stringify(values)],
          provider: version && eks,
        });
      }
    });
    const { output } = await workspace.apply();
    return new Set([...output.matchAll(/with helm_release\.(r\d+)/g)].map(([, name]) => name));
  };
  const stored = async (namespace: string) => {
    const [data, login] = [
      await cluster.get('v1', 'PersistentVolumeClaim', 'data', namespace),
      await cluster.get('v1', 'Secret', 'login', namespace),
    ];
    return { uid: data?.metadata.deletionTimestamp ? undefined : data?.metadata.uid, password: login?.data.password };
  };
  const spec = {
    storageClassName: 'bound',
    accessModes: ['ReadWriteOnce'],
    capacity: { storage: '1Gi' },
    hostPath: { path: '/data' },
  };
  await cluster.api.apply({ apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: 'bound' }, spec });

  const notInstalled = await apply('install', releases);
  const before = await Promise.all(releases.map(({ props }) => stored(props.name)));
  const notUpgraded = await apply(
    'upgrade',
    releases.filter(({ props }) => !notInstalled.has(props.name)),
  );
  server.close().closeAllConnections();
  for (const [
    index,
    {
      props: { name },
    },
  ] of releases.entries()) {
    const after = await stored(name);
    const outcomes = {
      'install fails': notInstalled.has(name),
      'upgrade fails': notUpgraded.has(name),
      'claim goes': after.uid !== before[index].uid,
      'password changes': after.password !== before[index].password,
    };
    seen.set(name, Object.keys(outcomes).find((outcome) => outcomes[outcome]) ?? 'works');
  }
});

/** The rows in which a Helm 4 would go another way than the provider's, if it were not told otherwise. */
const withHelm4 = releases.filter(({ title }) =>
  /null|Helm.s version|Helm 4|suffix|removed API in a helper|lookup/.test(title),
);

test.each(releases)('$title: $outcome', (release) => expectSameVerdict(release));

test.each(withHelm4)('with Helm 4, $title: $outcome', (release) =>
  withVariable('SAFE_K8S_HELM', helm4(), () => expectSameVerdict(release)),
);

function expectSameVerdict({ outcome, props, version, values }: (typeof releases)[number]) {
  const saved = JSON.stringify({ version, apis: { 'policy/v1': ['PodDisruptionBudget'] }, withoutCrd: [] });
  const project = folderWith(version ? { 'safe-k8s/clusters/default/cluster.json': saved } : {});
  const stack = newStack(newApp({ context: { cdktfJsonPath: path.join(project, 'cdktf.json') } }));
  new SafeHelmRelease(stack, 'release', { ...props, values });
  const { findings } = inspect(stack);
  const errors = findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule);
  expect({ provider: seen.get(props.name), errors: errors.join(), findings }).toMatchObject({
    provider: outcome,
    errors: expect.stringMatching(OUTCOMES[outcome]),
  });
}

test('a Namespace as a pre-install hook deletes the one that exists, and synth refuses it', async () => {
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'orchard' } };
  const props = {
    name: 'orchard',
    chart: chartFolder({ template: hook(stringify(namespace), 'pre-install') }),
    wait: false,
  };
  const { uid } = (await cluster.api.apply(namespace)).body.metadata;
  await cluster.workspace().deploy((stack) => new Release(stack, 'orchard', props));
  expect((await cluster.api.get(namespace)).metadata.uid).not.toBe(uid);
  expect(findingsOf((stack) => new SafeHelmRelease(stack, 'orchard', props))).toMatchObject([
    { rule: 'chart-deletes-data', severity: 'error' },
  ]);
});

test('a claim as a pre-install hook outlasts an uninstall, and the next install deletes it', async () => {
  const props = { name: 'hooked', chart: chartFolder({ template: hook(CLAIM, 'pre-install') }) };
  const uids = [];
  for (const args of [
    ['install', props.name, props.chart],
    ['uninstall', props.name],
    ['install', props.name, props.chart],
  ]) {
    succeeded(await cluster.plane.helm(args));
    uids.push((await cluster.get('v1', 'PersistentVolumeClaim', 'data')).metadata.uid);
  }
  expect(uids.map((uid) => uid === uids[0])).toEqual([true, true, false]);
  expect(findingsOf((stack) => new SafeHelmRelease(stack, 'hooked', props))).toMatchObject([
    { rule: 'chart-deletes-data', severity: 'error' },
  ]);
});

test('after the adopt command, a release that exists takes over a stray object', async () => {
  succeeded(await cluster.plane.helm(['install', 'old', chartFolder({ template: ACCOUNT })]));
  succeeded(await cluster.plane.kubectl(['create', 'configmap', 'settings', '--from-literal=a=stray']));
  const { uid } = (await cluster.get('v1', 'ConfigMap', 'settings')).metadata;
  const props = {
    name: 'old',
    chart: chartFolder({ template: documents(ACCOUNT, settings()) }),
    adopt: true,
    wait: false,
  };
  const project = new TestProject(
    `new SafeHelmRelease(stackNamed('main'), 'old', ${JSON.stringify(props)});`,
    cluster.plane.env,
  );
  expect(succeeded(await project.run(['adopt', '--yes'])).output).toContain(
    'ConfigMap default/settings: from no release',
  );
  await cluster.workspace().deploy((stack) => new SafeHelmRelease(stack, 'old', props));
  expect(await cluster.get('v1', 'ConfigMap', 'settings')).toMatchObject({ metadata: { uid }, data: { a: 'b' } });
});
