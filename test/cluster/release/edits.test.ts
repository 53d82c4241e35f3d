import { Manifest } from '@cdktf/provider-kubernetes/lib/manifest';
import { Checks } from 'cdktf-safe-k8s';
import { succeeded } from '../../../scripts/cluster/run';
import { Batch, type Entry } from '../../../scripts/conformance/round-trip/batch';
import { kubectlDiff, leftovers } from '../../../scripts/conformance/round-trip/oracle';
import { asManifest, asSet, readCases } from '../../support/batches';
import { useCluster } from '../../support/cluster';

const text = { type: 'string' };
const struct = (properties, rest = {}) => ({ type: 'object', properties, ...rest });
const retry = struct({ on: text, times: { type: 'integer', default: 3 } });
const ROUTE_CRD = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'routes.cases.example' },
  spec: {
    group: 'cases.example',
    scope: 'Namespaced',
    names: { kind: 'Route', plural: 'routes' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: struct({
            spec: struct({
              rules: { type: 'array', items: struct({ name: text, retry }) },
              hosts: { type: 'object', additionalProperties: struct({ a: text, b: text }) },
              match: struct({ path: text, header: text }, { default: { path: '/' } }),
            }),
          }),
        },
      },
    ],
  },
};

const of = (apiVersion, kind) => (spec) => ({ apiVersion, kind, spec });
const [route, service, pod] = [of('cases.example/v1', 'Route'), of('v1', 'Service'), of('v1', 'Pod')];
const ports = (...numbers) => numbers.map((port) => ({ name: `p${port}`, port }));
const exposed = (rest) => service({ selector: { a: 'b' }, ports: ports(80), ...rest });
const main = (rest = {}) => ({ containers: [{ name: 'main', image: 'main:1', ...rest }] });
const template = (spec, metadata = {}) => ({ metadata: { labels: { a: 'b' }, ...metadata }, spec });
const job = (container, rest = {}) =>
  of('batch/v1', 'Job')({ template: template({ ...main(container), restartPolicy: 'Never' }), ...rest });
const deployment = (spec = main(), rest = {}, metadata = {}) =>
  of('apps/v1', 'Deployment')({ selector: { matchLabels: { a: 'b' } }, template: template(spec, metadata), ...rest });
const fromSecret = (more, name = 'A') =>
  deployment(main({ env: [{ name, valueFrom: { secretKeyRef: { name: 'a', key: 'a' }, ...more } }] }));
const policy = (rest) => of('networking.k8s.io/v1', 'NetworkPolicy')({ podSelector: {}, ...rest });
const frozen = (a) => ({ apiVersion: 'v1', kind: 'ConfigMap', immutable: true, data: { a } });
const external = service({ type: 'ExternalName', externalName: 'a.example' });
const balanced = exposed({ type: 'LoadBalancer', externalTrafficPolicy: 'Local' });
const dual = exposed({ ipFamilyPolicy: 'PreferDualStack' });

/** Before and after. */
const UPDATED = {
  'to-load-balancer': [exposed({}), balanced],
  'from-load-balancer': [balanced, exposed({})],
  'to-external-name': [balanced, external],
  'from-external-name': [external, exposed({ type: 'NodePort' })],
  'to-dual-stack': [exposed({}), dual],
  'from-dual-stack': [dual, exposed({ ipFamilyPolicy: 'SingleStack' })],
  'port-in-front': [exposed({ type: 'NodePort' }), exposed({ type: 'NodePort', ports: ports(443, 80) })],
  'dropped-source': [fromSecret({ fileKeyRef: { volumeName: 'data', path: 'env', key: 'A' } }), fromSecret({}, 'B')],
  'gains-egress': [policy({}), policy({ egress: [{}] })],
  'job-suspended': [job({}), job({}, { suspend: true })],
  'pod-image': [
    pod({ ...main(), tolerations: [{ key: 'a' }] }),
    pod({ ...main({ image: 'main:2' }), tolerations: [{ key: 'a' }] }),
  ],
  'custom-default': [
    route({ rules: [{ name: 'a' }, { retry: {} }] }),
    route({ rules: [{ retry: {} }, { name: 'a' }] }),
  ],
  'custom-struct-default': [route({}), route({ match: { header: 'a' } })],
  'custom-map': [route({ hosts: { x: { a: '1', b: '2' } } }), route({ hosts: { x: { a: '1' } } })],
};

const REPLACED = {
  job: [job({}), job({ image: 'main:2' })],
  pod: [pod(main()), pod(main({ args: ['a'] }))],
  'immutable-map': [frozen('1'), frozen('2')],
};

