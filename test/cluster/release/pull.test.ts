import { once } from 'node:events';
import * as fs from 'node:fs';
import * as http from 'node:http';
import type { AddressInfo } from 'node:net';
import * as path from 'node:path';
import { succeeded } from '../../../scripts/cluster/run';
import { tool } from '../../../scripts/cluster/tools';
import { ChartRepository } from '../../support/chart-repository';
import { useCluster } from '../../support/cluster';
import { TestProject } from '../../support/command-line';
import { gadget, gadgetCrd } from '../../support/gadgets';
import { folderWith } from '../../support/stack';

const cluster = useCluster();
const PASSWORD = `s3cr3t '"$(x)/@é`;
const CHART = {
  defaults: { port: 80 },
  template:
    'apiVersion: v1\nkind: Service\nmetadata: {name: {{ .Release.Name }}}\nspec: {ports: [{port: {{ .Values.port }}}]}',
};
let open: ChartRepository, closed: ChartRepository, certificate: string, spy: string, env: NodeJS.ProcessEnv;

beforeAll(async () => {
  // The API server's own certificate is valid for loopback.
  certificate = path.join(cluster.plane.directory, 'apiserver.crt');
  const tls = { cert: fs.readFileSync(certificate), key: fs.readFileSync(certificate.replace(/crt$/, 'key')) };
  open = await new ChartRepository().add('web', '1.0.0', CHART).add('web', '1.1.0', CHART).start();
  closed = await new ChartRepository({ tls, login: `me:${PASSWORD}` }).add('web', '1.0.0', CHART).start();
  // This helm writes down its arguments, and the command's scratch files as they are at that moment.
  spy = folderWith({ 'tmp/.keep': '' });
  const script = `#!/bin/sh\n"${tool('helm')}" "$@"; code=$?\n{ echo "$@"; grep -ra -D skip "" "${spy}"/tmp/cdktf*; } >> "${spy}/log" 2>&1\nexit $code\n`;
  fs.writeFileSync(path.join(spy, 'helm'), script, { mode: 0o700 });
  const PATH = [path.dirname(tool('kubectl')), process.env.PATH].join(path.delimiter);
  env = { ...cluster.plane.env, PATH, SAFE_K8S_HELM: path.join(spy, 'helm'), TMPDIR: path.join(spy, 'tmp') };
});
afterAll(() => Promise.all([open?.stop(), closed?.stop()]));

const release = (name: string, props: object, more = '') =>
  `new SafeHelmRelease(stack, '${name}', { name: '${name}', ...${JSON.stringify(props)}, ${more} });`;
const manifest = (object: object, stack = 'stack', id = 'a') =>
  `new SafeManifest(${stack}, '${id}', { manifest: ${JSON.stringify(object)} });`;
const inStack = (...lines: string[]) => `const stack = stackNamed('shop');\n${lines.join('\n')}`;
const chartsOf = (project: TestProject) =>
  project.saved().flatMap((file) => /^charts\/(.*)-\w{8}\.tgz$/.exec(file)?.[1] ?? []);

async function reportOf(project: TestProject) {
  const { findings, skipped } = JSON.parse((await project.run(['check', '--format=json'])).stdout);
  return {
    findings: findings.map(({ severity, rule, constructs, path }) => `${severity} ${rule} ${constructs} ${path}`),
    skipped,
  };
}

