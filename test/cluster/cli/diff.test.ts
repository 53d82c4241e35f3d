import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { disagreements, snapshotOf } from '../../../scripts/cluster/applied-changes';
import { run, succeeded } from '../../../scripts/cluster/run';
import { ROOT, tool } from '../../../scripts/cluster/tools';
import { claim, job } from '../../support/changes';
import { chartFolder } from '../../support/charts';
import { useCluster } from '../../support/cluster';
import { TestProject } from '../../support/command-line';
import { folderWith } from '../../support/stack';
import { container, template, workload } from '../../support/workloads';
import { watchedTools } from '../../support/workspace-project';

const cluster = useCluster({ controllers: ['garbagecollector'] });
let project: TestProject, tools: ReturnType<typeof watchedTools>, env: NodeJS.ProcessEnv;

const chartOf = (version: number) =>
  chartFolder({
    meta: { version: `${version}.0.0` },
    template: `
{{- $old := lookup "v1" "Secret" .Release.Namespace "kept" }}
apiVersion: v1
kind: Secret
metadata: { name: kept }
data:
  generated: {{ if $old }}{{ $old.data.generated }}{{ else }}{{ randAlphaNum 20 | b64enc }}{{ end }}
  given: {{ .Values.hidden | b64enc }}
---
apiVersion: v1
kind: Secret
metadata: { name: random }
stringData: { key: {{ randAlphaNum 20 | quote }} }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: only-in-${version} }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: printed }
data:
  large: "{{ .Values.large }}"
  revision: "{{ .Release.Revision }}"
---
apiVersion: v1
kind: ConfigMap
metadata: { name: hook, annotations: { helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: hook-succeeded } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: cache }
spec:
  strategy: { type: ${version === 1 ? 'RollingUpdate' : 'Recreate'} }
  selector: { matchLabels: { app: cache } }
  template:
    metadata: { labels: { app: cache } }
    spec:
      ${version === 1 ? '' : 'hostNetwork: false'}
      volumes: [{ name: data, ${version === 1 ? 'configMap: { name: printed }' : 'emptyDir: {}'} }]
      containers:
        - name: cache
          image: cache:${version}
          resources: { requests: { cpu: ${version === 1 ? '0.5' : '500m'} } }
`,
  });
const CHARTS = [chartOf(1), chartOf(2)];

interface Edits {
  readonly image?: string;
  readonly version?: number;
  readonly more?: object[];
  readonly hasClaim?: boolean;
}

function write({ image = 'web:1', version = 1, more = [], hasClaim = true }: Edits = {}) {
  const variables = [{ name: 'FROM_VARIABLE', value: 'VARIABLE' }];
  const pod = template({ containers: [container({ image, env: variables })] });
  const web = workload('Deployment', { template: { ...pod, metadata: { ...pod.metadata, annotations: 'REVISION' } } });
  const secret = (name) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name },
    stringData: { entry: 'VARIABLE', same: 'x' },
  });
  const sources = [
    web,
    secret('in-set'),
    job('migrate', { image: `job:${version}` }),
    ...(hasClaim ? [claim('data')] : []),
    ...more,
  ];
  const release = {
    name: 'cache',
    chart: CHARTS[version - 1],
    wait: false,
    values: { large: 50_000_000 },
    sensitiveValues: { hidden: 'VARIABLE' },
  };
  const code = (props) =>
    JSON.stringify(props).replaceAll('"VARIABLE"', 'variable').replace('"REVISION"', 'login.podAnnotations');
  project.write(`const stack = stackNamed('main');
const variable = new TerraformVariable(stack, 'secret', { type: 'string', sensitive: true }).stringValue;
Checks.of(stack).targetCluster('unlike-its-context');
const { SafeSecret } = require('cdktf-safe-k8s');
Checks.of(stack).acknowledge({ rule: 'sensitive-in-manifest', reason: 'It is one of the routes.' });
const login = new SafeSecret(stack, 'login', { name: 'login', namespace: 'default', data: { entry: variable } });
new SafeSecret(stack, 'unstored', { name: 'unstored', namespace: 'default', data: { entry: variable }, writeOnly: true });
new SafeManifestSet(stack, 'objects', ${code({ sources, namespace: 'default' })});
new SafeManifestSet(stack, 'helm-objects', ${code({ sources: [secret('via-helm')], namespace: 'default', viaHelm: { name: 'objects', objects: 'all' } })});
new SafeHelmRelease(stack, 'cache', ${code(release)});`);
  fs.writeFileSync(project.path('secret.auto.tfvars.json'), JSON.stringify({ secret: `rotated-${version}` }));
}

