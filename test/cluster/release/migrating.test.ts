import { Release } from '@cdktf/provider-helm/lib/release';
import { ConfigMapV1 } from '@cdktf/provider-kubernetes/lib/config-map-v1';
import { Manifest } from '@cdktf/provider-kubernetes/lib/manifest';
import { SecretV1 } from '@cdktf/provider-kubernetes/lib/secret-v1';
import { ConfigMapVolume, SafeHelmRelease, SafeManifestSet, SafeSecret } from 'cdktf-safe-k8s';
import { succeeded } from '../../../scripts/cluster/run';
import { ECHO_CHART, echoed } from '../../support/cases';
import { useCluster } from '../../support/cluster';
import { deployment, secret } from '../../support/objects';

const cluster = useCluster();

test('each swap of docs/migrating.md keeps its object', async () => {
  const workspace = cluster.workspace();
  const [named, data] = [{ name: 'shop', namespace: 'default' }, { a: 'b' }];
  const [web, login] = [deployment('web'), secret('login', { data: { a: 'Yg==' } })];
  const live = async () => {
    const objects = [web, login, secret('shop'), { ...secret('files'), kind: 'ConfigMap' }];
    const found = await Promise.all(objects.map((object) => cluster.api.get(object)));
    return found.map(({ metadata, spec, data }) => ({ uid: metadata.uid, spec, data }));
  };
  await workspace.deploy((stack) => {
    new Release(stack, 'release', { ...named, chart: ECHO_CHART, set: [{ name: 'd.scalar', value: '3' }] });
    new SecretV1(stack, 'secret', { metadata: named, data });
    new ConfigMapV1(stack, 'files', { metadata: { ...named, name: 'files' }, data });
    new Manifest(stack, 'web', { manifest: web });
    new Manifest(stack, 'login', { manifest: login });
  });
  const before = await live();

  succeeded(await workspace.terraform(['state', 'rm', 'kubernetes_manifest.login']));
  const safe = (stack) => {
    new SafeHelmRelease(stack, 'release', { ...named, chart: ECHO_CHART, values: { d: { scalar: 3 } } });
    new SafeSecret(stack, 'secret', { ...named, data });
    new ConfigMapVolume(stack, 'files', { ...named, name: 'files', files: data });
    const set = new SafeManifestSet(stack, 'set', { sources: [web, login] });
    set.find('Deployment', 'web').moveFromId('kubernetes_manifest.web');
    set.find('Secret', 'login').importFrom('default/login');
  };
  workspace.synth(safe);
  const planned = Object.entries(await workspace.plannedActions()).filter(
    ([address]) => !address.startsWith('terraform_data.'),
  );
  expect(new Set(planned.flatMap(([, actions]) => actions))).toEqual(new Set(['update']));
  await workspace.deploy(safe);
  expect(await live()).toEqual(before);
  expect((await echoed(cluster, 'shop')).json.d.scalar).toBe(3);
});
