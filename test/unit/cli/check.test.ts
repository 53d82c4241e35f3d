import * as fs from 'node:fs';
import { version } from '../../../package.json';
import { cli, TestProject } from '../../support/command-line';
import { folderWith } from '../../support/stack';

const MODULE = `
function settings(stack, namespace) {
  return new SafeManifest(stack, 'settings', {
    manifest: {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'settings', namespace },
      datas: { a: 'b' },
    },
  });
}`;

describe('check with an app', () => {
  test('one mistake in a module of three stacks is reported once, at its line, and no output is written', async () => {
    const project = new TestProject(
      `${MODULE}
       console.log('building');
       for (const name of app.node.getContext('environments')) settings(stackNamed(name), name);`,
      {},
      { context: { environments: ['dev', 'staging', 'prod'] } },
    );
    fs.mkdirSync(project.path('docs'));
    const { code, stdout, stderr } = await project.run(['check', '--format', 'json'], { cwd: project.path('docs') });
    expect([code, stderr]).toEqual([1, 'building\n']);
    expect(JSON.parse(stdout).findings).toEqual([
      expect.objectContaining({
        rule: 'unknown-field',
        source: { file: '../main.ts', line: project.lineOf('datas') },
        constructs: ['dev/settings', 'staging/settings', 'prod/settings'],
      }),
    ]);
    expect(fs.existsSync(project.path('cdktf.out'))).toBe(false);
  });

  test('--strict fails on a chart and a kind that went unchecked', async () => {
    const project = new TestProject(`
      const stack = stackNamed('shop');
      new SafeHelmRelease(stack, 'cache', { name: 'cache', repository: 'https://charts.example', chart: 'redis', version: '1.0.0' });
      new SafeManifest(stack, 'gadget', { manifest: { apiVersion: 'example.com/v1', kind: 'Gadget', metadata: { name: 'a' } } });`);
    const [lenient, strict] = [await project.run(['check']), await project.run(['check', '--strict'])];
    expect([lenient.code, strict.code]).toEqual([0, 1]);
    expect(strict.stdout).toContain('--strict fails on what was not checked.');
    expect(lenient.stdout).toMatch(
      /^Not checked: 1 chart .*redis 1.0.0.*Gadget.example.com.*\nNo findings in 1 stack.\n$/,
    );
  });

  test('in a repository, annotations name files from its top', async () => {
    const project = new TestProject(`${MODULE}\nsettings(stackNamed('shop'), 'shop');`);
    const repository = folderWith({ '.git/HEAD': '' });
    fs.cpSync(project.folder, `${repository}/infra`, { recursive: true, verbatimSymlinks: true });
    const { stdout } = await cli(['check', '--format=github'], { cwd: `${repository}/infra` });
    expect(stdout).toContain(`::error file=infra/main.ts,line=${project.lineOf('datas')},title=unknown-field::`);
  });
});

test('check - reads standard input, and --strict fails on a warning', async () => {
  const input = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: b, a: c}\n';
  const { code, stdout } = await cli(['check', '--strict', '-'], { input });
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^<stdin>:4\n {2}warning {2}\[duplicate-key\]/)]);
});

describe('a failure to run gets a short answer', () => {
  const expectAnswer = ({ code, stdout, stderr }, answer: RegExp) => {
    expect([code, stdout, stderr]).toEqual([2, '', expect.stringMatching(answer)]);
    expect(stderr).not.toMatch(/node_modules\/(?!tsx)|node:internal/);
    expect(stderr.trim().split('\n').length).toBeLessThan(5);
  };

  test.each([
    [['check'], {}, /There is no cdktf.json/],
    [['types'], { 'cdktf.json': '{}' }, /has no "app"/],
    [['check', 'absent.yaml'], {}, /absent.yaml does not exist/],
    [['check', '.'], { 'cdktf.json': '{}' }, /is the folder of a project.*no path/],
    [['check', '--format', 'xml'], {}, /text, json, sarif, github/],
  ])('%s with the files %j', async (args, files, answer) => {
    expectAnswer(await cli(args, { cwd: folderWith(files) }), answer);
  });

  test('an app that throws', async () => {
    const project = new TestProject(`stackNamed('shop'); stackNamed('shop');`);
    expectAnswer(await project.run(['check']), /already a Construct with name 'shop'.*\n +at .*main.ts:\d+/);
  });

  test('no helm, and no kubectl', async () => {
    const release = `new SafeHelmRelease(stackNamed('shop'), 'a', { name: 'a', chart: 'oci://registry.example/a' });`;
    const env = { PATH: folderWith() };
    expectAnswer(await new TestProject(release, env).run(['pull']), /This needs helm, which is not on the PATH/);
    const manifest = new TestProject(`${MODULE}\nsettings(stackNamed('shop'), 'shop');`, env);
    expectAnswer(await manifest.run(['pull', '--cluster']), /This needs kubectl/);
  });
});

test('--help and --version succeed', async () => {
  expect(await cli(['--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/check[^]*pull[^]*types[^]*adopt/),
  });
  expect(await cli(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
});
