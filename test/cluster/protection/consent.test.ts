/** Consent covers what it names, and nothing that the program still has. */
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { Fn, TerraformIterator, TerraformVariable } from 'cdktf';
import { Checks, SafeManifest, SafeManifestSet } from 'cdktf-safe-k8s';
import { succeeded } from '../../../scripts/cluster/run';
import { claim, refused, stopped, uidsOf } from '../../support/changes';
import { useCluster } from '../../support/cluster';
import { edited } from '../../support/fixtures';
import { configMap, crd, custom, namespace } from '../../support/objects';

const cluster = useCluster({ controllers: true });

const inGroup = (group, definition) => ({
  ...definition,
  metadata: { name: `${definition.spec.names.plural}.${group}` },
  spec: { ...definition.spec, group },
});
const inDefault = { namespace: 'default' };
const objectOf = (group, kind, name) => ({ ...custom(kind, name, {}, inDefault), apiVersion: `${group}/v1` });
const uidList = async (objects) =>
  Promise.all(objects.map(async (each) => Object.values(await uidsOf(cluster, [each]))[0]));

test('a custom resource is protected unless its kind is known to hold no data, and consent tells groups apart', async () => {
  const kinds = [
    ['a.example', 'postgresql'],
    ['b.example', 'postgresql'],
    ['a.example', 'Banner'],
    ['monitoring.coreos.com', 'ServiceMonitor'],
  ];
  for (const [group, kind] of kinds) await cluster.api.installCrd(inGroup(group, crd(kind)));
  const objects = kinds.map(([group, kind]) => objectOf(group, kind, 'main'));
  const program = (sources, group?) => (stack) => {
    const checks = Checks.of(stack).unprotect({ kind: 'Banner' });
    if (group !== undefined) checks.allowDeletion({ kind: 'postgresql', name: 'main', ...(group && { group }) });
    for (const manifest of sources) new SafeManifest(stack, `${manifest.apiVersion}-${manifest.kind}`, { manifest });
  };
  const workspace = cluster.workspace();
  await workspace.deploy(program(objects));
  const uids = await uidList(objects);

  expect(await stopped(workspace, program(objects.slice(1)))).toContain('postgresql default/main needs allowDeletion');
  expect(() => workspace.synth(program(objects, ''))).toThrow('[ambiguous-consent]');
  for (const group of ['', 'a.example']) expect(await stopped(workspace, program([], group))).toContain('b.example');
  await workspace.deploy(program([objects[1]], 'a.example'));
  expect(await uidList(objects)).toEqual(['gone', uids[1], 'gone', 'gone']);
  expect(await stopped(workspace, program([], 'a.example'))).toContain('b.example');
});

test('what owns other objects stays, and a slip in consent or protect is refused', async () => {
  const kinds = [
    ['kustomize.toolkit.fluxcd.io', 'Kustomization'],
    ['helm.toolkit.fluxcd.io', 'HelmRelease'],
    ['argoproj.io', 'Application'],
    ['s3.services.k8s.aws', 'Bucket'],
  ];
  for (const [group, kind] of kinds) await cluster.api.installCrd(inGroup(group, crd(kind)));
  const objects = kinds.map(([group, kind]) => objectOf(group, kind, 'owner'));
  const program = (sources, settings?) => (stack) => {
    const set = new SafeManifestSet(stack, 'set', { sources });
    settings?.(set, stack);
  };
  const workspace = cluster.workspace();
  await workspace.deploy(program(objects));
  const uids = await uidList(objects);

  const message = await stopped(workspace, program([configMap('left')]));
  for (const [, kind] of kinds) expect(message).toContain(`${kind} default/owner needs allowDeletion`);
  const blanket = (set) => Checks.of(set).allowDeletion();
  expect(() => workspace.synth(program([configMap('left')], blanket))).toThrow(/allowDeletion.* stack/s);
  const misspelt = (_, stack) => Checks.of(stack).protect({ kind: 'ConfigMap', name: 'lefft' });
  expect(() => workspace.synth(program([configMap('left')], misspelt))).toThrow('[protect-matches-nothing]');
  expect([await uidList(objects), uids]).toEqual([uids, expect.not.arrayContaining(['gone'])]);
});

describe('with a second cluster', () => {
  const second = useCluster();

  test("adopt there doesn't have this cluster's stack forget its claim of that name", async () => {
    const [manifest, workspace] = [claim('namesake'), cluster.workspace()];
    const program = (isHere) => (stack) => {
      const there = workspace.addStack(stack.node.root, 'there');
      Checks.of(stack).targetCluster('here');
      Checks.of(there).targetCluster('there');
      if (isHere) new SafeManifest(stack, 'data', { manifest });
      new SafeManifest(there, 'data', { manifest, adopt: true });
    };
    await second.api.apply(manifest);
    await workspace.deploy(program(true));
    const both = () => Promise.all([cluster, second].map((each) => uidsOf(each, [manifest])));
    const uids = await both();
    const adopted = await workspace.terraform(['apply', '-auto-approve', '-no-color'], 'there', second.plane.env);
    expect(succeeded(adopted).output).toContain('1 imported');

    expect(await stopped(workspace, program(false))).toContain('default/namesake needs allowDeletion');
    expect(await both()).toEqual(uids);
  });
});

