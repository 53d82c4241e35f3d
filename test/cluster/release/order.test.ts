import { DataResource } from 'cdktf';
import { Checks, ConfigMapVolume, SafeDeployment, SafeManifest, SafeManifestSet, SecretVolume } from 'cdktf-safe-k8s';
import { setTimeout as sleep } from 'node:timers/promises';
import { succeeded } from '../../../scripts/cluster/run';
import { claim, stopped, uidsOf } from '../../support/changes';
import { useCluster } from '../../support/cluster';
import { configMap, crd, custom, deployment, namespace, secret } from '../../support/objects';
import { release, service, webhook } from '../../support/order';
import { findingsOf } from '../../support/stack';

beforeAll(() => jest.spyOn(console, 'warn').mockImplementation(() => undefined));

describe('on a cluster', () => {
  const cluster = useCluster({ controllers: true });
  const kubectl = async (...args) => succeeded(await cluster.plane.kubectl(args)).stdout;

  test('a release with a Service comes after the release whose webhook takes Services', async () => {
    const witness = `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: first }\ndata:
  first: {{ if lookup "v1" "Service" "default" "catalog" }}service{{ else }}webhook{{ end }}`;
    await cluster.workspace().deploy((stack) => {
      const slow = new DataResource(stack, 'role', { provisioners: [{ type: 'local-exec', command: 'sleep 6' }] });
      release(stack, 'gate', [service('gate'), webhook(['services']), witness], { wait: false, dependsOn: [slow] });
      release(stack, 'catalog', [service('catalog')], { wait: false });
    });
    expect((await cluster.get('v1', 'ConfigMap', 'first')).data.first).toBe('webhook');
  });

  test('an operator that goes with its objects stays until their finalizers have cleared', async () => {
    const workspace = cluster.workspace();
    const operator = deployment('tender');
    const tenancy = custom('Tenancy', 'first', {}, { namespace: 'default', finalizers: ['tests.example/clean-up'] });
    await workspace.deploy((stack) => {
      release(stack, 'tender', [crd('Tenancy'), operator], { wait: false });
      new SafeManifestSet(stack, 'objects', { sources: [tenancy], viaHelm: { name: 'tenancies' } });
    });
    const stamp = () => kubectl('get', 'tenancys', 'first', '--output=jsonpath={.metadata.deletionTimestamp}');
    const cleanUp = async () => {
      for (let tries = 0; tries < 120 && (await stamp()) === ''; tries++) await sleep(500);
      await sleep(4000);
      const isThere = (await cluster.api.get(operator)) !== undefined;
      await kubectl('patch', 'tenancys', 'first', '--type=merge', '--patch={"metadata":{"finalizers":null}}');
      return isThere;
    };
    const [, wasThere] = await Promise.all([workspace.deploy((stack) => Checks.of(stack).allowDeletion()), cleanUp()]);
    expect(wasThere).toBe(true);
  });

  test('a renamed ConfigMap is created, used, and only then deleted', async () => {
    const workspace = cluster.workspace();
    const name = 'shop';
    const inOwn = (object) => ({ ...object, metadata: { ...object.metadata, namespace: name } });
    const kept = [namespace(name), inOwn(claim('data')), inOwn(deployment('web'))];
    const using =
      (settings?: string, ...more) =>
      (stack) => {
        const web = deployment('web', settings ? { envFrom: [{ configMapRef: { name: settings } }] } : {});
        const objects = [claim('data'), web, ...(settings ? [configMap(settings)] : []), ...more];
        new SafeManifestSet(stack, 'shop', { sources: [namespace(name), ...objects.map(inOwn)] });
      };
    await workspace.deploy(using('one'));
    const before = await uidsOf(cluster, kept);
    const output = await workspace.deploy(using('two'));
    const steps = [/two: Creation complete/, /web: Modifying/, /web: Modifications complete/, /one: Destroying/];
    const places = steps.map((step) => output.search(step));
    expect(places).toEqual(places.filter((place) => place >= 0).sort((a, b) => a - b));
    // The last ConfigMap goes while the list of protected objects changes.
    await workspace.deploy(using(undefined, claim('more')));
    expect(await uidsOf(cluster, kept)).toEqual(before);
    await workspace.deploy(using('three', claim('more')));
    await workspace.deploy((stack) => Checks.of(stack).allowDeletion());
    expect(await cluster.api.get(namespace(name))).toBeUndefined();
  });

  test('so are a volume and a Secret with a version in its name, and what opts out can be replaced', async () => {
    const workspace = cluster.workspace();
    const using = (version) => (stack) => {
      const props = (name) => ({ name, namespace: 'default', files: { a: 'b' } });
      const volumes = [
        new ConfigMapVolume(stack, 'files', props({ v1: 'blue', v2: 'green' }[version])),
        new SecretVolume(stack, 'keys', props(`keys-${version}`)),
        new ConfigMapVolume(stack, 'plain', { ...props('plain'), immutable: false }),
      ];
      new SafeManifest(stack, 'own', { manifest: configMap('own'), lifecycle: { createBeforeDestroy: false } });
      const pod = { volumes: volumes.map(({ volume }) => volume) };
      const annotations = Object.assign({}, ...volumes.map(({ podAnnotations }) => podAnnotations));
      const manifest = deployment('reader', { envFrom: [{ configMapRef: { name: 'own' } }] }, pod, annotations);
      new SafeManifest(stack, 'reader', { manifest });
    };
    await workspace.deploy(using('v1'));
    workspace.synth(using('v2'));
    const replaced = [
      'kubernetes_config_map_v1.ConfigMap__default__plain',
      'kubernetes_manifest.ConfigMap__default__own',
    ];
    const { output } = succeeded(
      await workspace.terraform(['apply', '-auto-approve', ...replaced.map((each) => `-replace=${each}`)]),
    );
    for (const [old, renamed] of [
      ['blue', 'green'],
      ['keys-v1', 'keys-v2'],
    ]) {
      const steps = [`${renamed}: Creation complete`, 'reader: Modifications complete', `${old}: Destroying`];
      expect(output).toMatch(new RegExp(steps.join('[^]*')));
    }
    for (const address of replaced) expect(output).toContain(`${address}: Creation complete`);
    expect(await workspace.plannedActions()).toEqual({});
  });

  test('a volume that was immutable stops at plan until it says immutable: false', async () => {
    const workspace = cluster.workspace();
    const using = (immutable?) => (stack) => {
      const props = { name: 'thawed', namespace: 'default' };
      const files = new ConfigMapVolume(stack, 'files', { ...props, files: { a: 'b' }, immutable });
      new SafeDeployment(stack, 'api', { ...props, image: 'a:1', mounts: { '/files': files } });
    };
    await workspace.deploy(using(true));
    expect(await stopped(workspace, using())).toContain('set immutable: false');
    await workspace.deploy(using(false));
    workspace.synth(using());
    succeeded(await workspace.plan());
    expect((await cluster.get('v1', 'ConfigMap', 'thawed')).immutable).not.toBe(true);
  });

  test('with createBeforeDestroy any volume is renamed in order, and -replace then fails and deletes nothing', async () => {
    const workspace = cluster.workspace();
    const using = (name) => (stack) => {
      const keys = new SecretVolume(stack, 'keys', { name, namespace: 'default', files: { a: 'b' } });
      keys.resource.lifecycle = { createBeforeDestroy: true };
      new SafeDeployment(stack, 'api', { name: 'api', namespace: 'default', image: 'a:1', mounts: { '/keys': keys } });
    };
    await workspace.deploy(using('old'));
    const steps = ['new: Creation complete', 'api: Modifications complete', 'old: Destroying'];
    expect(await workspace.deploy(using('new'))).toMatch(new RegExp(steps.join('[^]*')));
    const before = await uidsOf(cluster, [secret('new')]);
    const replace = '-replace=kubernetes_secret_v1.Secret__default__new';
    expect((await workspace.terraform(['apply', '-auto-approve', replace])).output).toContain('already exists');
    expect(await uidsOf(cluster, [secret('new')])).toEqual(before);
    expect(await workspace.plannedActions()).toEqual({});
  });

  test('an object waits for the release that creates its namespace', async () => {
    const workspace = cluster.workspace();
    await workspace.deploy((stack) => {
      const slow = new DataResource(stack, 'role', { provisioners: [{ type: 'local-exec', command: 'sleep 2' }] });
      new ConfigMapVolume(stack, 'board', { name: 'board', namespace: 'watch', files: { a: 'b' } });
      release(stack, 'watch', [configMap('watch')], { namespace: 'watch', createNamespace: true, dependsOn: [slow] });
    });
    expect(await kubectl('get', 'configmap', 'board', '--namespace=watch', '--output=name')).toContain('board');
  });

  test("with viaHelm for all objects, a stack can create its provider's cluster", async () => {
    const program = (props) => (stack) => {
      const made = new DataResource(stack, 'cluster', { input: { path: cluster.plane.env.KUBE_CONFIG_PATH } });
      const configPath = made.getStringAttribute('output.path');
      stack.node.findChild('kubernetes').configPath = configPath;
      stack.node.findChild('helm').kubernetes = { configPath };
      new SafeManifestSet(stack, 'objects', { sources: [configMap('early')], ...props });
    };
    const advised = program({ viaHelm: { name: 'early', objects: 'all' } });
    expect([program({}), advised].map((each) => findingsOf(each).map(({ rule }) => rule))).toEqual([
      ['cluster-in-same-stack'],
      [],
    ]);
    await cluster.workspace().deploy(advised);
    expect(await cluster.get('v1', 'ConfigMap', 'early')).toBeDefined();
  });
});
