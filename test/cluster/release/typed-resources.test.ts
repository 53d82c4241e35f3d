import { CronJobV1 } from '@cdktf/provider-kubernetes/lib/cron-job-v1';
import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { HorizontalPodAutoscalerV2 } from '@cdktf/provider-kubernetes/lib/horizontal-pod-autoscaler-v2';
import { IngressV1 } from '@cdktf/provider-kubernetes/lib/ingress-v1';
import { NetworkPolicyV1 } from '@cdktf/provider-kubernetes/lib/network-policy-v1';
import { PersistentVolumeClaimV1 } from '@cdktf/provider-kubernetes/lib/persistent-volume-claim-v1';
import { PersistentVolumeV1 } from '@cdktf/provider-kubernetes/lib/persistent-volume-v1';
import { RoleBindingV1 } from '@cdktf/provider-kubernetes/lib/role-binding-v1';
import { ServiceV1 } from '@cdktf/provider-kubernetes/lib/service-v1';
import { Testing } from 'cdktf';
import { Checks, inspect } from 'cdktf-safe-k8s';
import { toManifest } from '../../../lib/providers/kubernetes/typed-manifest';
import type { Json } from '../../../scripts/cluster/api';
import { succeeded } from '../../../scripts/cluster/run';
import { useCluster } from '../../support/cluster';
import { stackOf } from '../../support/stack';

const cluster = useCluster();

const template = (container = {}, pod = {}) => ({
  metadata: { labels: { app: 'web' } },
  spec: { container: [{ name: 'main', image: 'app:1', ...container }], ...pod },
});
const deployment = (container, pod?, spec?) => ({
  waitForRollout: false,
  spec: { selector: { matchLabels: { app: 'web' } }, template: template(container, pod), ...spec },
});
const cronJob = (schedule, pod?) => ({
  spec: { schedule, jobTemplate: { metadata: {}, spec: { template: template({}, pod) } } },
});
const ingress = (path) => ({
  spec: { rule: [{ http: { path: [{ ...path, backend: { service: { name: 'web', port: { number: 80 } } } }] } }] },
});
const policy = (cidr) => ({
  spec: {
    podSelector: {},
    policyTypes: ['Egress'],
    egress: [{ to: [{ ipBlock: { cidr } }], ports: [{ port: '53' }] }],
  },
});
const binding = (subject) => ({
  roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' },
  subject: [subject],
});
const sources = [{ configMap: [{ name: 'a' }, { name: 'b' }], serviceAccountToken: { path: 'token' } }];

/** Each class with props that the server takes, and with props that it refuses. */
const PAIRS: [new (...args) => object, object, object][] = [
  [
    DeploymentV1,
    deployment({ env: ['1', '2'].map((value) => ({ name: 'A', value })), securityContext: { runAsUser: '1000' } }),
    deployment({ volumeMount: [{ name: 'files', mountPath: '/files' }] }),
  ],
  [
    DeploymentV1,
    deployment({}, { volume: [{ name: 'files', projected: [{ defaultMode: '0764', sources }] }] }, { replicas: '0' }),
    deployment({}, {}, { strategy: { type: 'Recreate', rollingUpdate: { maxSurge: '1' } } }),
  ],
  [
    DeploymentV1,
    deployment({ livenessProbe: { httpGet: { port: '8080', httpHeader: [{ name: 'A', value: 'b' }] } } }),
    deployment({ resources: { requests: { cpu: '2' }, limits: { cpu: '1' } } }),
  ],
  [CronJobV1, cronJob('@daily'), cronJob('@daily', { restartPolicy: 'Always' })],
  [
    ServiceV1,
    { spec: { port: [{ port: 25, targetPort: '2525' }] } },
    { spec: { port: [{ port: 25 }, { port: 587 }] } },
  ],
  [IngressV1, ingress({ path: '/shop' }), ingress({ path: 'shop', pathType: 'Prefix' })],
  [NetworkPolicyV1, policy('10.0.0.0/8'), policy('10.0.0.0')],
  [RoleBindingV1, binding({ kind: 'ServiceAccount', name: 'default' }), binding({ kind: 'Team', name: 'shop' })],
  [
    PersistentVolumeV1,
    ...(['/data', '/data/../etc'].map((path) => ({
      // No controller makes the volume available, and the provider waits for that.
      timeouts: { create: '1s' },
      spec: [
        {
          accessModes: ['ReadWriteOnce'],
          capacity: { storage: '1Gi' },
          persistentVolumeSource: { hostPath: { path } },
        },
      ],
    })) as [object, object]),
  ],
];

function program(stack) {
  PAIRS.forEach(([Resource, good, bad], index) => {
    new Resource(stack, `good${index}`, { metadata: { name: `good${index}` }, ...good });
    new Resource(stack, `bad${index}`, { metadata: { name: `bad${index}` }, ...bad });
  });
}

