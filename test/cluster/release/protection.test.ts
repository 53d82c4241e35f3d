import { TerraformIterator } from 'cdktf';
import { Checks, SafeHelmRelease, SafeManifest, SafeManifestSet } from 'cdktf-safe-k8s';
import { succeeded } from '../../../scripts/cluster/run';
import { claim, job, statefulSet, stopped, uidsOf, withVariable } from '../../support/changes';
import { chartFolder } from '../../support/charts';
import { useCluster } from '../../support/cluster';
import { edited } from '../../support/fixtures';
import { configMap, crd, custom, deployment, namespace } from '../../support/objects';

const cluster = useCluster({ controllers: true });

const set = (sources, settings?) => (stack) => {
  settings?.(Checks.of(stack));
  new SafeManifestSet(stack, 'set', { sources });
};

test.each([
  ['tofu', { program: 'tofu' }],
  ['hcl', { hcl: true }],
  ['oldest', { program: 'oldest terraform' }],
] as const)('a claim is protected, and can be let go, with %s', async (name, options) => {
  const [data, key, plain] = [claim(name), configMap(`${name}-key`), configMap(name)];
  const protecting = (checks) => checks.protect({ kind: 'ConfigMap', name: key.metadata.name });
  const workspace = cluster.workspace(options);
  await workspace.deploy(set([data, key, plain], protecting));

  const described = `PersistentVolumeClaim default/${name}`;
  expect(await stopped(workspace, set([key, plain], protecting))).toContain(`${described} needs allowDeletion`);
  expect(await stopped(workspace, set([data, plain]))).toContain(`${name}-key needs allowDeletion`);
  const shared = edited(data, 'spec.accessModes', ['ReadWriteMany']);
  expect(await stopped(workspace, set([shared, key, plain], protecting))).toContain(`${described} is protected`);

  await withVariable('SAFE_K8S_ALLOW_DELETION', `PersistentVolumeClaim/default/${name}`, () =>
    workspace.deploy(set([key], protecting)),
  );
  expect(Object.values(await uidsOf(cluster, [data, key, plain]))).toEqual([
    'gone',
    expect.stringContaining('-'),
    'gone',
  ]);
});

test('an edit to an immutable field replaces the object, and writing out a default does not', async () => {
  const rbac = 'rbac.authorization.k8s.io';
  const objects = (word, defaults = {}) => [
    { ...deployment(word), metadata: deployment('web').metadata },
    statefulSet('db', word === 'old' ? '1Gi' : '2Gi'),
    {
      apiVersion: `${rbac}/v1`,
      kind: 'ClusterRoleBinding',
      metadata: { name: 'web' },
      roleRef: { kind: 'ClusterRole', name: word },
    },
    {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: 'disk' },
      provisioner: 'a.example/b',
      parameters: { word },
    },
    job('once', defaults),
  ];
  const workspace = cluster.workspace();
  await workspace.deploy(set(objects('old')));
  const before = await uidsOf(cluster, objects('old'));
  await workspace.deploy(set(objects('new', { terminationMessagePolicy: 'File', imagePullPolicy: 'IfNotPresent' })));
  const after = await uidsOf(cluster, objects('new'));
  expect(Object.keys(after).filter((key) => after[key] === before[key] || after[key] === 'gone')).toEqual(['Job once']);
  expect(after['Job once']).toBe(before['Job once']);
});

test('a StatefulSet that deletes its claims is replaced only after it has been told to retain them', async () => {
  const workspace = cluster.workspace();
  const program = (...given) => set([namespace('kept'), statefulSet('queue', ...(given as [string]))]);
  await workspace.deploy(program('1Gi', 'Delete'));
  expect(await stopped(workspace, program('2Gi', 'Delete'))).toContain('StatefulSet default/queue is protected');
  expect(await stopped(workspace, program('2Gi', 'Retain'))).toContain('First apply Retain with no other edit');
  await workspace.deploy(program('1Gi', 'Retain'));
  workspace.synth(program('2Gi', 'Retain'));
  expect(succeeded(await workspace.apply()).output).toContain('will be replaced');
});

test('a StatefulSet that deletes claims as it shrinks is not scaled down, in a manifest or in a chart', async () => {
  const sized = (name, spec) => {
    const whole = statefulSet(name, '1Gi');
    const persistentVolumeClaimRetentionPolicy = { whenScaled: 'Delete' };
    return { ...whole, spec: { ...whole.spec, persistentVolumeClaimRetentionPolicy, ...spec } };
  };
  const chart = chartFolder({ template: '{{ toYaml .Values.object }}', defaults: { object: {} } });
  const program = (fewer, unset, shifted, charted, allowed?) => (stack) => {
    for (const name of allowed ?? []) Checks.of(stack).allowDeletion({ kind: 'StatefulSet', name });
    set([sized('fewer', fewer), sized('unset', unset), sized('shifted', shifted)])(stack);
    const values = { object: sized('charted', charted) };
    new SafeHelmRelease(stack, 'charted', { name: 'charted', chart, wait: false, values });
  };
  const names = ['fewer', 'unset', 'shifted', 'charted'];
  const counts = () => Promise.all(names.map(async (name) => (await cluster.api.get(sized(name, {}))).spec.replicas));
  const [two, three] = [{ replicas: 2 }, { replicas: 3 }];
  const workspace = cluster.workspace();
  await workspace.deploy(program(three, three, three, three));

  const message = await stopped(workspace, program(two, {}, { ...three, ordinals: { start: 1 } }, two));
  for (const name of names) expect(message).toContain(`This takes pods from StatefulSet default/${name}`);
  expect(await counts()).toEqual([3, 3, 3, 3]);
  await workspace.deploy(program(two, { replicas: 4 }, three, two, ['fewer', 'charted']));
  expect(await counts()).toEqual([2, 4, 3, 2]);
});

test('each claim of a forEach is protected by its own name', async () => {
  const program = (names, allowed?) => (stack) => {
    if (allowed) Checks.of(stack).allowDeletion({ kind: 'PersistentVolumeClaim', name: allowed });
    const forEach = TerraformIterator.fromList(names);
    new SafeManifest(stack, 'claims', { manifest: claim(forEach.value), forEach });
  };
  const workspace = cluster.workspace();
  await workspace.deploy(program(['each-a', 'each-b']));
  expect(await stopped(workspace, program(['each-b', 'each-c']))).toContain('default/each-a needs allowDeletion');
  await workspace.deploy(program(['each-b', 'each-c'], 'each-a'));
  expect(await uidsOf(cluster, [claim('each-a')])).toEqual({ 'PersistentVolumeClaim each-a': 'gone' });
});

test('an object that stays in the program does not leave its release unnoticed, and one that goes needs nothing', async () => {
  await cluster.api.installCrd(crd('Fig'));
  const [fig, settings] = [custom('Fig', 'first'), configMap('leaving')];
  const program = (sources, objects) => (stack) =>
    new SafeManifestSet(stack, 'set', { sources, namespace: 'default', viaHelm: { name: 'figs', objects } });
  const workspace = cluster.workspace();
  await workspace.deploy(program([fig, settings], 'all'));
  expect(await stopped(workspace, program([fig, settings], 'custom'))).toContain(
    'ConfigMap default/leaving would be deleted',
  );
  await workspace.deploy(program([fig], 'all'));
  expect(await cluster.api.get(settings)).toBeUndefined();
});
