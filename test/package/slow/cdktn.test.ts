import * as fs from 'node:fs';
import * as path from 'node:path';
import type { Json } from '../../../scripts/cluster/api';
import { NEWER_PROVIDERS, newerProvidersPrefix } from '../../../scripts/cluster/newer-providers';
import { run, succeeded } from '../../../scripts/cluster/run';
import { ROOT, tool } from '../../../scripts/cluster/tools';
import { offlineTerraformEnv } from '../../../scripts/cluster/workspace';
import { ECHO_CHART, echoed } from '../../support/cases';
import { useCluster } from '../../support/cluster';
import { expectTwoStacksToRun, TWO_STACKS } from '../programs';
import { TARBALL, UserProject } from '../user-project';

const cluster = useCluster();
const project = new UserProject();
let env;

const terraform = async (folder: string, ...args: string[]) =>
  succeeded(await run(tool('terraform'), [...args, '-no-color'], { cwd: path.join(project.folder, folder), env }));

const GENERATE =
  "require('@cdktn/provider-generator').generateProviderBindingsFromSchema('.gen', require('./schema.json'))";

/** What `cdktn get` does, which needs Node 22 and the registry. Only the resource that the tests use is kept. */
async function generateBindings() {
  project.write('schema/main.tf.json', { terraform: { required_providers: NEWER_PROVIDERS } });
  await terraform('schema', 'init');
  const schema = JSON.parse((await terraform('schema', 'providers', 'schema', '-json')).stdout);
  const { provider_selections: provider_versions } = JSON.parse((await terraform('schema', 'version', '-json')).stdout);
  // One call takes one provider: given two, the generator leaves out the second's provider class.
  for (const [name, { provider, resource_schemas: all }] of Object.entries<Json>(schema.provider_schemas)) {
    const resource_schemas = Object.fromEntries(
      Object.entries(all).filter(([type]) => type === 'kubernetes_namespace_v1'),
    );
    project.write('schema.json', {
      ...schema,
      provider_versions,
      provider_schemas: { [name]: { provider, resource_schemas } },
    });
    await project.run('node', '--eval', GENERATE);
  }
}

const PROGRAM = `
  import { App, LocalBackend, TerraformStack, TerraformVariable } from 'cdktn';
  import { ConfigMapVolume, SafeHelmRelease, SafeManifest, SafeSecret } from 'cdktf-safe-k8s';
  import { HelmProvider } from './.gen/providers/helm/provider';
  import { NamespaceV1 } from './.gen/providers/kubernetes/namespace-v1';
  import { KubernetesProvider } from './.gen/providers/kubernetes/provider';

  const app = new App();
  const stack = new TerraformStack(app, 'shop');
  new LocalBackend(stack, { path: 'shop.tfstate' });
  const provider = new KubernetesProvider(stack, 'kubernetes');
  new HelmProvider(stack, 'helm');
  const password = new TerraformVariable(stack, 'password', { type: 'string', sensitive: true, default: 'hunter2' });
  const namespace = new NamespaceV1(stack, 'namespace', { metadata: { name: 'shop' } });

  const metadata = { name: 'web', namespace: 'shop' };
  const scripts = new ConfigMapVolume(stack, 'scripts', { ...metadata, files: { 'start.sh': 'echo \${PORT}' } });
  new SafeSecret(stack, 'login', { ...metadata, data: { password: password.stringValue }, dependsOn: [namespace] });
  new SafeHelmRelease(stack, 'echo', { name: 'echo', namespace: 'default', chart: './chart', values: { d: { list: ['a,b'] } } });
  const labels = { app: 'web' };
  const web = { name: 'web', image: 'web:1', resources: { limits: { cpu: 0.5 } } };
  const template = { metadata: { labels }, spec: { containers: [web], volumes: [scripts.volume] } };
  const spec = { selector: { matchLabels: labels }, template };
  new SafeManifest(stack, 'web', { manifest: { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec }, provider });
  app.synth();

  // @ts-expect-error The props of the provider's resource are typed, with no prebuilt bindings.
  export const mistyped = () => new SafeHelmRelease(stack, 'other', { ...metadata, chart: 'a', timeout: '5m' });
  // @ts-expect-error So are the members that come from cdktn.
  export const misnamed = (secret: SafeSecret) => secret.addOveride('a', 1);`;

beforeAll(async () => {
  env = { ...cluster.plane.env, ...offlineTerraformEnv(cluster.plane.directory, [newerProvidersPrefix()]) };
  // The generator brings TypeScript.
  await project.install([TARBALL, 'cdktn@0.24', '@cdktn/provider-generator@0.24', '@types/node@20']);
  await generateBindings();
  fs.cpSync(ECHO_CHART, path.join(project.folder, 'chart'), { recursive: true });
  project.write('main.ts', PROGRAM);
  project.write(
    'two-stacks.ts',
    TWO_STACKS.replace("'cdktf'", "'cdktn'").replaceAll(
      '@cdktf/provider-kubernetes/lib',
      './.gen/providers/kubernetes',
    ),
  );
  await project.compile(['main.ts', 'two-stacks.ts']);
});

test('a plain install brings neither cdktf nor its bindings', () => {
  const installed = Object.keys(JSON.parse(project.read('package-lock.json')).packages);
  expect(installed.filter((name) => /\/(cdktf|@cdktf\/provider-.*)$/.test(name))).toEqual([]);
});

test('findings, tokens and a cross-stack reference work', () => expectTwoStacksToRun(project));

test('a stack with each kind of resource deploys on the providers of its bindings, and the next plan is empty', async () => {
  await project.run('node', 'main.js');
  expect(project.stack('shop').terraform.required_providers.kubernetes.version).toBe(NEWER_PROVIDERS.kubernetes);
  await terraform('cdktf.out/stacks/shop', 'init');
  await terraform('cdktf.out/stacks/shop', 'apply', '-auto-approve');
  await terraform('cdktf.out/stacks/shop', 'plan', '-detailed-exitcode');

  const [scripts, login] = await Promise.all(
    ['ConfigMap', 'Secret'].map((kind) => cluster.get('v1', kind, 'web', 'shop')),
  );
  expect([scripts.data, login.data]).toEqual([{ 'start.sh': 'echo ${PORT}' }, { password: btoa('hunter2') }]);
  expect((await echoed(cluster, 'echo')).json.d.list).toEqual(['a,b']);
});

describe('with cdktf installed too', () => {
  const synth = () => run('node', ['main.js'], { cwd: project.folder });
  beforeAll(() =>
    fs.symlinkSync(path.join(ROOT, 'node_modules/cdktf'), path.join(project.folder, 'node_modules/cdktf')),
  );

  test('the library takes the framework that package.json names', async () => {
    expect(await synth()).toMatchObject({ code: 0 });
  });

  test('if that names both, synth says which two it has met', async () => {
    project.write('package.json', { dependencies: { cdktf: '0.21', cdktn: '0.24' } });
    expect((await synth()).output).toMatch(
      /The App is built on cdktn 0\.24\.\d+, and cdktf-safe-k8s has loaded cdktf 0\.21/,
    );
  });
});
