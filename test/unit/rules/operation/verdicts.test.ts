import { TerraformVariable } from 'cdktf';
import { SafeHelmRelease, SafeManifest, SafeManifestSet, SafeSecret, SecretVolume } from 'cdktf-safe-k8s';
import { configMap, deployment, namespace } from '../../../support/objects';
import { findingsOf } from '../../../support/stack';
import { cronJob, workload } from '../../../support/workloads';
import { gateway, ingress, withWorker } from '../clashes/cases';
import { budget, claim, limitRange, mountingClaim, named, quota, using, withTls } from './cases';

const verdictOn = (input) => findingsOf(input).map(({ severity, rule }) => `${severity} ${rule}`);
const renamed = (object, name) => ({ ...object, metadata: { name } });
const replicas = (count) => workload('Deployment', { replicas: count });
const autoscaler = (minReplicas, maxReplicas) =>
  named('autoscaling/v2', 'HorizontalPodAutoscaler', {
    scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'shop' },
    minReplicas,
    maxReplicas,
    metrics: [{ type: 'Pods', pods: { metric: { name: 'rps' }, target: { type: 'AverageValue', averageValue: '5' } } }],
  });
const withToken = (objects) => (stack) => {
  const token = new TerraformVariable(stack, 'given', {});
  new SafeManifestSet(stack, 'objects', { sources: objects(token), namespace: 'default' });
};
const ofClass = (name, ingressClassName, rest = {}) =>
  ingress(name, 'shop.example.com', '/', { spec: { ingressClassName }, ...rest });
const remote = (stack, props) =>
  new SafeHelmRelease(stack, 'zz', { name: 'zz', chart: 'oci://registry.example/zz', version: '1.0.0', ...props });
const route = (name, gateway, match = {}) =>
  renamed(
    named('gateway.networking.k8s.io/v1', 'HTTPRoute', {
      parentRefs: [{ name: gateway }],
      hostnames: ['shop.example.com'],
      rules: [{ matches: [{ path: { value: '/' }, ...match }], backendRefs: [{ name, port: 80 }] }],
    }),
    name,
  );
const issuedBy = (annotations) => [
  renamed(named('cert-manager.io/v1', 'ClusterIssuer', { selfSigned: {} }), 'letsencrypt'),
  ingress('a', 'shop.example.com', '/', {
    annotations,
    spec: { tls: [{ hosts: ['shop.example.com'], secretName: 'tls' }] },
  }),
];
const [RWOP, RECREATE] = [claim('ReadWriteOncePod'), { strategy: { type: 'Recreate' } }];
const CANARY = { annotations: { 'nginx.ingress.kubernetes.io/canary': 'true' } };
const NOT_WEB = { matchExpressions: [{ key: 'app', operator: 'NotIn', values: ['shop'] }] };

