import { Manifest } from '@cdktf/provider-kubernetes/lib/manifest';
import { SafeManifest, SafeManifestSet } from 'cdktf-safe-k8s';
import { setTimeout as sleep } from 'node:timers/promises';
import { succeeded } from '../../../scripts/cluster/run';
import { useCluster } from '../../support/cluster';
import { job, pod } from '../../support/workloads';

const cluster = useCluster({ admitsServiceAccounts: true, controllers: ['ttl-after-finished'] });
const kubectl = async (command) => succeeded(await cluster.plane.kubectl(command.split(' ')));
const named = (name, object) => ({ ...object, metadata: { name, namespace: 'default' } });
const podWith = (name, rest = {}) => named(name, pod({ volumes: [{ name: 'data', emptyDir: {} }], ...rest }));
const mountsOf = ({ spec }) => (spec.containers[0].volumeMounts ?? []).map(({ mountPath }) => mountPath);

beforeAll(async () => {
  await kubectl('create serviceaccount default');
  await kubectl('create serviceaccount tokenless');
  await kubectl('patch serviceaccount tokenless -p {"automountServiceAccountToken":false}');
});

test.each(['json', 'hcl'])(
  'a Pod with volumes gets the token that it would get from kubectl, in %s',
  async (format) => {
    const workspace = cluster.workspace({ hcl: format === 'hcl' });
    const [mounted, tokenless] = [podWith(`a-${format}`), podWith(`b-${format}`, { serviceAccountName: 'tokenless' })];
    await workspace.deploy((stack) => new SafeManifestSet(stack, 'pods', { sources: [mounted, tokenless] }));

    const { body: byKubectl } = await cluster.api.dryRun(podWith('by-kubectl'));
    const live = await cluster.api.get(mounted);
    expect(live.spec.volumes.map(({ projected }) => projected)).toEqual([
      undefined,
      byKubectl.spec.volumes[1].projected,
    ]);
    expect(mountsOf(live)).toEqual(mountsOf(byKubectl));
    expect(mountsOf(await cluster.api.get(tokenless))).toEqual([]);
  },
);

test('a Pod that was applied without the token volume stays, until its volumes are edited', async () => {
  const workspace = cluster.workspace();
  const manifest = podWith('earlier', { serviceAccountName: 'tokenless' });
  const uids = [];
  for (const [Resource, object] of [
    [Manifest, manifest],
    [SafeManifest, manifest],
    [SafeManifest, podWith('earlier', { volumes: [{ name: 'other', emptyDir: {} }] })],
  ]) {
    await workspace.deploy((stack) => new Resource(stack, 'pod', { manifest: object }));
    uids.push((await cluster.api.get(manifest)).metadata.uid);
  }
  expect([uids[1] === uids[0], uids[2] === uids[0]]).toEqual([true, false]);
  expect((await cluster.api.get(manifest)).spec.volumes[0].name).toBe('other');
});

test('a Job with ttlSecondsAfterFinished runs once', async () => {
  const workspace = cluster.workspace();
  const [ours, theirs] = ['ours', 'theirs'].map((name) => named(name, job({ ttlSecondsAfterFinished: 0 })));
  await workspace.deploy((stack) => new SafeManifest(stack, 'job', { manifest: ours }));
  succeeded(await cluster.plane.kubectl(['create', '-f', '-'], JSON.stringify(theirs)));
  const time = '2020-01-01T00:00:00Z';
  const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({
    type,
    status: 'True',
    lastTransitionTime: time,
  }));
  const status = JSON.stringify({ status: { startTime: time, completionTime: time, succeeded: 1, conditions } });
  for (const name of ['ours', 'theirs'])
    await kubectl(`patch job ${name} --subresource=status --type=merge -p ${status}`);
  while (!(await cluster.api.get(theirs)).metadata.deletionTimestamp) await sleep(200);

  expect((await cluster.api.get(ours)).metadata.deletionTimestamp).toBeUndefined();
  expect((await workspace.plan()).code).toBe(0);
});
