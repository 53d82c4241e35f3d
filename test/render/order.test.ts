import { Release } from '@cdktf/provider-helm/lib/release';
import { ConfigMapV1 } from '@cdktf/provider-kubernetes/lib/config-map-v1';
import { NamespaceV1 } from '@cdktf/provider-kubernetes/lib/namespace-v1';
import { Fn } from 'cdktf';
import { Checks, SafeHelmRelease, SafeManifest, SafeManifestSet } from 'cdktf-safe-k8s';
import { configMap, crd, custom, deployment, namespace } from '../support/objects';
import { release, service, webhook } from '../support/order';
import { findingsOf, newApp, newStack, orderOf, outputOf } from '../support/stack';

beforeAll(() => jest.spyOn(console, 'warn').mockImplementation(() => undefined));

describe('what waits for a chart', () => {
  test.each([
    [true, 'takes it', webhook(['services']), []],
    [false, 'takes other kinds', webhook(['configmaps']), []],
    [false, 'fails open', webhook(['services'], { failurePolicy: 'Ignore' }), []],
    [false, 'selects other namespaces', webhook(['services'], { namespaceSelector: { matchLabels: { a: 'b' } } }), []],
    [false, 'takes everything, in its own namespace', webhook(['*']), []],
    [
      false,
      'may need its pods',
      webhook(['services']),
      [deployment('dns', {}, { priorityClassName: 'system-cluster-critical' })],
    ],
  ])('a Service waits (%s) for a webhook that %s', (waits, _, configuration, more) => {
    const order = orderOf((stack) => {
      release(stack, 'gate', [service('gate'), configuration]);
      release(stack, 'catalog', [service('catalog'), ...more]);
    });
    expect(order).toEqual(waits ? { catalog: ['gate'] } : {});
  });

  test('an Ingress waits for its class, and a custom resource for its CRD and its operator', () => {
    const networking = { apiVersion: 'networking.k8s.io/v1' };
    const annotations = { 'ingressclass.kubernetes.io/is-default-class': 'true' };
    const ofClass = { ...networking, kind: 'IngressClass', metadata: { name: 'edge', annotations } };
    const ingress = (name, spec) => ({
      ...{ ...networking, kind: 'Ingress', metadata: { name, namespace: 'default' } },
      spec: { ...spec, defaultBackend: { service: { name, port: { number: 80 } } } },
    });
    const role = {
      ...{ apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name: 'operator' } },
      rules: [{ apiGroups: ['tests.example'], resources: ['widgets/status'], verbs: ['update'] }],
    };
    const order = orderOf((stack) => {
      release(stack, 'edge', [{ ...ofClass, spec: { controller: 'tests.example/edge' } }]);
      release(stack, 'crds', [crd('Widget')]);
      release(stack, 'operator', [role]);
      new SafeManifest(stack, 'named', { manifest: ingress('named', { ingressClassName: 'edge' }) });
      new SafeManifest(stack, 'unnamed', { manifest: ingress('unnamed', {}) });
      new SafeManifestSet(stack, 'widgets', {
        sources: [custom('Widget', 'a')],
        namespace: 'default',
        viaHelm: { name: 'widgets' },
      });
    });
    expect(order).toEqual({ named: ['edge'], unnamed: ['edge'], 'widgets/release': ['crds', 'operator'] });
  });

  test('a binding does not wait for the chart of its account, whose pods may need it', () => {
    const binding = {
      ...{ apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRoleBinding', metadata: { name: 'a' } },
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' },
      subjects: [{ kind: 'ServiceAccount', name: 'a', namespace: 'default' }],
    };
    const order = orderOf((stack) => {
      release(stack, 'a', [{ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'a' } }]);
      new SafeManifest(stack, 'binding', { manifest: binding });
    });
    expect(order).toEqual({});
  });
});

test('what a chart renders is checked and ordered by the names that its tokens stand for', () => {
  const web = deployment('web', { env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'CM', key: 'KEY' } } }] });
  const template = JSON.stringify({ ...web, metadata: { name: 'web' } })
    .replace('CM', '{{ .Values.settings }}')
    .replace('KEY', '{{ .Values.key }}');
  const program = (key) => (stack) => {
    const namespace = new NamespaceV1(stack, 'shop', { metadata: { name: 'shop' } }).metadata.name;
    new SafeManifest(stack, 'settings', { manifest: configMap('shop-settings', { a: 'b' }, { namespace: 'shop' }) });
    release(stack, 'web', [template], { namespace, values: { settings: `${namespace}-settings`, key } });
  };
  expect(findingsOf(program('a'))).toEqual([]);
  expect(findingsOf(program('b'))).toMatchObject([{ rule: 'missing-key', path: 'key' }]);
  expect(orderOf(program('a')).web).toContain('settings');
});