async function terraform(command: string, ...flags: string[]) {
  const args = [command, '-no-color', `-var-file=${project.path('secret.auto.tfvars.json')}`, ...flags];
  succeeded(await run(tool('terraform'), args, { cwd: project.path('cdktf.out/stacks/main'), env }));
}
const apply = () => terraform('apply', '-auto-approve');
const kubectl = async (...args: string[]) => succeeded(await cluster.plane.kubectl(args));

const diff = (args: string[] = [], more: NodeJS.ProcessEnv = {}) => project.run(['diff', ...args], { env: more });

beforeAll(() => {
  tools = watchedTools(cluster.plane);
  env = tools.env;
  project = new TestProject('', env);
});

test('a first deploy is one line for each object, and the diff makes none of them', async () => {
  write();
  const before = await snapshotOf(cluster.plane);
  const { code, stdout, stderr } = await diff();
  expect([code, stderr]).toEqual([0, expect.stringContaining('Planning main')]);
  expect(stdout.split('\n').filter((line) => !line.startsWith('+ create '))).toEqual([
    'Changes in main:',
    '',
    expect.stringMatching(/^14 to create\./),
    '',
  ]);
  expect(await snapshotOf(cluster.plane)).toEqual(before);
  await apply();
});

test('an image bump is five lines, with OpenTofu too', async () => {
  write({ image: 'web:2' });
  const expected = `Changes in main:
~ update Deployment default/shop (pods restart)
    ~ spec.template.spec.containers[main].image: web:1 → web:2

1 to update. The pods of 1 workload restart.
`;
  expect(await diff()).toMatchObject({ code: 0, stdout: expected });
  // OpenTofu has its providers from another registry, and so needs a folder of its own.
  const config = fs.readFileSync(project.path('cdktf.json'), 'utf8');
  fs.writeFileSync(project.path('cdktf.json'), JSON.stringify({ ...JSON.parse(config), output: 'tofu.out' }));
  const withTofu = await diff(['main'], { TERRAFORM_BINARY_NAME: 'tofu' });
  fs.writeFileSync(project.path('cdktf.json'), config);
  expect(withTofu).toMatchObject({ code: 0, stdout: expected });
  expect(tools.arguments()).toContain('tofu plan');
});

test('an upgrade with a rotated secret shows what the apply then does', async () => {
  write({ version: 2 });
  const before = await snapshotOf(cluster.plane);
  const { code, stdout } = await diff();
  expect([code, ...stdout.split('\n').slice(1, 3)]).toEqual([
    0,
    '- delete ConfigMap default/only-in-1 in release default/cache',
    '-/+ replace Job default/migrate',
  ]);
  expect(stdout).toContain('~ update release default/cache (shop 1.0.0 → 2.0.0)');
  expect(stdout).toContain(
    '~ update Secret default/kept in release default/cache\n    ~ data.given: <secret> → <secret>\n~',
  );
  expect(stdout).toContain('image: cache:1 → cache:2');
  expect(stdout).toContain('Its hooks run: ConfigMap hook.');
  expect(stdout).not.toMatch(/terraform_data|Not checked/);

  const saved = path.join(folderWith(), 'plan');
  await terraform('plan', `-out=${saved}`);
  const [{ objects }] = JSON.parse((await diff(['--plan', saved, '--format', 'json'])).stdout).stacks;
  expect(await snapshotOf(cluster.plane)).toEqual(before);
  await apply();
  expect(disagreements(objects, before, await snapshotOf(cluster.plane))).toEqual([
    'Secret random: diff said nothing, and the apply did update',
  ]);
});