test('consent frees the object of one provider, and not that of another', async () => {
  const program = (aliases, cluster?) => (stack) => {
    if (cluster !== undefined)
      Checks.of(stack).allowDeletion({ kind: 'PersistentVolumeClaim', name: 'twin', ...(cluster && { cluster }) });
    for (const alias of ['east', 'west']) {
      const provider = new KubernetesProvider(stack, alias, { alias });
      // Both providers reach the one control plane, so the second takes the same claim over.
      const props = { manifest: claim('twin'), provider, adopt: alias === 'west' };
      if (aliases.includes(alias)) new SafeManifest(stack, `${alias}-data`, props);
    }
  };
  const workspace = cluster.workspace();
  for (const aliases of [['east'], ['east', 'west']]) await workspace.deploy(program(aliases));
  const uids = await uidsOf(cluster, [claim('twin')]);
  expect(await stopped(workspace, program([], ''))).toContain('default/twin of provider east needs allowDeletion');
  expect(await stopped(workspace, program([], 'east'))).toContain('default/twin of provider west needs allowDeletion');
  expect(await uidsOf(cluster, [claim('twin')])).toEqual(uids);
});

test('a Namespace stays while this stack or another has a protected object in it', async () => {
  const [home, here, there] = [
    namespace('home'),
    claim('here', { namespace: 'home' }),
    claim('there', { namespace: 'home' }),
  ];
  const workspace = cluster.workspace();
  const program = (sources, consent?) => (stack) => {
    consent?.(Checks.of(stack));
    for (const manifest of sources) new SafeManifest(stack, manifest.metadata.name, { manifest });
    new SafeManifest(workspace.addStack(stack.node.root, 'other'), 'there', { manifest: there });
  };
  await workspace.deploy(program([home, here]));
  succeeded(await workspace.apply('other'));
  const uids = await uidsOf(cluster, [home, here, there]);
  const named = (checks) => checks.allowDeletion({ kind: 'Namespace', name: 'home' });
  const all = (checks) => checks.allowDeletion();

  expect(await stopped(workspace, program([here], named))).toContain(
    'Namespace home would take PersistentVolumeClaim home/here',
  );
  expect(await stopped(workspace, program([], all))).toContain(
    'would take PersistentVolumeClaim home/there of stack other',
  );
  workspace.synth(program([home, here], all));
  expect(refused(await workspace.destroy())).toContain('Namespace__home has lifecycle.prevent_destroy');
  expect(await uidsOf(cluster, [home, here, there])).toEqual(uids);

  workspace.synth(program([home, here]));
  workspace.allowDeletion();
  expect(succeeded(await workspace.destroy('other')).output).toContain('Destroy complete');
  succeeded(await workspace.destroy());
  expect(Object.values(await uidsOf(cluster, [home, here, there]))).toEqual(['gone', 'gone', 'gone']);
});

test('a manifest that is one token is protected by the kind that it turns out to have', async () => {
  const program = (stack) => {
    const forEach = TerraformIterator.fromMap(new TerraformVariable(stack, 'files', {}).value);
    new SafeManifest(stack, 'objects', { manifest: Fn.jsondecode(forEach.value), forEach });
  };
  const [data, settings] = [claim('by-token'), configMap('by-token')].map((object) => JSON.stringify(object));
  const workspace = cluster.workspace();
  for (const files of [{ data, settings }, { data }]) {
    workspace.variables = { files };
    await workspace.deploy(program);
  }
  workspace.variables = { files: {} };
  expect(await stopped(workspace, program)).toContain('PersistentVolumeClaim default/by-token needs allowDeletion');

  // Nothing of the library is left in the program, and the plan warns of the consent that is in the output.
  await expect(stopped(workspace, () => undefined)).resolves.toContain('needs allowDeletion');
  workspace.allowDeletion();
  expect(succeeded(await workspace.apply()).output).toContain('synthesized with consent to delete every');
  expect(await uidsOf(cluster, [claim('by-token')])).toEqual({ 'PersistentVolumeClaim by-token': 'gone' });
});

test("a field may join a CRD's schema, and may not leave it", async () => {
  const withFields = (...names) =>
    edited(crd('Table'), 'spec.versions[0].schema.openAPIV3Schema.properties.spec', {
      type: 'object',
      properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
    });
  const program = (definition) => (stack) => new SafeManifestSet(stack, 'set', { sources: [definition] });
  const workspace = cluster.workspace();
  await workspace.deploy(program(withFields('rows')));
  const table = custom('Table', 'main', { rows: 'many' }, inDefault);
  await cluster.api.apply(table);
  expect(await stopped(workspace, program(withFields('columns')))).toContain('no longer has spec.rows in v1');
  for (const definition of [withFields('rows', 'columns'), crd('Table')]) await workspace.deploy(program(definition));
  expect((await cluster.api.get(table)).spec).toEqual(table.spec);
});

test('consent to a Namespace does not take a claim whose namespace is a variable', async () => {
  const program = (isRemoved) => (stack) => {
    if (isRemoved) Checks.of(stack).allowDeletion({ kind: 'Namespace', name: 'team' });
    const dependsOn = isRemoved ? [] : [new SafeManifest(stack, 'team', { manifest: namespace('team') })];
    const { stringValue } = new TerraformVariable(stack, 'namespace', { default: 'team' });
    new SafeManifest(stack, 'data', { manifest: claim('data', { namespace: stringValue }), dependsOn });
  };
  const workspace = cluster.workspace();
  await workspace.deploy(program(false));
  expect(await stopped(workspace, program(true))).toContain('lies in a Namespace that allowDeletion names');
  expect(await uidList([claim('data', { namespace: 'team' })])).not.toContain('gone');
});