/** Applied as a raw Manifest first. */
const ADOPTED = {
  'raw-deployment': deployment({ ...main({ readinessProbe: { httpGet: { port: 80 } } }), serviceAccountName: 'a' }),
  'raw-service': balanced,
  'raw-external-name': external,
  'raw-dual-stack': dual,
  'raw-job': of('batch/v1', 'Job')({ template: { spec: { ...main(), restartPolicy: 'Never' } } }),
  'raw-immutable-map': frozen('1'),
};

const annotated = deployment(main(), {}, { annotations: { a: 'b' } });
const aggregated = {
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRole',
  aggregationRule: {
    clusterRoleSelectors: [{ matchLabels: { 'rbac.authorization.k8s.io/aggregate-to-view': 'true' } }],
  },
  rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }],
};

/** What another actor does with kubectl, and whether the next plan shows it. */
const DRIFT = {
  image: [annotated, 'set image deployment/image main=other', true],
  replicas: [deployment(main(), { replicas: 1 }), 'scale deployment/replicas --replicas=3', true],
  selector: [balanced, 'set selector service/selector a=c', true],
  'target-port': [exposed({}), 'patch service/target-port -p {"spec":{"ports":[{"port":80,"targetPort":1}]}}', true],
  autoscaled: [deployment(), 'scale deployment/autoscaled --replicas=3', false],
  restarted: [annotated, 'rollout restart deployment/restarted', false],
  aggregated: [aggregated, 'label clusterrole/aggregated a=b', false],
};

const named = (name, object) => ({ ...object, metadata: { name, namespace: 'default' } });
const pairs = (table) => Object.entries(table).map(([name, pair]) => [name, pair.map((each) => named(name, each))]);
const edits = new Map([
  ...readCases('edits').map(({ name, documents }) => [name, documents]),
  ...pairs(UPDATED),
  ...pairs(REPLACED),
  ...Object.entries(ADOPTED).map(([name, object]) => [name, [named(name, object), named(name, object)]]),
]);

function entry(name, object, round): Entry {
  if (object.kind === 'Secret') return asSet([object]);
  if (round > 0 || !(name in ADOPTED)) return asManifest(object);
  return (scope, provider) => new Manifest(scope, 'object', { manifest: object, provider });
}

const cluster = useCluster({ controllers: true, serverFlags: ['--service-cluster-ip-range=10.96.0.0/12,fd00::/112'] });
const rounds = [];
let drift, diffs;

beforeAll(async () => {
  await cluster.api.installCrd(ROUTE_CRD);
  const batch = new Batch(cluster.workspace(), (stack) => Checks.of(stack).addCrds(ROUTE_CRD));
  const steady = Object.entries(DRIFT).map(([name, [object]]) => [name, asManifest(named(name, object))]);
  for (const round of [0, 1]) {
    const entries = [...edits].map(([name, versions]) => [name, entry(name, versions[round], round)]);
    const result = await batch.deploy(new Map([...entries, ...steady]));
    const live = await Promise.all([...edits].map(async ([name, [object]]) => [name, await cluster.api.get(object)]));
    rounds.push({ ...result, live: new Map(live) });
  }
  const applied = [...edits].filter(([name]) => !rounds[1].failures.has(name));
  diffs = await kubectlDiff(
    cluster.plane,
    applied.map(([, [, edited]]) => edited),
  );
  for (const [, command] of Object.values(DRIFT)) succeeded(await cluster.plane.kubectl(command.split(' ')));
  drift = await batch.drift();
});

test.each([...edits])('%s applies in both versions', async (name, [, edited]) => {
  expect(rounds.map(({ failures }) => failures.get(name))).toEqual([undefined, undefined]);
  expect(diffs.get(`${edited.kind}/${edited.metadata.name}`)).toBeUndefined();
  expect(await leftovers(cluster.api, edited)).toEqual([]);
  const [before, after] = rounds.map(({ live }) => live.get(name).metadata.uid);
  expect(before !== after).toBe(name in REPLACED);
});

test('a node port stays with its port when another is put in front', () => {
  const [before, after] = rounds.map(({ live }) => live.get('port-in-front').spec.ports.at(-1));
  expect(after).toEqual(before);
});

test('adopting a raw Manifest changes nothing in the cluster', () => {
  const [before, after] = rounds.map(({ live }) => Object.keys(ADOPTED).map((name) => live.get(name).spec));
  expect(after).toEqual(before);
});

test('a custom resource keeps nothing of its last version', () => {
  const specOf = (name) => rounds[1].live.get(name).spec;
  expect(specOf('custom-struct-default')).toEqual({ match: { header: 'a' } });
  expect(specOf('custom-map').hosts).toEqual({ x: { a: '1' } });
});

test('the next plan shows the drift that matters, and no other', () => {
  expect(Object.keys(DRIFT).filter((name) => rounds[1].failures.has(name))).toEqual([]);
  expect([...drift.keys()].sort()).toEqual(
    Object.keys(DRIFT)
      .filter((name) => DRIFT[name][2])
      .sort(),
  );
});