// prettier-ignore
test.each<[string, unknown, ...string[]]>([
  ['one path twice for nginx', [ofClass('a', 'nginx'), ofClass('b', 'nginx')], 'error duplicate-path'],
  ['one path for two classes', [ofClass('a', 'nginx'), ofClass('b', 'internal')]],
  ['a canary', [ofClass('a', 'nginx'), ofClass('b', 'nginx', CANARY)]],
  ['an exact path beside a prefix', [ofClass('a', 'nginx'), ofClass('b', 'nginx', { pathType: 'Exact' })]],
  ['a balancer for each Ingress', [ofClass('a', 'alb'), ofClass('b', 'alb')]],
  ['one path twice on a Gateway', [route('a', 'public'), route('b', 'public')], 'warning duplicate-path'],
  ['one path on two Gateways', [route('a', 'public'), route('b', 'internal')]],
  ['one path, once with a header', [route('a', 'public'), route('b', 'public', { headers: [{ name: 'canary', value: 'yes' }] })]],
  ['a misspelt issuer in an annotation', issuedBy({ 'cert-manager.io/cluster-issuer': 'letsencrpyt' }), 'warning missing-object'],
  ['a ClusterIssuer named as an Issuer', issuedBy({ 'cert-manager.io/issuer': 'letsencrypt' }), 'warning missing-object'],
  ['an issuer whose kind is given', issuedBy({ 'cert-manager.io/issuer': 'letsencrypt', 'cert-manager.io/issuer-kind': 'ClusterIssuer' })],
  ['undefined as a key', { ...configMap('a'), data: { 'undefined.txt': 'a', 'allow-undefined': 'a' } }, 'warning broken-interpolation'],
  ["undefined in a release's name and namespace", (stack) => remote(stack, { name: 'web-undefined', namespace: 'undefined' }), 'warning broken-interpolation', 'error broken-interpolation'],
  ['a worker under a named target port', withWorker({ app: 'shop' }, 'http')],
  ['a worker under a headless Service', withWorker({ app: 'shop' }, 8080, { clusterIP: 'None' })],
  ['two claims of one volume', ['a', 'b'].map((name) => ({ ...renamed(RWOP, name), spec: { ...RWOP.spec, volumeName: 'disk' } })), 'error already-taken'],
  ['HTTP and HTTPS on one port', gateway(['HTTP', 80, 'a.example'], ['HTTPS', 80, 'b.example']), 'error conflicting-listeners'],
  ['HTTP and TCP on one port', gateway(['HTTP', 80], ['TCP', 80]), 'error conflicting-listeners'],
  ['HTTPS and TLS for one host', gateway(['HTTPS', 443, 'a.example'], ['TLS', 443, 'a.example']), 'error conflicting-listeners'],
  ['HTTPS and TLS for two hosts', gateway(['HTTPS', 443, 'a.example'], ['TLS', 443, 'b.example'])],
  ['TCP and UDP on one port', gateway(['TCP', 53], ['UDP', 53])],

  ['no pod unavailable', budget({ maxUnavailable: 0 }), 'warning blocked-eviction'],
  ['a share that rounds up to all', [replicas(3), budget({ minAvailable: '67%' })], 'warning blocked-eviction'],
  ['a share that leaves one', [replicas(3), budget({ minAvailable: '66%' })]],
  ['one replica by default', [replicas(undefined), budget({ minAvailable: 1 })], 'warning blocked-eviction'],
  ["an autoscaler's least", [replicas(undefined), autoscaler(2, 5), budget({ minAvailable: 2 })], 'warning blocked-eviction'],
  ['an autoscaler with room', [replicas(undefined), autoscaler(2, 5), budget({ minAvailable: 1 })]],
  ['a budget over no replicas', [replicas(0), budget({ minAvailable: 1 })]],
  ['a budget that leaves the pods out', [replicas(1), budget({ minAvailable: 1, selector: NOT_WEB })]],
  ['a token for the replicas', withToken((token) => [replicas(token.numberValue), budget({ minAvailable: 2 })])],
  ['two budgets', [replicas(3), budget({ maxUnavailable: 1 }), budget({ maxUnavailable: 1, selector: {} }, 'all')], 'warning blocked-eviction'],

  ['a rollout over one pod', [RWOP, mountingClaim({})], 'warning single-pod-claim'],
  ['a rollout that stops the old pod first', [RWOP, mountingClaim({ strategy: { rollingUpdate: { maxUnavailable: 1 } } })]],
  ['a StatefulSet of one', [RWOP, mountingClaim({ serviceName: 'shop' }, 'StatefulSet')]],
  ['an autoscaler over one pod', [RWOP, mountingClaim(RECREATE), autoscaler(1, 3)], 'warning single-pod-claim'],
  ['two workloads', [RWOP, mountingClaim(RECREATE), renamed(mountingClaim(RECREATE), 'b')], 'warning shared-selector', 'error single-pod-claim'],
  ['ReadWriteOnce, which pods of one node share', [claim('ReadWriteOnce'), mountingClaim({ replicas: 2 })], 'warning single-pod-claim'],
  ['ReadWriteMany', [claim('ReadWriteMany'), mountingClaim({ replicas: 2 })]],

  ['a claim above the max', [limitRange({ type: 'PersistentVolumeClaim', max: { storage: '5Gi' } }), claim('ReadWriteOnce', '9Gi')], 'warning outside-limit-range'],
  ["a token for a limit's type", withToken((token) => [limitRange({ type: token.stringValue, min: { cpu: '1' } }), using({ requests: { cpu: '500m' } })])],
  ['a token for a limit, which may give defaults', withToken((token) => [namespace('default'), named('v1', 'LimitRange', { limits: [token.value] }), quota({ cpu: '4' }), using({})])],
  ['a token for a request', withToken((token) => [limitRange({ max: { cpu: '1' } }), quota({ cpu: '1' }), using({ requests: { cpu: token.stringValue } })])],
  ["no request in the App's Namespace", [namespace('default'), quota({ cpu: '4' }), using({})], 'error outside-quota'],
  ['no request in a namespace that may have defaults', [quota({ cpu: '4' }), using({})], 'warning outside-quota'],
  ['no request in an adopted Namespace', (stack) => new SafeManifestSet(stack, 'a', { sources: [namespace('default'), quota({ cpu: '4' }), using({})], namespace: 'default', adopt: true }), 'warning outside-quota'],
  ['no request beside a chart that may have defaults', (stack) => [remote(stack, {}), withToken(() => [namespace('default'), quota({ cpu: '4' }), using({})])(stack)], 'warning outside-quota'],
  ['no replicas under a quota of no pods', [quota({ pods: '0' }), using({}, 0)]],
  ['a quota with a scope', [quota({ cpu: '4' }, { scopes: ['Terminating'] }), using({})]],
  ['replicas that add up', [quota({ cpu: '4' }), using({ requests: { cpu: '1' } }, 5)], 'warning outside-quota'],
  ['replicas that just fit', [quota({ cpu: '4', pods: '4' }), using({ requests: { cpu: '1' } }, 4)]],
  ['too many pods', [quota({ pods: '4' }), using({}, 5)], 'warning outside-quota'],
  ['too much storage', [quota({ 'requests.storage': '5Gi' }), claim('ReadWriteOnce', '9Gi')], 'warning outside-quota'],

  ['a wildcard certificate', withTls(['example.com', '*.example.com'])],
  ['the rule in another Ingress', [withTls(['shop.example.com', 'api.example.com']), ingress('api', 'api.example.com', '/')]],
  ['29 February', cronJob({ schedule: '0 0 29 feb *' })],
  ['31 of the short months', cronJob({ schedule: '0 0 31 4-6/2,9,11 ?' }), 'warning impossible-date'],
  ['30 February or Mondays', cronJob({ schedule: '0 0 30 2 1' })],
  ['30 February, suspended', cronJob({ schedule: '0 0 30 2 *', suspend: true })],
])('%s', (_, input, ...expected) => expect(verdictOn(input)).toEqual(expected));

