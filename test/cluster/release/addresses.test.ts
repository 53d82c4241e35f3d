/** The ways in which a resource's address changes, other than a refactor, and in which it gets an object that exists. */
import { Manifest } from '@cdktf/provider-kubernetes/lib/manifest';
import { NamespaceV1 } from '@cdktf/provider-kubernetes/lib/namespace-v1';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformVariable } from 'cdktf';
import { Checks, ConfigMapVolume, SafeHelmRelease, SafeManifest, SafeManifestSet, SafeSecret } from 'cdktf-safe-k8s';
import { succeeded } from '../../../scripts/cluster/run';
import { claim, programChart, stopped, uidsOf } from '../../support/changes';
import { useCluster } from '../../support/cluster';
import { configMap, crd, custom, namespace, secret } from '../../support/objects';

const cluster = useCluster({ controllers: true });

const safe = (stack, id, manifest, props = {}) => new SafeManifest(stack, id, { manifest, ...props });
const variable = (stack, value) => new TerraformVariable(stack, `v-${value}`, { default: value }).stringValue;

/** Applies one program and then the other, and expects the objects to live through it. */
async function expectKept(objects, before, after, options = {}) {
  const workspace = cluster.workspace(options);
  workspace.synth(before);
  succeeded(await workspace.apply());
  const uids = await uidsOf(cluster, objects);
  expect(Object.values(uids)).not.toContain('gone');
  await workspace.deploy(after);
  expect(await uidsOf(cluster, objects)).toEqual(uids);
  return workspace;
}

test.each([{ hcl: false }, { hcl: true }])('each change of address keeps its claim, with %j', async (options) => {
  const named = (name) => claim(`${name}-${options.hcl}`);
  const [raw, token, fixed, target, imported] = ['raw', 'token', 'fixed', 'target', 'imported'].map(named);
  await cluster.api.apply(imported);
  await expectKept(
    [raw, token, fixed, target, imported],
    (stack) => {
      // cdktf writes no valid HCL for a raw manifest.
      if (options.hcl) safe(stack, 'raw', raw).overrideLogicalId('old_raw');
      else new Manifest(stack, 'old_raw', { manifest: raw });
      safe(stack, 'token', token);
      safe(stack, 'fixed', fixed).overrideLogicalId('first');
      safe(stack, 'old', target);
    },
    (stack) => {
      safe(stack, 'raw', raw).moveFromId('kubernetes_manifest.old_raw');
      safe(stack, 'token', claim(variable(stack, token.metadata.name))).moveFromId(
        `kubernetes_manifest.PersistentVolumeClaim__default__${token.metadata.name}`,
      );
      safe(stack, 'fixed', fixed).moveFromId('kubernetes_manifest.first');
      safe(stack, 'old', target).moveTo('target');
      safe(stack, 'new', target).addMoveTarget('target');
      safe(stack, 'imported', imported).importFrom(
        `apiVersion=v1,kind=PersistentVolumeClaim,namespace=default,name=${imported.metadata.name}`,
      );
    },
    options,
  );
});

test('a provider that gains an alias keeps its objects', async () => {
  await expectKept(
    [claim('alias')],
    (stack) => safe(stack, 'data', claim('alias')),
    (stack) =>
      safe(stack, 'data', claim('alias'), { provider: new KubernetesProvider(stack, 'edge', { alias: 'edge' }) }),
  );
});

test.each([['core'], [undefined]])(
  'a provider whose alias becomes %s keeps its objects, with a move',
  async (alias) => {
    const object = claim(`alias-${alias}`);
    const on = (stack, alias) =>
      safe(stack, 'data', object, { provider: alias && new KubernetesProvider(stack, alias, { alias }) });
    const moved = (stack) =>
      on(stack, alias).moveFromId(`kubernetes_manifest.edge__PersistentVolumeClaim__default__${object.metadata.name}`);
    const workspace = cluster.workspace();
    await workspace.deploy((stack) => on(stack, 'edge'));
    const uids = await uidsOf(cluster, [object]);

    await workspace.deploy(moved);
    await workspace.deploy((stack) => on(stack, alias));
    expect(await uidsOf(cluster, [object])).toEqual(uids);
    expect(await stopped(workspace, () => {})).toContain('needs allowDeletion');
  },
);

test('a construct with a token in its name is renamed only with a move', async () => {
  const named = (id) => (stack) => safe(stack, id, claim(variable(stack, 'renamed')));
  const workspace = await expectKept([claim('renamed')], named('first'), (stack) =>
    named('second')(stack).moveFromId('kubernetes_manifest.first'),
  );
  await workspace.deploy(named('second'));
  expect(await stopped(workspace, named('third'))).toContain(
    'PersistentVolumeClaim default/renamed needs allowDeletion',
  );
});

test('a name that becomes a token, with no move, stops the plan', async () => {
  const workspace = cluster.workspace();
  await workspace.deploy((stack) => safe(stack, 'data', claim('literal')));
  const message = await stopped(workspace, (stack) => safe(stack, 'data', claim(variable(stack, 'literal'))));
  expect(message).toContain('PersistentVolumeClaim default/literal needs allowDeletion');
});

test('a name that stops being a token keeps its object', async () => {
  await expectKept(
    [claim('was-token')],
    (stack) => safe(stack, 'data', claim(variable(stack, 'was-token'))),
    (stack) => safe(stack, 'data', claim('was-token')),
  );
});

