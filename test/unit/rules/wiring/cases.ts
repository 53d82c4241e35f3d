import { crd } from '../../../support/objects';
import type { RuleCase } from '../../../support/rule-case';
import { container, pod, workload } from '../../../support/workloads';

const configMap = (name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { 'app.ini': 'a' } });

const mounting = (subPath) => [
  configMap('settings'),
  pod({
    containers: [container({ volumeMounts: [{ name: 'settings', mountPath: '/etc/app.ini', subPath }] })],
    volumes: [{ name: 'settings', configMap: { name: 'settings' } }],
  }),
];

const serving = (targetPort) => [
  {
    ...pod({ containers: [container({ ports: [{ name: 'http', containerPort: 8080 }] })] }),
    metadata: { name: 'shop', labels: { app: 'shop' } },
  },
  {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'shop' },
    spec: { selector: { app: 'shop' }, ports: [{ port: 80, targetPort }] },
  },
];

const onNodePort = (name, nodePort) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name },
  spec: { type: 'NodePort', ports: [{ port: 80, nodePort }] },
});

const named = (apiVersion, kind, rest, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: 'shop', ...metadata },
  ...rest,
});
const running = (rest) => pod({ containers: [container(rest)] });
const service = (spec = {}, metadata = {}) =>
  named('v1', 'Service', { spec: { ports: [{ port: 80 }], ...spec } }, metadata);

const ingress = (number) =>
  named('networking.k8s.io/v1', 'Ingress', {
    spec: { defaultBackend: { service: { name: 'shop', port: { number } } } },
  });

const policy = (port) =>
  named('networking.k8s.io/v1', 'NetworkPolicy', {
    spec: { podSelector: { matchLabels: { app: 'shop' } }, ingress: [{ ports: [{ port }] }] },
  });

const autoscaler = (target = {}) =>
  named('autoscaling/v2', 'HorizontalPodAutoscaler', {
    spec: {
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'shop', ...target },
      minReplicas: 3,
      maxReplicas: 6,
    },
  });

const requesting = (requests) =>
  workload('Deployment', {
    template: { metadata: { labels: { app: 'shop' } }, spec: running({ resources: { requests } }).spec },
  });

const claiming = (storage) => [
  named('v1', 'PersistentVolume', {
    spec: { accessModes: ['ReadWriteOnce'], capacity: { storage: '1Gi' }, hostPath: { path: '/data' } },
  }),
  named('v1', 'PersistentVolumeClaim', {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } }, volumeName: 'shop' },
  }),
];

const enforcing = (hostNetwork) => [
  named('v1', 'Namespace', {}, { labels: { 'pod-security.kubernetes.io/enforce': 'baseline' } }),
  { ...pod({ hostNetwork }), metadata: { name: 'shop', namespace: 'shop' } },
];

const role = (group) =>
  named('rbac.authorization.k8s.io/v1', 'Role', {
    rules: [{ apiGroups: [group], resources: ['deployments'], verbs: ['get'] }],
  });

const script = (defaultMode) =>
  pod({
    containers: [
      container({ command: ['/scripts/run.sh'], volumeMounts: [{ name: 'scripts', mountPath: '/scripts' }] }),
    ],
    volumes: [{ name: 'scripts', configMap: { name: 'scripts', defaultMode } }],
  });

const GATEWAY_API = 'gateway.networking.k8s.io/v1';
const standIn = (group) => (kind) => {
  const { spec, ...rest } = crd(kind);
  const metadata = {
    name: `${spec.names.plural}.${group}`,
    annotations: { 'api-approved.kubernetes.io': 'unapproved, a stand-in for tests' },
  };
  return { ...rest, metadata, spec: { ...spec, group } };
};
const GATEWAY_CRDS = ['Gateway', 'HTTPRoute'].map(standIn('gateway.networking.k8s.io'));
const OPERATOR_CRDS = ['Prometheus', 'PodMonitor'].map(standIn('monitoring.coreos.com'));

const monitoring = (labels) => [
  named('monitoring.coreos.com/v1', 'Prometheus', {
    spec: { podMonitorSelector: { matchLabels: { release: 'metrics' } } },
  }),
  named('monitoring.coreos.com/v1', 'PodMonitor', { spec: { selector: {} } }, { labels }),
];

