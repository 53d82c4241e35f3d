import { DataResource, TerraformVariable, Token } from 'cdktf';
import { Checks, SafeManifestSet } from 'cdktf-safe-k8s';
import { randomBytes } from 'node:crypto';
import { succeeded } from '../../../scripts/cluster/run';
import { useCluster } from '../../support/cluster';
import { configMap, crd, custom, deployment, namespace } from '../../support/objects';
import { errorsOf } from '../../support/stack';

const cluster = useCluster({ controllers: true });
const all = (name) => ({ name, objects: 'all' as const });

test.each([
  ['Plum', 'custom'],
  ['Pear', 'all'],
] as const)('a namespace, the CRD of %s and its objects arrive in one apply with %s', async (kind, objects) => {
  const name = kind.toLowerCase();
  const workspace = cluster.workspace();
  workspace.variables = { key: 'a.b', size: 52428800, words: ['x,y', '{{ z }}'] };
  const program = (color, more) => (stack) => {
    const variable = (id, type) => new TerraformVariable(stack, id, { type });
    const late = new DataResource(stack, 'late');
    late.addOverride('input', { text: 'late "one"' });
    const spec = {
      color,
      [variable('key', 'string').stringValue]: variable('size', 'number').numberValue,
      words: variable('words', 'list(string)').listValue,
      late: Token.asAny(late.interpolationForAttribute('output')),
      exact: 9007199254740993n,
      nothing: null,
    };
    const sources = [custom(kind, 'first', spec), ...more, crd(kind), namespace(name)];
    Checks.of(stack).unprotect({ kind });
    new SafeManifestSet(stack, 'set', { sources, namespace: name, viaHelm: { name, objects } });
  };
  const live = (objectName) => cluster.get('tests.example/v1', kind, objectName, name);

  await workspace.deploy(program('crimson', [custom(kind, 'second')]));
  expect((await live('first')).spec).toMatchObject({
    'a.b': 52428800,
    words: ['x,y', '{{ z }}'],
    late: { text: 'late "one"' },
    nothing: null,
  });
  const exact = ['get', kind, 'first', '--namespace', name, '--output', 'jsonpath={.spec.exact}'];
  expect((await cluster.plane.kubectl(exact)).stdout).toBe('9007199254740993');
  expect(await live('second')).toBeDefined();

  workspace.synth(program('violet', []));
  expect((await workspace.plan()).output).toMatch(/crimson[^]*violet/);
  await workspace.deploy(program('violet', []));
  expect((await live('first')).spec.color).toBe('violet');
  expect(await live('second')).toBeUndefined();

  await workspace.deploy((stack) => {
    const sources = [crd(kind), namespace(name)];
    new SafeManifestSet(stack, 'set', { sources, namespace: name, viaHelm: { name, objects } });
    Checks.of(stack).allowDeletion({ kind: 'HelmRelease', name, namespace: name });
  });
  expect(await live('first')).toBeUndefined();
  workspace.allowDeletion();
  succeeded(await workspace.destroy());
  expect(await cluster.api.get(crd(kind))).toBeUndefined();
});

test("with 'all', a plan needs no cluster", async () => {
  const workspace = cluster.workspace();
  workspace.synth((stack) => {
    // What a cluster that the same apply creates would give.
    const host = new DataResource(stack, 'cluster').id;
    stack.node.findChild('kubernetes').addOverride('host', host);
    stack.node.findChild('helm').addOverride('kubernetes', { host });
    const sources = [namespace('later'), crd('Fig'), custom('Fig', 'a'), deployment('web')];
    new SafeManifestSet(stack, 'set', { sources, namespace: 'later', viaHelm: all('later') });
  });
  const { code, output } = await workspace.terraform(['plan', '-no-color'], 'main', {
    KUBE_CONFIG_PATH: '',
    KUBECONFIG: '',
  });
  expect({ code, output }).toEqual({
    code: 0,
    output: expect.stringMatching(/(# helm_release\.\S+ will be created[^]*){3}/),
  });
});

test('the size at which a release is refused is close to where Helm fails', async () => {
  const program = (name, kibibytes) => (stack) => {
    const sources = [configMap(name, { noise: randomBytes(kibibytes * 1024).toString('base64') })];
    new SafeManifestSet(stack, name, { sources, viaHelm: all(name) });
  };
  expect(errorsOf(program('over', 390))).toEqual(['release-too-large viaHelm']);
  await cluster.workspace().deploy(program('under', 370));
  const record = await cluster.get('v1', 'Secret', 'sh.helm.release.v1.under.v1');
  expect(Buffer.from(record.data.release, 'base64').length).toBeGreaterThan(950 * 1024);
});