describe('what JavaScript leaves in text', () => {
  const holding = (text, key = 'value') => verdictOn(configMap('settings', { [key]: text }));

  test.each([
    'undefined',
    'orders-undefined',
    'https://orders.undefined.example.com/v1',
    'postgres://null:5432/shop',
    'orders:null',
    '--region=undefined',
    '-XmxNaNm',
    'NaNMi',
    'port: 80\nhost: undefined\n',
    'proxy_pass http://undefined:8080;',
    'servers:\n  [object Object]\n',
  ])('%j is a warning', (text) => expect(holding(text)).toEqual(['warning broken-interpolation']));

  test.each([
    'null',
    '/dev/null',
    'null-receiver',
    '--receiver=null',
    '{"a":null}',
    'receiver: null\n',
    '--no-undefined',
    '-Wl,--no-undefined',
    'undefined-behavior',
    'The order is undefined.',
    "if (typeof a === 'undefined' || b === '[object Object]') a = undefined;",
    'aGVsbNaNbG8=',
  ])('%j is left alone', (text) => expect(holding(text)).toEqual([]));

  test('an object on one line and an unset host are errors, and code is left alone', () => {
    expect(holding('http://[object Object]:80')).toEqual(['error broken-interpolation']);
    expect(verdictOn(ingress('web', 'orders.undefined.example.com', '/'))).toEqual(['error broken-interpolation']);
    expect(holding('let a = {\n  b: undefined\n}', 'app.js')).toEqual([]);
  });

  test("beside a token, and in a release's values", () => {
    const beside = withToken((token) => [configMap('settings', { url: `${token.stringValue}.undefined.example` })]);
    expect(verdictOn(beside)).toEqual(['warning broken-interpolation']);
    const props = { name: 'web', chart: 'oci://charts.example/web', version: '1.0.0', values: { tag: 'undefined' } };
    expect(findingsOf((stack) => new SafeHelmRelease(stack, 'web', props))).toMatchObject([
      { rule: 'broken-interpolation', path: 'tag' },
    ]);
  });
});

