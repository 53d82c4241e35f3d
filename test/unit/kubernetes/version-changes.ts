import { container, job, template, workload } from '../../support/workloads';

/** An object whose verdict changes with the version. A verdict is the findings, each as `severity rule`. */
export interface VersionChange {
  readonly title: string;
  readonly object: object;
  /** The first version with the verdict `after`. */
  readonly minor: number;
  readonly before: string[];
  readonly after: string[];
  /** The gate with which Kubernetes 1.34 acts as that version does, if it has one. */
  readonly gate?: string;
}

const [UNKNOWN, DROPPED, NEEDS_GATE] = ['error unknown-field', 'warning feature-gated', 'error gate-required'];
const [NOT_SERVED, BAD_FORMAT, BAD_VALUE] = ['error api-not-served', 'error invalid-format', 'error unsupported-value'];

const object = (apiVersion, kind, rest, name = 'a') => ({ apiVersion, kind, metadata: { name }, ...rest });
const pod = (spec) => workload('Deployment', { template: template(spec) });
const withContainer = (rest, spec = {}) => pod({ containers: [container(rest)], ...spec });
const withVolume = (source) => pod({ volumes: [{ name: 'a', ...source }] });
const projecting = (source) => withVolume({ projected: { sources: [source] } });
const probing = (action) => withContainer({ livenessProbe: action });
const driver = (spec) => object('storage.k8s.io/v1', 'CSIDriver', { spec });
const service = (spec, name?) => object('v1', 'Service', { spec: { ports: [{ port: 80 }], ...spec } }, name);
const allowing = (ipBlock) =>
  object('networking.k8s.io/v1', 'NetworkPolicy', { spec: { podSelector: {}, ingress: [{ from: [{ ipBlock }] }] } });
const restarting = (action) =>
  withContainer({
    restartPolicy: 'Never',
    restartPolicyRules: [{ action, exitCodes: { operator: 'In', values: [42] } }],
  });
const autoscaler = (spec) =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', {
    spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'a' }, maxReplicas: 3, ...spec },
  });
const slice = (device) =>
  object('resource.k8s.io/v1', 'ResourceSlice', {
    spec: {
      driver: 'example.com',
      allNodes: true,
      pool: { name: 'a', resourceSliceCount: 1 },
      devices: [{ name: 'a', ...device }],
    },
  });

const queueLength = { type: 'External', external: { metric: { name: 'a' }, target: { type: 'Value', value: '1' } } };
const certificate = { signerName: 'example.com/a', keyType: 'ED25519', credentialBundlePath: 'a.pem' };
const tokenRequests = [{ audience: 'a' }];

const podRules = (operations) => ({
  resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations, resources: ['pods'] }],
});

export const mutatingPolicy = (version, spec = {}) =>
  object(`admissionregistration.k8s.io/${version}`, 'MutatingAdmissionPolicy', {
    spec: {
      matchConstraints: podRules(['CREATE']),
      reinvocationPolicy: 'Never',
      mutations: [{ patchType: 'ApplyConfiguration', applyConfiguration: { expression: 'Object{}' } }],
      ...spec,
    },
  });

export const mutatingBinding = (version, spec = {}) =>
  object(`admissionregistration.k8s.io/${version}`, 'MutatingAdmissionPolicyBinding', {
    spec: { policyName: 'a', ...spec },
  });

/** Objects by title that share their verdicts. */
const changes = (minor, before, after, objects, gate?): VersionChange[] =>
  Object.entries<object>(objects).map(([title, each]) => ({ title, object: each, minor, before, after, gate }));

const keptFrom = (minor, gate, each) => changes(minor, [DROPPED], [], { [gate]: each }, gate);

