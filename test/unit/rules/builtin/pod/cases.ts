import type { RuleCase } from '../../../../support/rule-case';
import { container, pod } from '../../../../support/workloads';

type Row = [title: string, rule: string, path: string, refused: object, accepted: object];

const volume = (source) => ({ volumes: [{ name: 'data', ...source }] });
const mode = (defaultMode) => volume({ configMap: { name: 'hooks', defaultMode } });
const env = (variable) => ({ env: [{ name: 'A', ...variable }] });
const resources = (requests, limits?) => ({ resources: { requests, limits } });
const probe = { tcpSocket: { port: 80 } };
const sleep = (seconds) => ({ lifecycle: { preStop: { sleep: { seconds } } } });
const hostPort = (name, port) => container({ name, ports: [{ containerPort: 80, hostPort: port }] });
const init = (rest) => ({ initContainers: [container({ name: 'init', ...rest })] });
const nodeTerm = (requirement) => ({
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions: [requirement] }] },
    },
  },
});

// prettier-ignore
const OF_CONTAINER: Row[] = [
  ['no image', 'required-field', 'image', { image: '' }, {}],
  ['a name in capitals', 'invalid-name', 'name', { name: 'Main' }, {}],
  ['an env name with "="', 'invalid-name', 'env[0].name', env({ name: 'A=B' }), env({ name: '1 A' })],
  ['a value and a source', 'conflicting-fields', 'env[0].valueFrom',
    env({ value: 'a', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } }),
    env({ value: '', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } })],
  ['all labels in one variable', 'unsupported-value', 'env[0].valueFrom.fieldRef.fieldPath',
    env({ valueFrom: { fieldRef: { fieldPath: 'metadata.labels' } } }),
    env({ valueFrom: { fieldRef: { fieldPath: "metadata.labels['app']" } } })],
  ['a divisor for bytes on cpu', 'unsupported-value', 'env[0].valueFrom.resourceFieldRef.divisor',
    env({ valueFrom: { resourceFieldRef: { resource: 'limits.cpu', divisor: '1Mi' } } }),
    env({ valueFrom: { resourceFieldRef: { resource: 'limits.cpu', divisor: '1000m' } } })],
  ['a port number in quotes', 'invalid-name', 'livenessProbe.httpGet.port',
    { livenessProbe: { httpGet: { port: '7400' } } }, { livenessProbe: { httpGet: { port: 7400 } } }],
  ['a probe with no action', 'required-field', 'readinessProbe', { readinessProbe: {} }, { readinessProbe: probe }],
  ['two successes for liveness', 'out-of-range', 'livenessProbe.successThreshold',
    { livenessProbe: { ...probe, successThreshold: 2 } }, { livenessProbe: { ...probe, successThreshold: 0 } }],
  ['a sleep beyond the default grace period', 'out-of-range', 'lifecycle.preStop.sleep.seconds', sleep(31), sleep(30)],
  ['a request above its limit', 'invalid-resources', 'resources.requests.memory',
    resources({ memory: '1Gi' }, { memory: '1G' }), resources({ memory: '1G' }, { memory: '1Gi' })],
  ['a device without a limit', 'invalid-resources', 'resources.requests[nvidia.com/gpu]',
    resources({ 'nvidia.com/gpu': 1 }), resources({ 'nvidia.com/gpu': 1 }, { 'nvidia.com/gpu': '1' })],
  ['part of a huge page', 'invalid-resources', 'resources.limits.hugepages-2Mi',
    resources({ cpu: 1 }, { 'hugepages-2Mi': '3Mi' }), resources({ cpu: 1 }, { 'hugepages-2Mi': '4Mi' })],
  ['a resource without a domain', 'invalid-name', 'resources.requests.gpu', resources({ gpu: 1 }), resources({ cpu: 1 })],
  ['a mount of no volume', 'undeclared-name', 'volumeMounts[0].name',
    { volumeMounts: [{ name: 'data', mountPath: '/data' }] }, {}],
  ['a claim that the pod lacks', 'undeclared-name', 'resources.claims[0].name',
    { resources: { claims: [{ name: 'gpu' }] } }, {}],
  ['privileged without escalation', 'conflicting-fields', 'securityContext.allowPrivilegeEscalation',
    { securityContext: { privileged: true, allowPrivilegeEscalation: false } }, { securityContext: { privileged: true } }],
  ['a value from a file', 'gate-required', 'env[0].valueFrom.fileKeyRef',
    env({ valueFrom: { fileKeyRef: { volumeName: 'data', path: 'env', key: 'A' } } }), env({})],
];