test('a CRD that corrects a guessed scope keeps the object', async () => {
  const definition = crd('GoldClass');
  await cluster.api.installCrd(definition);
  const object = custom('GoldClass', 'first', {}, { namespace: 'default' });
  const set = (stack) => new SafeManifestSet(stack, 'set', { sources: [object], namespace: 'default' });
  await expectKept([object], set, (stack) => {
    Checks.of(stack).addCrds(definition);
    set(stack);
  });
});

test.each([{}, { program: 'tofu', hcl: true }] as const)(
  "adopt takes over what exists and creates what doesn't, with %j",
  async (options) => {
    const [old, fresh] = ['old', 'fresh'].map((age) => `${age}-${'hcl' in options}`);
    const existing = [configMap(old), configMap(`${old}-files`), secret(old, { stringData: { a: 'b' } })];
    for (const object of existing) await cluster.api.apply(object);
    succeeded(await cluster.plane.helm(['install', `${old}-release`, programChart('store')]));
    const objects = [...existing, claim(`${old}-release`)];
    const uids = await uidsOf(cluster, objects);

    const workspace = cluster.workspace(options);
    await workspace.deploy((stack) => {
      for (const name of [old, fresh]) {
        const props = { namespace: 'default', adopt: true };
        safe(stack, name, configMap(name, { a: 'edited' }), { adopt: true });
        new SafeSecret(stack, `${name}-secret`, { name, data: { a: 'edited' }, ...props });
        new ConfigMapVolume(stack, `${name}-files`, { name: `${name}-files`, files: { a: 'edited' }, ...props });
        const release = { name: `${name}-release`, chart: programChart('store'), wait: false, ...props };
        new SafeHelmRelease(stack, `${name}-release`, release);
      }
    });
    expect(await uidsOf(cluster, objects)).toEqual(uids);
    for (const name of [old, fresh, `${old}-files`, `${fresh}-files`]) {
      expect((await cluster.get('v1', 'ConfigMap', name)).data).toEqual({ a: 'edited' });
    }
    expect((await cluster.get('v1', 'Secret', old)).data).toEqual({ a: btoa('edited') });
  },
);

test('with adopt, an object passes to a resource of another type', async () => {
  await expectKept(
    [namespace('typed'), configMap('retyped')],
    (stack) => {
      new NamespaceV1(stack, 'team', { metadata: { name: 'typed' } });
      safe(stack, 'settings', configMap('retyped'));
    },
    (stack) => {
      safe(stack, 'team', namespace('typed'), { adopt: true });
      new ConfigMapVolume(stack, 'files', { name: 'retyped', namespace: 'default', files: { a: 'b' }, adopt: true });
    },
  );
});

test('with adopt, a set moves into a release, and a later edit applies', async () => {
  const sources = (data) => [claim('moved'), configMap('moved', data), secret('moved', { stringData: data })];
  const set = (data, props) => (stack) => new SafeManifestSet(stack, 'set', { sources: sources(data), ...props });
  const viaHelm = { viaHelm: { name: 'moved', objects: 'all' }, adopt: true };
  const both = { a: '1', b: '2' };
  const workspace = await expectKept(sources(both), set(both, {}), set(both, viaHelm));
  await workspace.deploy(set({ a: '3' }, viaHelm));
  expect((await cluster.get('v1', 'ConfigMap', 'moved')).data).toEqual({ a: '3' });
});

test('a custom resource moves to another version by the steps that the plan gives', async () => {
  const { spec, ...definition } = crd('Safe');
  const versions = [{ ...spec.versions[0], name: 'v1beta1', storage: false }, ...spec.versions];
  await cluster.api.installCrd({ ...definition, spec: { ...spec, versions } });
  const object = custom('Safe', 'main', { storage: '1Gi' }, { namespace: 'default' });
  const program = (version, adopt) => (stack) =>
    safe(stack, 'safe', { ...object, apiVersion: `tests.example/${version}` }, { adopt });
  const workspace = cluster.workspace();
  await workspace.deploy(program('v1beta1', false));
  const uids = await uidsOf(cluster, [object]);

  const [, command] = /run "terraform (state rm .*?)"/.exec(await stopped(workspace, program('v1', false)));
  succeeded(await workspace.terraform(command.split(' ')));
  await workspace.deploy(program('v1', true));
  expect(await uidsOf(cluster, [object])).toEqual(uids);
});

test('adopt takes over a Secret that has no data', async () => {
  await cluster.api.apply(secret('empty'));
  const program = (data) => (stack) =>
    new SafeSecret(stack, 'empty', { name: 'empty', namespace: 'default', data, adopt: true });
  const workspace = await expectKept([secret('empty')], program({}), program({}));
  await workspace.deploy(program({ key: new Uint8Array([255]) }));
  expect((await cluster.api.get(secret('empty'))).data).toEqual({ key: '/w==' });
});

test("another stack's adopt does not have this one delete a claim that is at an address of its own", async () => {
  const workspace = cluster.workspace();
  await workspace.deploy((stack) => safe(stack, 'data', claim('own-address')).overrideLogicalId('data'));
  const moved = (stack) =>
    safe(workspace.addStack(stack.node.root, 'other'), 'data', claim('own-address'), { adopt: true });
  expect(await stopped(workspace, moved)).toContain('first run terraform state rm');
  expect(Object.values(await uidsOf(cluster, [claim('own-address')]))).not.toContain('gone');
});
