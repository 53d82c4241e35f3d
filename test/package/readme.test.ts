import * as path from 'node:path';
import { run, succeeded } from '../../scripts/cluster/run';
import { ROOT, tool } from '../../scripts/cluster/tools';
import { offlineTerraformEnv } from '../../scripts/cluster/workspace';
import { useCluster } from '../support/cluster';
import { blocksOf } from '../support/docs';
import { UserProject } from './user-project';

const cluster = useCluster();
const [project, cli] = [new UserProject(), new UserProject()];
const [main, snapshotTest] = blocksOf('README.md', 'ts');
let env;

async function cdktf(cwd: string, ...args: string[]) {
  return succeeded(await run(path.join(cli.folder, 'node_modules/.bin/cdktf'), args, { cwd, env })).output;
}

beforeAll(async () => {
  await project.installAsInReadme();
  project.write('main.ts', main);
  project.write('main.test.ts', snapshotTest);
  project.write('cdktf.json', blocksOf('README.md', 'json')[0]);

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
  await cdktf(project.folder, 'deploy', '--auto-approve', '--skip-provider-lock');
  const { spec } = (await cluster.get('apps/v1', 'Deployment', 'web')).spec.template;
  expect([spec.containers[0].resources.limits.cpu, spec.volumes[0].configMap.defaultMode]).toEqual(['500m', 0o755]);
  expect((await cluster.get('v1', 'ConfigMap', 'web')).data).toEqual({ 'start.sh': 'exec web --port "${PORT:-80}"\n' });
  expect(await cdktf(project.folder, 'diff', '--skip-provider-lock')).toContain('No changes');
});

test('cdktf-cli shows a warning once', async () => {
  project.write(
    'main.ts',
    main.replace('scripts.volume', "{ name: 'web', configMap: { name: 'a', defaultMode: 400 } }"),
  );
  expect((await cdktf(project.folder, 'synth')).match(/decimal-file-mode/g)).toHaveLength(1);
});

test('cdktf synth at the root of the repository runs the examples', async () => {
  expect(await cdktf(ROOT, 'synth', '--output', path.join(cli.folder, 'out'))).toMatch(
    /Generated Terraform code[^]*shop/,
  );
});