export const VERSION_CHANGES: VersionChange[] = [
  ...keptFrom(35, 'ImageVolume', withVolume({ image: { reference: 'example.com/a:1' } })),
  ...keptFrom(35, 'HostnameOverride', pod({ hostnameOverride: 'other' })),
  ...keptFrom(35, 'HPAConfigurableTolerance', autoscaler({ behavior: { scaleUp: { tolerance: '50m' } } })),
  ...keptFrom(35, 'MutableCSINodeAllocatableCount', driver({ nodeAllocatableUpdatePeriodSeconds: 60 })),
  ...changes(35, [DROPPED], [], { 'restart rules': restarting('Restart') }, 'ContainerRestartRules'),
  ...changes(35, [DROPPED], [BAD_VALUE], { 'an unknown restart action': restarting('Retry') }, 'ContainerRestartRules'),
  ...changes(
    35,
    [NEEDS_GATE, DROPPED],
    [],
    {
      'an env file': withContainer(
        { env: [{ name: 'A', valueFrom: { fileKeyRef: { volumeName: 'a', path: 'env', key: 'A' } } }] },
        { volumes: [{ name: 'a', emptyDir: {} }] },
      ),
    },
    'EnvFiles',
  ),
  ...changes(35, [UNKNOWN], [], { 'tokens in secrets': driver({ tokenRequests, serviceAccountTokenInSecrets: true }) }),
  ...changes(35, [UNKNOWN], ['error required-field'], {
    'tokens in secrets, with none requested': driver({ serviceAccountTokenInSecrets: true }),
  }),
  ...changes(35, [UNKNOWN, DROPPED], [DROPPED], {
    userAnnotations: projecting({ podCertificate: { ...certificate, userAnnotations: { 'example.com/a': 'b' } } }),
  }),
  ...changes(35, [UNKNOWN], [DROPPED], { workloadRef: pod({ workloadRef: { name: 'a', podGroup: 'a' } }) }),
  ...changes(35, [BAD_VALUE], [NEEDS_GATE], {
    'a toleration that compares': pod({ tolerations: [{ key: 'a', operator: 'Gt', value: '1' }] }),
  }),

  ...changes(
    36,
    [],
    [BAD_FORMAT],
    {
      'bits beyond the prefix of an ipBlock': allowing({ cidr: '10.0.0.5/24' }),
      'bits beyond the prefix of an exception': allowing({ cidr: '2001:db8::/32', except: ['2001:db8::1/64'] }),
      'a zero before a prefix length': allowing({ cidr: '10.0.0.0/08' }),
      'a source range': service({ type: 'LoadBalancer', loadBalancerSourceRanges: [' 10.0.0.1/8'] }),
      'leading zeros in an external IP': service({ externalIPs: ['192.0.02.1'] }),
      'leading zeros in a name server': pod({ dnsConfig: { nameservers: ['010.0.0.1'] } }),
      'IPv4 as IPv6 in a host alias': pod({ hostAliases: [{ ip: '::ffff:192.0.2.1', hostnames: ['a'] }] }),
      'IPv4 as IPv6 in Endpoints': object('v1', 'Endpoints', {
        subsets: [{ addresses: [{ ip: '::ffff:192.0.2.1' }] }],
      }),
      "a Node's pod range": object('v1', 'Node', { spec: { podCIDR: '10.0.0.1/24' } }),
    },
    'StrictIPCIDRValidation',
  ),
  ...changes(
    36,
    [],
    [],
    {
      'an IPv6 block that is not in its shortest form': allowing({ cidr: '2001:0DB8:0:0::/64' }),
      'single addresses and everything': allowing({ cidr: '0.0.0.0/0', except: ['10.0.0.5/32'] }),
    },
    'StrictIPCIDRValidation',
  ),
  ...changes(36, ['error invalid-name'], [], { 'a Service 1a': service({}, '1a') }, 'RelaxedServiceNameValidation'),
  ...changes(36, [NEEDS_GATE], [], { 'restarting all containers': restarting('RestartAllContainers') }),
  ...changes(36, [DROPPED], [UNKNOWN], { workloadRef: pod({ workloadRef: { name: 'a', podGroup: 'a' } }) }),
  ...changes(36, [UNKNOWN], [DROPPED], {
    schedulingGroup: pod({ schedulingGroup: { podGroupName: 'a' } }),
    preventPodSchedulingIfMissing: driver({ preventPodSchedulingIfMissing: true }),
    ...Object.fromEntries(
      Object.entries({ bools: true, ints: 1, strings: 'a', versions: '1.0.0' }).map(([key, item]) => [
        `an attribute's ${key}`,
        slice({ attributes: { a: { int: 1, [key]: [item] } } }),
      ]),
    ),
    nodeAllocatableResourceMappings: slice({ nodeAllocatableResourceMappings: { cpu: { capacityKey: 'a' } } }),
  }),
  ...changes(36, [DROPPED], [], { 'a taint with no effect': slice({ taints: [{ key: 'a', effect: 'None' }] }) }),
  ...changes(36, [NOT_SERVED], [], {
    MutatingAdmissionPolicy: mutatingPolicy('v1'),
    MutatingAdmissionPolicyBinding: mutatingBinding('v1'),
  }),

  ...changes(
    37,
    [NEEDS_GATE],
    [],
    { 'no replica': autoscaler({ minReplicas: 0, metrics: [queueLength] }) },
    'HPAScaleToZero',
  ),
  ...changes(
    37,
    [NEEDS_GATE],
    ['error conflicting-fields'],
    { 'no replica to measure': autoscaler({ minReplicas: 0 }) },
    'HPAScaleToZero',
  ),
  ...changes(
    37,
    [NEEDS_GATE],
    [],
    { SELinuxMount: pod({ securityContext: { seLinuxChangePolicy: 'MountOption' } }) },
    'SELinuxMount',
  ),
  ...keptFrom(
    37,
    'MaxUnavailableStatefulSet',
    workload('StatefulSet', { updateStrategy: { rollingUpdate: { maxUnavailable: 2 } } }),
  ),
  ...keptFrom(37, 'PodCertificateRequest', projecting({ podCertificate: certificate })),
  ...keptFrom(37, 'ClusterTrustBundleProjection', projecting({ clusterTrustBundle: { name: 'a', path: 'a.pem' } })),
  ...changes(37, [DROPPED], [DROPPED], {
    'a stop signal': withContainer({ lifecycle: { stopSignal: 'SIGTERM' } }, { os: { name: 'linux' } }),
  }),
  ...changes(37, [UNKNOWN], [DROPPED], {
    "a Job's scheduling": job({ scheduling: { schedulingPolicy: { gang: { minCount: 2 } } } }),
    evictionResponders: pod({ evictionResponders: [{ name: 'example.com/a' }] }),
    "an emptyDir's mode": withVolume({ emptyDir: { mode: 0o700 } }),
    bindMountOptions: withContainer(
      { volumeMounts: [{ name: 'a', mountPath: '/a', bindMountOptions: ['noexec'] }] },
      { volumes: [{ name: 'a', emptyDir: {} }] },
    ),
    "an HTTP probe's protocol": probing({ httpGet: { port: 80, protocol: 'HTTP2' } }),
    "a gRPC probe's mode": probing({ grpc: { port: 80, mode: 'TLS' } }),
    podPreemptionPolicy: object('v1', 'Node', { spec: { podPreemptionPolicy: { disableResizePreemption: ['a'] } } }),
    "a downwardAPI volume's defaultUser": withVolume({ downwardAPI: { defaultUser: 1000 } }),
    "a configMap volume's defaultUser": withVolume({ configMap: { name: 'a', defaultUser: 1000 } }),
    "a secret volume's defaultUser": withVolume({ secret: { secretName: 'a', defaultUser: 1000 } }),
    "a projected volume's defaultUser": withVolume({ projected: { defaultUser: 1000 } }),
    "an item's user": withVolume({ configMap: { name: 'a', items: [{ key: 'a', path: 'a', user: 1000 }] } }),
    "a file's user": projecting({ serviceAccountToken: { path: 'a', user: 1000 } }),
    nodeAllocatableResources: slice({ nodeAllocatableResources: { cpu: { mapping: { capacityKey: 'a' } } } }),
  }),
  ...changes(37, [DROPPED], [UNKNOWN], {
    nodeAllocatableResourceMappings: slice({ nodeAllocatableResourceMappings: { cpu: { capacityKey: 'a' } } }),
  }),
  ...changes(37, [BAD_VALUE], [NEEDS_GATE], {
    'a StatefulSet that is recreated': workload('StatefulSet', { updateStrategy: { type: 'Recreate' } }),
  }),
  ...changes(37, [NOT_SERVED], [], {
    ClusterTrustBundle: object('certificates.k8s.io/v1', 'ClusterTrustBundle', { spec: { trustBundle: 'text' } }),
    PodCertificateRequest: object('certificates.k8s.io/v1', 'PodCertificateRequest', { spec: { podName: 'a' } }),
    DeviceTaintRule: object('resource.k8s.io/v1', 'DeviceTaintRule', { spec: { taint: { key: 'a', effect: 'None' } } }),
    StorageVersionMigration: object('storagemigration.k8s.io/v1', 'StorageVersionMigration', {
      spec: { resource: { resource: 'secrets' } },
    }),
  }),
];

/** Faults of a mutating policy or its binding. 1.34 has the same kinds in v1beta1. */
export const faultyMutatingPolicies = (version) => ({
  'no reinvocationPolicy': mutatingPolicy(version, { reinvocationPolicy: undefined }),
  'no mutation': mutatingPolicy(version, { mutations: [] }),
  'no matchConstraints': mutatingPolicy(version, { matchConstraints: undefined }),
  'a deletion to mutate': mutatingPolicy(version, { matchConstraints: podRules(['DELETE']) }),
  'an unknown failurePolicy': mutatingPolicy(version, { failurePolicy: 'Deny' }),
  'a patch of the other type': mutatingPolicy(version, {
    mutations: [{ patchType: 'JSONPatch', applyConfiguration: { expression: 'Object{}' } }],
  }),
  'a variable with a dash': mutatingPolicy(version, { variables: [{ name: 'a-b', expression: '1' }] }),
  'a binding with no policy': mutatingBinding(version, { policyName: undefined }),
  'a binding for deletions': mutatingBinding(version, { matchResources: podRules(['DELETE']) }),
});
