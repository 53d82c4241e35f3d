import * as path from 'node:path';
import { stringify } from 'yaml';
import { run, succeeded } from '../../scripts/cluster/run';
import { ROOT, tool } from '../../scripts/cluster/tools';
import { offlineTerraformEnv } from '../../scripts/cluster/workspace';
import { ChartRepository } from '../support/chart-repository';
import { useCluster } from '../support/cluster';
import { blocksOf } from '../support/docs';
import { gadgetCrd } from '../support/gadgets';
import { UserProject } from './user-project';

const cluster = useCluster({ controllers: true });
const cli = new UserProject();
let env;

const cdktfRun = (cwd: string, args: string[], more = {}) =>
  run(path.join(cli.folder, 'node_modules/.bin/cdktf'), args, { cwd, env: { ...env, ...more } });
const cdktf = async (cwd: string, ...args: string[]) => succeeded(await cdktfRun(cwd, args)).output;
const npx = ({ folder }: UserProject, ...args: string[]) => run('npx', ['--no', '--', ...args], { cwd: folder, env });

const DEPLOY = ['deploy', '--auto-approve', '--skip-provider-lock'];

/** A project with the stack of a page, and the other files that getting started has the reader save. */
async function projectOf(page: string) {
  const made = new UserProject();
  await made.installAsInReadme();
  made.write('main.ts', blocksOf(page, 'ts')[0]);
  made.write('main.test.ts', blocksOf('docs/getting-started.md', 'ts')[1]);
  const [config, tsconfig] = blocksOf('docs/getting-started.md', 'json');
  made.write('cdktf.json', config);
  made.write('tsconfig.json', tsconfig);
  return made;
}

const [main] = blocksOf('README.md', 'ts');
let project: UserProject;

beforeAll(async () => {
  project = await projectOf('README.md');
  await cli.install(['--ignore-scripts', 'cdktf-cli@0.21.0']);
  env = {
    ...cluster.plane.env,
    ...offlineTerraformEnv(cluster.plane.directory),
    TERRAFORM_BINARY_NAME: tool('terraform'),
    PATH: `${path.dirname(tool('terraform'))}${path.delimiter}${process.env.PATH}`,
    CDKTF_HOME: cli.folder,
    DISABLE_VERSION_CHECK: 'true',
  };
});

test("the README's project passes its snapshot test", async () => {
  await project.run('npx', 'jest', '--preset', 'ts-jest', '--ci=false');
  expect(project.read('__snapshots__/main.test.ts.snap')).toContain('exec web --port');
});

test('it deploys with cdktf-cli, and the next diff is empty', async () => {
  await cdktf(project.folder, ...DEPLOY);
  const { spec } = (await cluster.get('apps/v1', 'Deployment', 'web')).spec.template;
  expect([spec.containers[0].resources.limits.cpu, spec.volumes[0].configMap.defaultMode]).toEqual(['500m', 0o755]);
  expect((await cluster.get('v1', 'ConfigMap', 'web')).data).toEqual({ 'start.sh': 'exec web --port "${PORT:-80}"\n' });
  expect(await cdktf(project.folder, 'diff', '--skip-provider-lock')).toContain('No changes');
});

test('its two mistakes get the report that the README shows', async () => {
  project.write('main.ts', main.replace("'0755'", "'0420'").replace('0.5', "'500mi'"));
  expect((await npx(project, 'tsx', 'main.ts')).output).toContain(blocksOf('README.md', 'text')[0].trim());
});

test('cdktf-cli shows a warning once', async () => {
  project.write(
    'main.ts',
    main.replace(': scripts }', ": scripts, '/more': { configMap: { name: 'more', defaultMode: 400 } } }"),
  );
  expect((await cdktf(project.folder, 'synth')).match(/decimal-file-mode/g)).toHaveLength(1);
});

test('cdktf synth at the root of the repository runs the examples', async () => {
  expect(await cdktf(ROOT, 'synth', '--output', path.join(cli.folder, 'out'))).toMatch(
    /Generated Terraform code[^]*shop/,
  );
});

test('the getting-started page goes as it says', async () => {
  const page = 'docs/getting-started.md';
  const [hello, [source]] = [await projectOf(page), blocksOf(page, 'ts')];
  hello.write('main.ts', source.replace('nginx:1.27', 'nginx: 1.27'));
  expect(await npx(hello, 'cdktf-safe-k8s', 'check')).toMatchObject({ code: 1, stdout: blocksOf(page, 'text')[0] });
  hello.write('main.ts', source);
  succeeded(await npx(hello, 'cdktf-safe-k8s', 'check'));
  await cdktf(hello.folder, ...DEPLOY);
  expect(await npx(hello, 'cdktf-safe-k8s', 'diff')).toMatchObject({ code: 0, stdout: 'No changes.\n' });
  succeeded(await npx(hello, 'jest', '--preset', 'ts-jest', '--ci=false'));

  const destroy = ['destroy', '--auto-approve', '--skip-provider-lock'];
  expect((await cdktfRun(hello.folder, destroy)).output).toContain('needs allowDeletion');
  succeeded(await cdktfRun(hello.folder, destroy, { SAFE_K8S_ALLOW_DELETION: 'all' }));
  expect(await cluster.get('v1', 'Namespace', 'hello')).toBeUndefined();
});

describe('a project with a remote chart and a custom resource', () => {
  const repository = new ChartRepository();
  beforeAll(() => repository.start());
  afterAll(() => repository.stop());

  test('goes through pull, types, check and deploy', async () => {
    repository.add('gadget-operator', '1.0.0', {
      defaults: { logLevel: 'info' },
      template: `# {{ .Values.logLevel }}\n${stringify(gadgetCrd())}`,
    });
    const gadgets = await projectOf('README.md');
    const [example] = blocksOf('docs/cli.md', 'ts');
    const source = `import { App, TerraformStack } from 'cdktf';
      const app = new App();
      const stack = new TerraformStack(app, 'gadgets');
      ${example.replace('https://charts.example.com', repository.url)}
      app.synth();`;
    gadgets.write('main.ts', source);
    const command = (...args: string[]) => npx(gadgets, 'cdktf-safe-k8s', ...args);
    expect(await command('check', '--strict')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Not checked'),
    });
    for (const args of [['pull', '--cluster'], ['types'], ['check', '--strict', '--format', 'github']]) {
      succeeded(await command(...args));
    }
    await gadgets.compile(['main.ts', 'safe-k8s'], { noEmit: true, skipLibCheck: true });
    await cdktf(gadgets.folder, ...DEPLOY);
    expect((await cluster.get('example.com/v1', 'Gadget', 'first')).spec).toEqual({ size: 3 });
    expect(await cdktf(gadgets.folder, 'diff', '--skip-provider-lock')).toContain('No changes');

    gadgets.write('main.ts', source.replace('size: 3', 'sise: 3'));
    expect(await command('check')).toMatchObject({ code: 1, stdout: expect.stringContaining('did you mean size?') });
    await expect(gadgets.compile(['main.ts', 'safe-k8s'], { noEmit: true, skipLibCheck: true })).rejects.toThrow(
      'sise',
    );
  });
});