const attaching = (sectionName) => [
  named(GATEWAY_API, 'Gateway', {
    spec: { gatewayClassName: 'public', listeners: [{ name: 'http', port: 80, protocol: 'HTTP' }] },
  }),
  named(GATEWAY_API, 'HTTPRoute', { spec: { parentRefs: [{ name: 'shop', sectionName }] } }),
];

const routingTo = (namespace) => [
  service({}, { namespace }),
  named(GATEWAY_API, 'HTTPRoute', { spec: { rules: [{ backendRefs: [{ name: 'shop', namespace, port: 80 }] }] } }),
];

const [HOST, ADDRESS] = [
  { name: 'HOST', value: 'db' },
  { name: 'ADDRESS', value: '$(HOST):5432' },
];
const BY_KUBELET = 'only the kubelet finds this';

export const cases: RuleCase[] = [
  {
    title: 'one node port for two Services',
    rule: 'already-taken',
    path: 'spec.ports[0].nodePort',
    refused: [onNodePort('first', 30080), onNodePort('second', 30080)],
    accepted: [onNodePort('first', 30080), onNodePort('second', 30081)],
    serverTakes: 'a dry run allocates nothing',
  },
  {
    title: 'one ConfigMap twice',
    rule: 'duplicate-object',
    path: 'metadata.name',
    refused: [configMap('settings'), configMap('settings')],
    accepted: [configMap('settings'), configMap('more-settings')],
    serverTakes: 'each is valid, and Terraform refuses to create the second',
  },
  {
    title: 'a subPath that is no key of its ConfigMap',
    rule: 'missing-key',
    path: 'spec.containers[0].volumeMounts[0].subPath',
    refused: mounting('app.conf'),
    accepted: mounting('app.ini'),
    serverTakes: 'only the kubelet looks the key up',
  },
  {
    title: 'a target port that the pods lack',
    rule: 'unmatched-target-port',
    path: 'spec.ports[0].targetPort',
    refused: serving('web'),
    accepted: serving('http'),
  },
  {
    title: 'a misspelt name of a ConfigMap',
    rule: 'missing-object',
    path: 'spec.containers[0].envFrom[0].configMapRef.name',
    refused: [configMap('settings'), running({ envFrom: [{ configMapRef: { name: 'setings' } }] })],
    accepted: [configMap('settings'), running({ envFrom: [{ configMapRef: { name: 'settings' } }] })],
  },
  {
    title: 'a selector with a misspelt value',
    rule: 'unmatched-selector',
    path: 'spec.selector.app',
    refused: [workload('Deployment'), service({ selector: { app: 'shops' } })],
    accepted: [workload('Deployment'), service({ selector: { app: 'shop' } })],
  },
  {
    title: 'a monitor without the label that Prometheus selects',
    rule: 'unselected-monitor',
    path: 'metadata.labels',
    refused: monitoring({ team: 'shop' }),
    accepted: monitoring({ team: 'shop', release: 'metrics' }),
    crds: OPERATOR_CRDS,
  },
  {
    title: 'a policy for the port of the Service and not of the pod',
    rule: 'unmatched-port',
    path: 'spec.ingress[0].ports[0].port',
    refused: [...serving('http'), policy(80)],
    accepted: [...serving('http'), policy(8080)],
  },
  {
    title: 'an Ingress that names the target port of its Service',
    rule: 'missing-service-port',
    path: 'spec.defaultBackend.service.port.number',
    refused: [service({ ports: [{ port: 80, targetPort: 3000 }] }), ingress(3000)],
    accepted: [service({ ports: [{ port: 80, targetPort: 3000 }] }), ingress(80)],
    serverTakes: 'only the ingress controller looks the port up',
  },
  {
    title: 'a route to a listener that the Gateway lacks',
    rule: 'route-not-accepted',
    path: 'spec.parentRefs[0].sectionName',
    refused: attaching('https'),
    accepted: attaching('http'),
    serverTakes: 'only the controller attaches routes',
    crds: GATEWAY_CRDS,
  },
  {
    title: 'a backend in another namespace',
    rule: 'missing-reference-grant',
    path: 'spec.rules[0].backendRefs[0].namespace',
    refused: routingTo('backend'),
    accepted: routingTo('default'),
    crds: GATEWAY_CRDS,
  },
  {
    title: 'a claim for more than its volume holds',
    rule: 'volume-mismatch',
    path: 'spec.resources.requests.storage',
    refused: claiming('5Gi'),
    accepted: claiming('1Gi'),
    serverTakes: 'only the volume controller binds claims',
  },
  {
    title: 'fewer replicas than the autoscaler allows',
    rule: 'replicas-with-autoscaler',
    path: 'spec.replicas',
    refused: [workload('Deployment', { replicas: 2 }), autoscaler()],
    accepted: [workload('Deployment'), autoscaler()],
    serverTakes: 'the conflict comes with the next apply',
  },
  {
    title: 'scaling on CPU with no CPU request',
    rule: 'missing-request',
    path: 'spec.scaleTargetRef',
    refused: [requesting({ memory: '64Mi' }), autoscaler()],
    accepted: [requesting({ cpu: '100m' }), autoscaler()],
  },
  {
    title: 'a target under the wrong API group',
    rule: 'invalid-scale-target',
    path: 'spec.scaleTargetRef.apiVersion',
    refused: [workload('Deployment'), autoscaler({ apiVersion: 'extensions/v1beta1' })],
    accepted: [workload('Deployment'), autoscaler({ apiVersion: 'apps/v1' })],
    serverTakes: 'only the autoscaler looks the target up',
  },
  {
    title: 'the host network at the level baseline',
    rule: 'pod-security',
    path: 'spec.hostNetwork',
    refused: enforcing(true),
    accepted: enforcing(false),
    serverTakes: 'a dry run does not label the Namespace',
  },
  {
    title: 'a resource under the wrong group',
    rule: 'unknown-permission',
    path: 'rules[0].resources[0]',
    refused: role(''),
    accepted: role('apps'),
  },
  {
    title: 'a probe of a port name that the container lacks',
    rule: 'missing-probe-port',
    path: 'spec.containers[0].readinessProbe.httpGet.port',
    refused: running({ ports: [{ name: 'http', containerPort: 80 }], readinessProbe: { httpGet: { port: 'web' } } }),
    accepted: running({ ports: [{ name: 'http', containerPort: 80 }], readinessProbe: { httpGet: { port: 'http' } } }),
    serverTakes: BY_KUBELET,
  },
  {
    title: 'runAsNonRoot with the user 0',
    rule: 'runs-as-root',
    path: 'spec.securityContext.runAsUser',
    refused: pod({ securityContext: { runAsNonRoot: true, runAsUser: 0 } }),
    accepted: pod({ securityContext: { runAsNonRoot: true, runAsUser: 1000 } }),
    serverTakes: BY_KUBELET,
  },
  {
    title: 'an image with an empty tag',
    rule: 'invalid-image',
    path: 'spec.containers[0].image',
    refused: running({ image: 'nginx:' }),
    accepted: running({ image: 'nginx:1.27' }),
    serverTakes: BY_KUBELET,
  },
  {
    title: 'a memory limit in thousandths of a byte',
    rule: 'wrong-unit',
    path: 'spec.containers[0].resources.limits.memory',
    refused: running({ resources: { limits: { memory: '512m' } } }),
    accepted: running({ resources: { limits: { memory: '512Mi' } } }),
    serverTakes: BY_KUBELET,
  },
  {
    title: 'a variable that is used before it is set',
    rule: 'unset-variable',
    path: 'spec.containers[0].env[0].value',
    refused: running({ env: [ADDRESS, HOST] }),
    accepted: running({ env: [HOST, ADDRESS] }),
    serverTakes: BY_KUBELET,
  },
  {
    title: 'a mounted script with the default mode',
    rule: 'not-executable',
    path: 'spec.containers[0].command[0]',
    refused: script(undefined),
    accepted: script(0o755),
    serverTakes: BY_KUBELET,
  },
];
