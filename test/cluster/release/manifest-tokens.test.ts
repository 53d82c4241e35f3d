import { DataResource, TerraformVariable, Token } from 'cdktf';
import { Checks } from 'cdktf-safe-k8s';
import { Batch, type Entry } from '../../../scripts/conformance/round-trip/batch';
import { differences } from '../../../scripts/conformance/round-trip/oracle';
import { asManifest, readCases } from '../../support/batches';
import { useCluster } from '../../support/cluster';

const crds = readCases('provider').find(({ name }) => name === 'crds').documents;

const deployment = (container = {}, pod = {}, rest = {}) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  spec: {
    selector: { matchLabels: { a: 'b' } },
    template: {
      metadata: { labels: { a: 'b' } },
      spec: { containers: [{ name: 'main', image: 'main:1', ...container }], ...pod },
    },
    ...rest,
  },
});
const service = (spec) => ({ apiVersion: 'v1', kind: 'Service', spec: { ports: [{ port: 80 }], ...spec } });
const settings = (data) => ({ apiVersion: 'v1', kind: 'ConfigMap', data });
const nest = (spec) => ({ apiVersion: 'cases.example/v1', kind: 'Nest', spec });
const mounted = (readOnly) =>
  deployment({ volumeMounts: [{ name: 'v', mountPath: '/v', readOnly }] }, { volumes: [{ name: 'v', emptyDir: {} }] });
const fromPod = { name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } };

/** An object around a token, and the token's value in the first apply and in the second. */
const CASES = {
  quantity: [(cpu) => deployment({ resources: { limits: { cpu } } }), '0.5', '2000m'],
  'quantity-number': [(memory) => deployment({ resources: { limits: { memory } } }), 12345678901, 1000000],
  'false-in-item': [mounted, false, true],
  'false-in-pod': [(hostNetwork) => deployment({}, { hostNetwork }), true, false],
  'empty-text': [(value) => deployment({ env: [{ name: 'A', value }] }), '', 'a'],
  'zero-timeout': [(timeoutSeconds) => deployment({ livenessProbe: { tcpSocket: { port: 1 }, timeoutSeconds } }), 0, 5],
  replicas: [(replicas) => deployment({}, {}, { replicas }), 0, 2],
  image: [(image) => deployment({ image, imagePullPolicy: 'Never' }), 'a:1', 'a:2'],
  account: [(serviceAccountName) => deployment({}, { serviceAccountName }), 'a', 'b'],
  port: [(port) => service({ ports: [{ port }] }), 80, 81],
  'service-type': [(type) => service({ type }), 'NodePort', 'ClusterIP'],
  'map-value': [(a) => settings({ a }), 'one', 'two'],
  'whole-map': [settings, { a: 'b' }, {}],
  'map-in-item': [(limits) => deployment({ resources: { limits } }), { cpu: '0.5' }, { memory: '1024Mi' }],
  'list-in-item': [(args) => deployment({ args }), [], ['a', 'b']],
  'list-of-structs': [(env) => deployment({ env }), [fromPod], [{ name: 'A', value: '' }, fromPod]],
  'list-in-pod': [(tolerations) => deployment({}, { tolerations }), [{ operator: 'Exists' }], []],
  'whole-struct': [
    (strategy) => deployment({}, {}, { strategy }),
    { rollingUpdate: { maxSurge: 2, maxUnavailable: 1 } },
    { type: 'Recreate' },
  ],
  'custom-int-or-string': [(ios) => nest({ ios }), 12345678901, 80],
  'custom-spec': [nest, { str: 'a' }, { flag: false }],
  'custom-open-list': [(flat) => nest({ flat }), [{ name: 'a' }], [{ name: 'b', any: { c: 1 } }]],
  'free-form': [(free) => nest({ free }), { a: [1] }, { b: 'c' }],
  'free-form-text': [(anyv) => nest({ anyv }), 'a', 'b'],
  'inside-free-form': [(a) => nest({ free: { a } }), ['x'], ['y', 'z']],
  'open-map-value': [(a) => nest({ mapOpen: { a, b: 'text' } }), 'x', 'y'],
  key: [(key) => settings({ [key]: 'a' }), 'one', 'two'],
  'key-in-item': [(key) => deployment({ resources: { limits: { [key]: '1' } } }), 'cpu', 'memory'],
  'added-to-item': [
    (value, round) => deployment({ env: round ? [{ name: 'A', value }, fromPod] : [fromPod] }),
    'a',
    'b',
  ],
};

function asToken(reference, value) {
  if (typeof value === 'string') return Token.asString(reference);
  return typeof value === 'number' ? Token.asNumber(reference) : reference;
}

/** A variable is known at plan. The output of a resource whose input changes is not. */
const SOURCES = {
  variable: (scope, value) => {
    const source = new TerraformVariable(scope, 'source', {});
    source.addOverride('default', value);
    return source.value;
  },
  attribute: (scope, value) => {
    const source = new DataResource(scope, 'source');
    source.addOverride('input', value);
    return source.interpolationForAttribute('output');
  },
};

const trials = Object.entries(CASES).flatMap(([title, [build, ...values]]) =>
  Object.entries(SOURCES).map(([origin, source]) => {
    const name = `${title}-${origin}`;
    const objectWith = (value, round, suffix = '') => ({
      ...build(value, round),
      metadata: { name: name + suffix, namespace: 'default' },
    });
    const entry =
      (round): Entry =>
      (scope, provider) =>
        asManifest(objectWith(asToken(source(scope, values[round]), values[round]), round))(scope, provider);
    return { name, entry, literal: (round, suffix?) => objectWith(values[round], round, suffix) };
  }),
);

const cluster = useCluster();
const outcomes = new Map(trials.map(({ name }) => [name, []]));

const content = ({ metadata, status, ...rest }) =>
  JSON.parse(JSON.stringify(rest, (key, value) => (/^(clusterIPs?|nodePort)$/.test(key) ? undefined : value)));

beforeAll(async () => {
  for (const crd of crds) await cluster.api.installCrd(crd);
  const batch = new Batch(cluster.workspace(), (stack) =>
    Checks.of(stack)
      .addCrds(...crds)
      .acknowledge({ rule: 'unknown-at-plan', path: 'spec', reason: 'Each list has one item.' }),
  );
  for (const round of [0, 1]) {
    const { failures } = await batch.deploy(new Map(trials.map(({ name, entry }) => [name, entry(round)])));
    for (const { name, literal } of trials) {
      const [live, expected] = [await cluster.api.get(literal(round)), await cluster.api.dryRun(literal(round, '-b'))];
      outcomes.get(name).push(failures.get(name) ?? differences(content(live), content(expected.body)));
    }
  }
});

test.each(trials)('$name applies, settles and gives what the literal would, twice', ({ name }) => {
  expect(outcomes.get(name)).toEqual([[], []]);
});