test('what a policy denies, or is there already, is a finding, and what only waits for the apply is none', async () => {
  const policy = {
    matchConstraints: {
      resourceRules: [{ apiGroups: ['apps'], apiVersions: ['v1'], operations: ['UPDATE'], resources: ['deployments'] }],
    },
    validations: [
      {
        expression: "!object.spec.template.spec.containers[0].image.endsWith(':bad')",
        messageExpression: "'No bad image for ' + object.spec.template.spec.containers[0].env[0].value",
      },
    ],
  };
  const admission = (kind, spec) => ({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind,
    metadata: { name: 'images' },
    spec,
  });
  const items = [
    admission('ValidatingAdmissionPolicy', policy),
    admission('ValidatingAdmissionPolicyBinding', { policyName: 'images', validationActions: ['Deny'] }),
  ];
  succeeded(
    await cluster.plane.kubectl(['apply', '--filename=-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items })),
  );
  await kubectl('create', 'configmap', 'taken');
  while (
    (await cluster.plane.kubectl(['set', 'image', 'deployment/shop', 'main=web:bad', '--dry-run=server'])).code === 0
  )
    await sleep(200);

  const configMap = (name, namespace = 'default') => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name, namespace },
  });
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'later' } };
  write({
    version: 2,
    image: 'web:bad',
    more: [configMap('free'), configMap('taken'), namespace, configMap('inside', 'later')],
  });
  const { code, stdout } = await diff(['--format', 'json']);
  const [{ refusals, unchecked }] = JSON.parse(stdout).stacks;
  expect({ code, refusals, unchecked }).toEqual({
    code: 1,
    refusals: [
      { subject: 'ConfigMap default/taken', message: expect.stringContaining('adopt: true') },
      { subject: 'Deployment default/shop', message: expect.stringContaining('No bad image for <secret>') },
    ],
    unchecked: [{ subject: 'ConfigMap later/inside', message: 'No dry run. The Namespace is not there yet.' }],
  });
});

test('a stop by protection names the consent, and the rest of the plan still shows', async () => {
  write({ version: 2, image: 'web:3', hasClaim: false });
  const { code, stdout } = await diff();
  expect(code).toBe(1);
  expect(stdout).toMatch(/Stopped by protection in main:\n! .*PersistentVolumeClaim default\/data/);
  expect(stdout).toContain("allowDeletion({ kind: 'PersistentVolumeClaim', name: 'data', namespace: 'default' })");
  expect(stdout).toContain('image: web:1 → web:3');
  expect(stdout).not.toMatch(/terraform_data|prevent_destroy/);

  write({ version: 2, hasClaim: false, more: [claim('data', {}, { accessModes: ['ReadWriteMany'] })] });
  const replacing = await diff(['--format', 'json']);
  expect([replacing.code, JSON.parse(replacing.stdout).stacks[0].stops]).toEqual([
    1,
    [{ message: expect.stringMatching(/^PersistentVolumeClaim default\/data .*allowDeletion\(/) }],
  ]);
});

test('a signal leaves no plan behind', async () => {
  const hanging = folderWith();
  // The plan has been written by the time that it is to be shown.
  const script = `#!/bin/sh\n[ "$1" = show ] && touch '${hanging}/showing' && exec sleep 600\nexec '${tool('terraform')}' "$@"\n`;
  fs.writeFileSync(path.join(hanging, 'terraform'), script, { mode: 0o755 });
  const child = spawn(
    process.execPath,
    ['--require', require.resolve('tsx/cjs'), path.join(ROOT, 'lib/cli/main.ts'), 'diff'],
    {
      cwd: project.folder,
      env: { ...process.env, ...env, TERRAFORM_BINARY_NAME: path.join(hanging, 'terraform') },
      stdio: 'ignore',
    },
  );
  while (child.exitCode === null && !fs.existsSync(path.join(hanging, 'showing'))) await sleep(100);
  const [folder = ''] = tools.leftBehind();
  expect(fs.readdirSync(folder, { recursive: true })).toContainEqual(expect.stringMatching(/\/plan$/));
  expect(fs.statSync(folder).mode & 0o777).toBe(0o700);
  child.kill('SIGTERM');
  await once(child, 'exit');
  expect(tools.leftBehind()).toEqual([]);
});