test('a SecretVolume needs its podAnnotations, unless a reloader watches the workload', () => {
  const mounting = (annotationsOf) => (stack) => {
    const keys = new SecretVolume(stack, 'keys', { name: 'keys', namespace: 'default', files: { a: 'b' } });
    const manifest = deployment('shop', {}, { volumes: [keys.volume] }, annotationsOf(keys));
    new SafeManifest(stack, 'shop', { manifest });
  };
  const rulesOf = (input) => verdictOn(input).filter((verdict) => verdict.includes('annotations'));
  expect(rulesOf(mounting(() => undefined))).toEqual(['warning missing-pod-annotations']);
  expect(rulesOf(mounting((keys) => keys.podAnnotations))).toEqual([]);
  expect(rulesOf(mounting(() => ({ 'reloader.stakater.com/auto': 'true' })))).toEqual([]);
});

test("a container's own user 0 is found in a pod that is otherwise ordinary", () => {
  const root = deployment('shop', { securityContext: { runAsUser: 0 } }, { securityContext: { runAsNonRoot: true } });
  expect(verdictOn(root)).toEqual(['error runs-as-root']);
});

describe('a Secret in the environment', () => {
  const byKey = (secret) => ({ env: ['A', 'B'].map((name) => ({ name, valueFrom: secret.key('a') })) });
  const whole = () => ({ envFrom: [{ secretRef: { name: 'keys' } }] });
  const warningsOf = (manifestOf, props = {}) =>
    verdictOn((stack) => {
      const a = new TerraformVariable(stack, 'a', { sensitive: true }).stringValue;
      const secret = new SafeSecret(stack, 'keys', { name: 'keys', namespace: 'default', data: { a }, ...props });
      new SafeManifest(stack, 'shop', { manifest: manifestOf(secret) });
    });

  test.each([byKey, whole])('needs its podAnnotations: %p', (container) => {
    expect(warningsOf((secret) => deployment('shop', container(secret)))).toEqual(['warning missing-pod-annotations']);
    expect(warningsOf((secret) => deployment('shop', container(secret), {}, secret.podAnnotations))).toEqual([]);
  });

  test('but not where it is immutable, only mounted, under another key, or one of a set', () => {
    const ownKey = (secret) => ({ keys: Object.values(secret.podAnnotations)[0] });
    expect([
      warningsOf(() => deployment('shop', whole()), { immutable: true }),
      warningsOf(() => deployment('shop', {}, { volumes: [{ name: 'a', secret: { secretName: 'keys' } }] })),
      warningsOf((secret) => deployment('shop', whole(), {}, ownKey(secret))),
      verdictOn([{ ...configMap('keys', {}), kind: 'Secret' }, deployment('shop', whole())]),
    ]).toEqual([[], [], [], []]);
  });
});