let workspace;
beforeAll(() => {
  workspace = cluster.workspace();
  workspace.synth(program);
});

test('the audit refuses what the server refuses, and reads the rest as the provider sends it', async () => {
  await workspace.apply();
  const stack = stackOf(program);
  const created: string[] = [];
  for (const [type, resources] of Object.entries<object>(JSON.parse(Testing.synth(stack)).resource)) {
    for (const [id, attributes] of Object.entries(resources)) {
      const object = toManifest(type, attributes)?.object ?? {};
      const live = await cluster.get(String(object.apiVersion), String(object.kind), id);
      if (live === undefined) continue;
      expect(live).toMatchObject(object);
      created.push(id);
    }
  }
  expect(created.sort()).toEqual(PAIRS.map((_, index) => `good${index}`));

  Checks.of(stack).audit({ failOnError: true });
  const errors = inspect(stack).findings.filter(({ severity }) => severity === 'error');
  const refused = new Set(errors.map(({ construct }) => construct));
  expect([...refused].sort()).toEqual(PAIRS.map((_, index) => `test/bad${index}`));
});

test('the audit warns of the values that the provider does not send', async () => {
  const claim = { storageClassName: '', accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'none' };
  const dropped: [new (...args) => object, object, string, string, string, unknown?][] = [
    [
      PersistentVolumeClaimV1,
      { waitUntilBound: false, spec: claim },
      'v1',
      'PersistentVolumeClaim',
      'storageClassName',
    ],
    [
      CronJobV1,
      { spec: { ...cronJob('@daily').spec, startingDeadlineSeconds: 0 } },
      'batch/v1',
      'CronJob',
      'startingDeadlineSeconds',
    ],
    [
      HorizontalPodAutoscalerV2,
      { spec: { scaleTargetRef, minReplicas: 0, maxReplicas: 2 } },
      'autoscaling/v2',
      'HorizontalPodAutoscaler',
      'minReplicas',
      1,
    ],
    [
      ServiceV1,
      { spec: { port: [{ port: 80 }], loadBalancerClass: 'a.example/b' } },
      'v1',
      'Service',
      'loadBalancerClass',
    ],
  ];
  const dropping = (stack) => {
    dropped.forEach(
      ([Resource, props], index) => new Resource(stack, `r${index}`, { metadata: { name: 'a' }, ...props }),
    );
  };
  const own = cluster.workspace();
  own.synth(dropping);
  succeeded(await own.apply());
  for (const [, , apiVersion, kind, field, stored] of dropped) {
    expect((await cluster.get(apiVersion, kind, 'a')).spec[field]).toBe(stored);
  }
  const stack = stackOf(dropping);
  Checks.of(stack).audit();
  const warned = inspect(stack).findings.flatMap(({ rule, path }) => (rule === 'dropped-value' ? path : []));
  expect(warned).toEqual(dropped.map(([, , , , field]) => `spec.${field}`));
});

/** Attributes with every one of a block's schema set. */
function filled({ attributes = {}, block_types: blocks = {} }) {
  const settable = Object.entries<Json>(attributes).filter(([, { optional, required }]) => optional || required);
  return Object.fromEntries([
    ...settable.map(([name, { type, nested_type: nested }]) => [
      name,
      nested ? filled(nested) : typeof type === 'string' ? 'a' : type[0] === 'map' ? {} : ['a'],
    ]),
    ...Object.entries<Json>(blocks).map(([name, { block, max_items: most }]) => [
      name,
      most === 1 ? filled(block) : [filled(block)],
    ]),
  ]);
}

test("each attribute of the provider's schema has a field, but for those that the API lacks", async () => {
  const { stdout } = succeeded(await workspace.terraform(['providers', 'schema', '-json']));
  const schemas = JSON.parse(stdout).provider_schemas['registry.terraform.io/hashicorp/kubernetes'].resource_schemas;
  const unmapped = Object.entries<Json>(schemas).flatMap(
    ([type, { block }]) =>
      toManifest(type, filled(block))?.unmapped.map((path) =>
        path
          .filter((step) => typeof step === 'string')
          .slice(-2)
          .join('.'),
      ) ?? type,
  );
  expect([...new Set(unmapped)].sort()).toEqual([
    'azureFile.secretNamespace',
    ...['annotations', 'env', 'labels', 'manifest', 'node_taint', 'token_request_v1'].map(
      (name) => `kubernetes_${name}`,
    ),
    ...(workspace.newerProviders ? ['objectSelector.labelSelector'] : []),
    'secretRef.namespace',
    'spec.targetCpuUtilizationPercentage',
    'volume.local',
  ]);
});