describe("a namespace that a release's createNamespace brings", () => {
  const inShop = (object) => ({ ...object, metadata: { ...object.metadata, namespace: 'shop' } });
  const creating = { namespace: 'shop', createNamespace: true };
  const reading = inShop(deployment('web', { envFrom: [{ configMapRef: { name: 'settings' } }] }));
  const settings = (stack) => new SafeManifest(stack, 'settings', { manifest: inShop(configMap('settings')) });
  const remote = (stack, name, props) =>
    new SafeHelmRelease(stack, name, { name, chart: 'oci://registry.example/a', version: '1.0.0', ...props });
  const warningsOf = (program) => findingsOf(program).filter(({ rule }) => rule === 'reversed-dependency');

  test('comes before the objects and releases in it, but for those that create it too', () => {
    const order = orderOf((stack) => {
      settings(stack);
      release(stack, 'second', [inShop(configMap('second'))], { namespace: 'shop' });
      release(stack, 'first', [inShop(configMap('first'))], creating);
      new Release(stack, 'raw', { name: 'raw', chart: 'oci://registry.example/raw', ...creating });
    });
    expect(order).toEqual({ settings: ['first', 'raw'], second: ['first', 'raw'] });
  });

  test.each<[string, object, (stack) => unknown]>([
    ['default', {}, (stack) => (stack.node.findChild('first').namespace = 'default')],
    [
      'a Namespace of the App',
      { first: ['shop'], settings: ['shop'] },
      (stack) => new SafeManifest(stack, 'shop', { manifest: namespace('shop') }),
    ],
  ])('orders nothing where it is %s', (_, expected, change) => {
    const order = orderOf((stack) => {
      settings(stack);
      release(stack, 'first', [], creating);
      change(stack);
    });
    expect(order).toEqual(expected);
  });

  test('comes before an object whose name is only part of a host or a path in its values', () => {
    const values = { host: 'settings.example.com', path: '/etc/settings' };
    expect(orderOf((stack) => [settings(stack), remote(stack, 'first', { ...creating, values })])).toEqual({
      settings: ['first'],
    });
  });

  test('does not come before what the encoded values of a raw release name', () => {
    const values = [Fn.yamlencode({ existingConfigMap: 'settings' })];
    const raw = (stack) =>
      new Release(stack, 'raw', { name: 'raw', chart: 'oci://registry.example/raw', ...creating, values });
    expect(orderOf((stack) => [settings(stack), raw(stack)])).toEqual({});
  });

  test('comes before what its pods use, if the release does not wait for them', () => {
    const program = (stack) => [settings(stack), release(stack, 'first', [reading], { ...creating, wait: false })];
    expect([orderOf(program), warningsOf(program)]).toEqual([{ settings: ['first'] }, []]);
  });

  test.each<[string, object, (stack) => unknown]>([
    [
      'its pods use',
      { first: ['settings'] },
      (stack) => [settings(stack), release(stack, 'first', [reading], creating)],
    ],
    [
      'it depends on',
      { first: ['settings'] },
      (stack) => release(stack, 'first', [], { ...creating, dependsOn: [settings(stack)] }),
    ],
    [
      'the values of a chart that is not at hand name',
      {},
      (stack) => {
        remote(stack, 'first', { ...creating, values: { existingConfigMap: 'settings' } });
        settings(stack);
      },
    ],
    [
      'its values name, of a release that is not at hand',
      {},
      (stack) => {
        release(stack, 'first', ['# {{ .Values.url }}'], {
          ...creating,
          values: { url: 'postgres://db-primary:5432' },
        });
        remote(stack, 'db', { namespace: 'shop' });
      },
    ],
  ])('is a warning where it holds what %s', (_, order, program) => {
    expect(orderOf(program)).toEqual(order);
    expect(warningsOf(program)).toMatchObject([
      { severity: 'warning', construct: 'test/first', path: 'createNamespace' },
    ]);
  });

  test('comes before the other stacks of its cluster', () => {
    const app = newApp();
    const [user, creator, elsewhere] = ['a', 'b', 'c'].map((id) => newStack(app, id));
    Checks.of(app).targetCluster('one');
    Checks.of(elsewhere).targetCluster('two');
    [user, elsewhere].forEach(settings);
    release(creator, 'first', [], creating);
    app.synth();
    expect([user, creator, elsewhere].map(({ dependencies }) => dependencies.map(String))).toEqual([['b'], [], []]);
  });
});

describe('a stated name in the values of a release', () => {
  const template = `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: { name: {{ .Values.name }} }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }\n---
${JSON.stringify(deployment('web', { env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'NAME', key: 'lost' } } }] }))}`;
  const program = (stack) => {
    const settings = new SafeManifest(stack, 'settings', { manifest: configMap('settings') });
    const named = new ConfigMapV1(stack, 'named', { metadata: { name: 'settings', namespace: 'other' } });
    const values = { name: named.metadata.name };
    release(stack, 'web', [template.replace('"NAME"', '{{ .Values.name }}')], { values });
    return settings;
  };

  test('is that name to the checks', () => {
    expect(findingsOf(program)).toMatchObject([
      { rule: 'missing-key', message: expect.stringContaining('default/settings') },
    ]);
  });

  test("is that name to the order, and stays a reference in what users' states hold", () => {
    const accepted = (stack) =>
      Checks.of(program(stack).cdktfStack).acknowledge({ rule: 'missing-key', reason: 'a test' });
    expect(orderOf(accepted)).toEqual({ web: ['settings'] });
    const { resource } = outputOf(accepted);
    expect(JSON.stringify(resource.terraform_data)).not.toContain('default/settings');
    expect(JSON.stringify(resource.terraform_data)).toContain('kubernetes_config_map_v1.named.metadata');
  });
});