// prettier-ignore
const OF_SPEC: Row[] = [
  ['chmod digits above 511', 'file-mode', 'volumes[0].configMap.defaultMode', mode(750), mode(0o750)],
  ['a negative mode', 'file-mode', 'volumes[0].secret.items[0].mode',
    volume({ secret: { secretName: 'a', items: [{ key: 'a', path: 'a', mode: -1 }] } }),
    volume({ secret: { secretName: 'a', items: [{ key: 'a', path: 'a', mode: 0 }] } })],
  ['chmod digits below 512', 'decimal-file-mode', 'volumes[0].configMap.defaultMode', mode(400), mode(0o400)],
  ['two sources', 'conflicting-fields', 'volumes[0].hostPath', volume({ emptyDir: {}, hostPath: { path: '/a' } }), volume({})],
  ['a path out of the volume', 'invalid-format', 'volumes[0].configMap.items[0].path',
    volume({ configMap: { name: 'a', items: [{ key: 'a', path: '../a' }] } }),
    volume({ configMap: { name: 'a', items: [{ key: 'a', path: 'a/..b' }] } })],
  ['one host port for two containers', 'duplicate-item', 'containers[1].ports[0].hostPort',
    { containers: [hostPort('a', 80), hostPort('b', 80)] }, { containers: [hostPort('a', 80), hostPort('b', 81)] }],
  ['a mapped port on the host network', 'conflicting-fields', 'containers[0].ports[0].hostPort',
    { hostNetwork: true, containers: [hostPort('a', 81)] }, { hostNetwork: true, containers: [hostPort('a', 0)] }],
  ["an init container with a container's name", 'duplicate-item', 'initContainers[0].name', init({ name: 'main' }), init({})],
  ['a probe on an init container', 'conflicting-fields', 'initContainers[0].startupProbe',
    init({ startupProbe: probe }), init({ startupProbe: probe, restartPolicy: 'Always' })],
  ['a sidecar that outgrows the pod', 'invalid-resources', 'resources.requests.cpu',
    { ...resources({ cpu: 1 }), ...init({ ...resources({ cpu: 1 }), restartPolicy: 'Always' }), containers: [container(resources({ cpu: 1 }))] },
    { ...resources({ cpu: 1 }), ...init(resources({ cpu: 1 })), containers: [container(resources({ cpu: 1 }))] }],
  ['a toleration without a key', 'conflicting-fields', 'tolerations[0].operator',
    { tolerations: [{ effect: 'NoSchedule' }] }, { tolerations: [{ effect: 'NoSchedule', operator: 'Exists' }] }],
  ['Gt with two values', 'out-of-range',
    'affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].values',
    nodeTerm({ key: 'a', operator: 'Gt', values: ['1', '2'] }), nodeTerm({ key: 'a', operator: 'Gt', values: ['1'] })],
  ['no DNS at all', 'required-field', 'dnsConfig.nameservers',
    { dnsPolicy: 'None' }, { dnsPolicy: 'None', dnsConfig: { nameservers: ['192.0.2.1'] } }],
  ["a sysctl of the host's network", 'conflicting-fields', 'securityContext.sysctls[0].name',
    { hostNetwork: true, securityContext: { sysctls: [{ name: 'net.core.somaxconn', value: '1' }] } },
    { hostNetwork: true, securityContext: { sysctls: [{ name: 'kernel.sem', value: '1' }] } }],
  ['a user id on Windows', 'conflicting-fields', 'securityContext.runAsUser',
    { os: { name: 'windows' }, securityContext: { runAsUser: 0 } }, { os: { name: 'linux' }, securityContext: { runAsUser: 0 } }],
  ['an ephemeral container', 'conflicting-fields', 'ephemeralContainers',
    { ephemeralContainers: [container({ name: 'debug' })] }, { ephemeralContainers: [] }],
];

function casesOf(rows: Row[], above: string, build: (part: object) => object): RuleCase[] {
  return rows.map(([title, rule, path, refused, accepted]) => ({
    title,
    rule,
    path: `${above}.${path}`,
    refused: build(refused),
    accepted: build(accepted),
  }));
}

export const cases = [
  ...casesOf(OF_CONTAINER, 'spec.containers[0]', (part) => pod({ containers: [container(part)] })),
  ...casesOf(OF_SPEC, 'spec', pod),
];