describe('pull', () => {
  const web = (version: string, values = {}) => release('web', { repository: open.url, chart: 'web', version, values });

  test('it works in an app with errors, skips what it has, and drops what is no longer used', async () => {
    const project = new TestProject(inStack(web('1.0.0', { port: 70000 }), manifest({ kind: 'Pod' })), env);
    expect(succeeded(await project.run(['pull']))).toMatchObject({
      stdout: '',
      output: expect.stringContaining('[1/1] Pulling web 1.0.0'),
    });
    const { findings, skipped } = await reportOf(project);
    expect([skipped.charts, findings]).toEqual([[], expect.arrayContaining(['error out-of-range shop/web port'])]);

    const requests = open.requests.length;
    succeeded(await project.run(['pull']));
    expect(open.requests).toHaveLength(requests);

    project.write(inStack(web('1.1.0')));
    succeeded(await project.run(['pull']));
    expect(project.saved()).toEqual(['.gitignore', expect.stringMatching(/^charts\/web-1.1.0-/)]);
  });

  test('a repository that is down, or that sends no chart, leaves no file and stops no other chart', async () => {
    const down = await new ChartRepository().start();
    const repository = down.url;
    await down.stop();
    open.files.set('/page.tgz', '<html>Sign in</html>');
    const others = [
      release('a', { repository, chart: 'a', version: '1.0.0' }),
      release('b', { chart: `${open.url}/page.tgz` }),
    ];
    const project = new TestProject(inStack(...others, web('1.0.0')), env);
    const { code, stderr } = await project.run(['pull']);
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(/connection refused[^]*not a usable chart[^]*2 charts of 3 could not/),
    ]);
    expect(project.saved()).toEqual(['.gitignore', expect.stringMatching(/^charts\/web-1.0.0-/)]);
  });

  test('credentials work for HTTP and OCI, and reach no argument list, output or file', async () => {
    const pinned = { chart: 'web', version: '1.0.0', repositoryCaFile: certificate };
    const login = { repositoryUsername: 'me', repositoryPassword: PASSWORD };
    const inUrl = closed.url.replace('//', `//me:${encodeURIComponent(PASSWORD)}@`);
    const registries = [{ url: `oci://${closed.host}`, username: 'me', password: PASSWORD }];
    const project = new TestProject(
      `const stack = stackNamed('shop', {}, ${JSON.stringify({ registries })});
       const password = new TerraformVariable(stack, 'password', { sensitive: true });
       ${release('http', { ...pinned, ...login, repository: closed.url }, 'repositoryPassword: password.stringValue')}
       ${release('oci', { ...pinned, ...login, repository: `oci://${closed.host}/charts` })}
       ${release('provider', { ...pinned, chart: `oci://${closed.host}/charts/web` })}
       ${release('archive', { chart: `${inUrl}/web-1.0.0.tgz?signature=s3cr3t`, repositoryCaFile: certificate })}`,
      { ...env, TF_VAR_password: PASSWORD },
    );
    const { output } = succeeded(await project.run(['pull']));
    expect(chartsOf(project)).toEqual(Array(4).fill('web-1.0.0'));
    expect(closed.requests).toContain('/web-1.0.0.tgz?signature=s3cr3t');
    const log = fs.readFileSync(path.join(spy, 'log'), 'utf8');
    expect(log).toContain('cdktf-safe-k8s-index.yaml');
    const files = project.saved().map((file) => file + fs.readFileSync(project.path(`safe-k8s/${file}`)));
    expect([output, log, ...files].join()).not.toMatch(new RegExp(`s3cr3t|${btoa('me:s3cr3t')}`));
  });

  test('the login of a repository that Helm knows is used', async () => {
    const flags = [`--ca-file=${certificate}`, '--username=me', `--password=${PASSWORD}`];
    succeeded(await cluster.plane.helm(['repo', 'add', 'mine', closed.url, ...flags]));
    const releases = [
      release('a', { repository: closed.url, chart: 'web', version: '1.0.0' }),
      release('b', { chart: 'mine/web' }),
    ];
    const project = new TestProject(inStack(...releases), env);
    succeeded(await project.run(['pull']));
    expect(chartsOf(project).sort()).toEqual(['web', 'web-1.0.0']);
  });
});

describe('pull --cluster', () => {
  const configMap = (more: object) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'a', namespace: 'default' },
    ...more,
  });
  const novelty = (more: object) => ({ apiVersion: 'v1', kind: 'Novelty', metadata: { name: 'a' }, ...more });

  /** The control plane as a later version would answer: with a new field, a new kind, and no batch API. */
  async function laterVersion(url: string) {
    const { body } = await cluster.api.request('GET', url);
    if (url === '/version') body.gitVersion = 'v1.45.2-eks-1';
    if (url === '/apis') body.groups = body.groups.filter(({ name }) => name !== 'batch');
    if (url === '/api/v1')
      body.resources.push({ name: 'novelties', kind: 'Novelty', namespaced: false, verbs: ['patch'] });
    if (url === '/openapi/v3/api/v1') {
      const known = body.components.schemas['io.k8s.api.core.v1.ConfigMap'];
      known.properties.sealed = { type: 'boolean' };
      const kinds = [{ group: '', version: 'v1', kind: 'Novelty' }];
      body.components.schemas['io.k8s.api.core.v1.Novelty'] = { ...known, 'x-kubernetes-group-version-kind': kinds };
    }
    return JSON.stringify(body);
  }

  test('each cluster has its own version, APIs, CRDs and built-in schemas', async () => {
    await cluster.api.installCrd(gadgetCrd());
    const later = http.createServer(async ({ url }, response) => {
      response.setHeader('content-type', 'application/json').end(await laterVersion(url.replace(/\?.*/, '')));
    });
    await once(later.listen(0, '127.0.0.1'), 'listening');
    const config = JSON.parse(fs.readFileSync(cluster.plane.kubeconfig, 'utf8'));
    config.clusters.push({
      name: 'next',
      cluster: { server: `http://127.0.0.1:${(later.address() as AddressInfo).port}` },
    });
    config.contexts.push({ name: 'next', context: { cluster: 'next' } });
    const kubeconfig = path.join(folderWith({ config: JSON.stringify(config) }), 'config');
    const job = { apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'a', namespace: 'default' } };
    const project = new TestProject(
      `const [now, next] = [stackNamed('now'), stackNamed('next', { configContext: 'next' })];
       ${manifest(gadget({ size: 'large' }), 'now', 'gadget')}
       ${manifest(configMap({ sealed: true }), 'now', 'field')}
       ${manifest(configMap({ sealed: true, invented: true }), 'next', 'field')}
       ${manifest(novelty({ immutable: [] }), 'next', 'kind')}
       ${manifest(job, 'next', 'job')}`,
      { ...env, KUBECONFIG: kubeconfig, KUBE_CONFIG_PATH: kubeconfig },
    );
    try {
      succeeded(await project.run(['pull', '--cluster']));
    } finally {
      await once(later.close(), 'close');
    }
    const saved = [
      '.gitignore',
      'clusters/default/cluster.json',
      'clusters/default/crds/gadgets.example.com.json',
      'clusters/next/cluster.json',
      'clusters/next/schemas.json',
    ];
    expect(project.saved()).toEqual(saved);
    expect(await reportOf(project)).toEqual({
      findings: [
        'error wrong-type now/gadget spec.size',
        'error unknown-field now/field sealed',
        'error unknown-field next/field invented',
        'error wrong-type next/kind immutable',
        'error api-not-served next/job apiVersion',
      ],
      skipped: { charts: [], kinds: [], clusters: [] },
    });

    const { code, stderr } = await project.run(['pull', '--cluster', 'next']);
    expect([code, stderr, project.saved()]).toEqual([
      2,
      expect.stringMatching(/kubectl failed with the context next .*refused/),
      saved,
    ]);
  });
});
