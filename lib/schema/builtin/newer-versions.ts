/**
 * What the versions after the generated ones change, read from the Go types of k8s.io/api.
 * The inside of a new status field, or of an alpha feature that is off by default, is `any`.
 */
import type { StoredField, StoredKind } from '../../core/stored-schemas';

export const NEWER_MINORS: readonly number[] = [35, 36, 37];

type Fields = Readonly<Record<string, StoredField>>;

const since = (minor: number, types: Readonly<Record<string, string>>, until?: number): Fields =>
  Object.fromEntries(Object.entries(types).map(([key, type]) => [key, { type, since: minor, until }]));

const oneOfSince = (minor: number, ...values: string[]): StoredField => ({
  type: 'string',
  enum: values,
  since: minor,
});

const USER = since(37, { user: 'int64' });
const DEFAULT_USER = since(37, { defaultUser: 'int64' });
const TAINT_EFFECT = oneOfSince(35, 'NoExecute', 'NoSchedule', 'None');

const DEVICE_FIELDS: Readonly<Record<string, Fields>> = {
  DeviceAttribute: since(36, { bools: '[]boolean', ints: '[]int64', strings: '[]string', versions: '[]string' }),
  DeviceRequestAllocationResult: since(37, { skipNodeOperations: '[]string' }),
  DeviceSubRequest: since(37, { derivedAttributes: 'any' }),
  DeviceTaint: { effect: { ...TAINT_EFFECT, default: '', required: true } },
  DeviceToleration: { effect: TAINT_EFFECT },
  ResourceSliceSpec: since(37, { partitionTypeAttribute: 'string', skipNodeOperations: '[]string' }),
};
const DEVICE = {
  ...since(36, { nodeAllocatableResourceMappings: 'any' }, 36),
  ...since(37, { nodeAllocatableResources: 'any' }),
};
const DEVICE_REQUEST = since(37, { derivedAttributes: 'any' });

/** By type, fields that are new, or that differ from this version on. */
export const NEWER_FIELDS: Readonly<Record<string, Fields>> = {
  'apiextensions.v1.CustomResourceDefinitionCondition': since(35, { observedGeneration: 'int64' }),
  'apiextensions.v1.CustomResourceDefinitionStatus': since(35, { observedGeneration: 'int64' }),
  'apps.v1.StatefulSetUpdateStrategy': { type: oneOfSince(37, 'OnDelete', 'Recreate', 'RollingUpdate') },
  'autoscaling.v2.HorizontalPodAutoscalerCondition': since(37, { observedGeneration: 'int64' }),
  'batch.v1.JobSpec': since(37, { scheduling: 'any' }),
  'core.v1.ClusterTrustBundleProjection': USER,
  'core.v1.ConfigMapVolumeSource': DEFAULT_USER,
  'core.v1.DownwardAPIVolumeFile': USER,
  'core.v1.DownwardAPIVolumeSource': DEFAULT_USER,
  'core.v1.EmptyDirVolumeSource': since(37, { mode: 'int32' }),
  'core.v1.GRPCAction': { mode: oneOfSince(37, 'Plaintext', 'TLS') },
  'core.v1.HTTPGetAction': { protocol: oneOfSince(37, 'HTTP1', 'HTTP2') },
  'core.v1.KeyToPath': USER,
  'core.v1.NodeSpec': since(37, { podPreemptionPolicy: 'any' }),
  'core.v1.NodeStatus': since(35, { declaredFeatures: '[]string' }),
  'core.v1.NodeSystemInfo': since(37, { runningInUserNamespace: 'boolean' }),
  'core.v1.PersistentVolumeClaimStatus': since(37, { healthStatus: 'any' }),
  'core.v1.PodCertificateProjection': { ...since(35, { userAnnotations: '{}string' }), ...USER },
  'core.v1.PodSpec': {
    ...since(35, { workloadRef: 'any' }, 35),
    ...since(36, { schedulingGroup: 'any' }),
    ...since(37, { evictionResponders: 'any' }),
  },
  'core.v1.PodStatus': {
    ...since(35, { allocatedResources: '{}quantity', resources: 'core.v1.ResourceRequirements' }),
    ...since(36, { nodeAllocatableResourceClaimStatuses: 'any' }),
    ...since(37, { volumeHealth: 'any' }),
  },
  'core.v1.ProjectedVolumeSource': DEFAULT_USER,
  'core.v1.ResourceHealth': since(36, { message: 'string' }),
  'core.v1.SecretVolumeSource': DEFAULT_USER,
  'core.v1.ServiceAccountTokenProjection': USER,
  'core.v1.Toleration': { operator: oneOfSince(35, 'Equal', 'Exists', 'Gt', 'Lt') },
  'core.v1.VolumeMount': { bindMountOptions: { ...oneOfSince(37, 'nodev', 'noexec', 'nosuid'), type: '[]string' } },
  'core.v1.VolumeMountStatus': since(36, { volumeStatus: 'any' }),
  ...Object.fromEntries(
    ['v1', 'v1beta1', 'v1beta2'].flatMap((version) =>
      Object.entries(DEVICE_FIELDS).map(([name, fields]) => [`resource.${version}.${name}`, fields]),
    ),
  ),
  'resource.v1.Device': DEVICE,
  'resource.v1.ExactDeviceRequest': DEVICE_REQUEST,
  'resource.v1alpha3.DeviceTaint': DEVICE_FIELDS.DeviceTaint ?? {},
  'resource.v1alpha3.DeviceTaintRule': since(35, { status: 'any' }),
  'resource.v1beta1.BasicDevice': DEVICE,
  'resource.v1beta1.DeviceRequest': DEVICE_REQUEST,
  'resource.v1beta2.Device': DEVICE,
  'resource.v1beta2.ExactDeviceRequest': DEVICE_REQUEST,
  'storage.v1.CSIDriverSpec': {
    ...since(35, { serviceAccountTokenInSecrets: 'boolean' }),
    ...since(36, { preventPodSchedulingIfMissing: 'boolean' }),
  },
  'storage.v1.CSINode': since(37, { status: 'any' }),
};

/** The types that only new kinds have. */
export const NEWER_TYPES: Readonly<Record<string, Readonly<Record<string, string | StoredField>>>> = {
  'resource.v1.DeviceTaintRuleSpec': {
    deviceSelector: 'resource.v1.DeviceTaintSelector',
    taint: { type: 'resource.v1.DeviceTaint', required: true },
  },
  'resource.v1.DeviceTaintSelector': { device: 'string', driver: 'string', pool: 'string' },
  'storagemigration.v1.GroupResource': { group: 'string', resource: 'string' },
  'storagemigration.v1.StorageVersionMigrationSpec': {
    resource: { type: 'storagemigration.v1.GroupResource', required: true },
  },
};

export interface NewerKind extends Partial<Pick<StoredKind, 'namespaced' | 'served' | 'optIn'>> {
  /** The type of its `spec`. A promoted kind takes that of its beta. */
  readonly spec?: string;
  readonly hasStatus?: false;
}

const TAINT_RULE = { spec: 'resource.v1.DeviceTaintRuleSpec' };
const MIGRATION = { spec: 'storagemigration.v1.StorageVersionMigrationSpec' };

/** By apiVersion and kind. */
export const NEWER_KINDS: Readonly<Record<string, Readonly<Record<string, NewerKind>>>> = {
  'admissionregistration.k8s.io/v1': {
    MutatingAdmissionPolicy: {
      served: [36, 37],
      spec: 'admissionregistration.v1beta1.MutatingAdmissionPolicySpec',
      hasStatus: false,
    },
    MutatingAdmissionPolicyBinding: {
      served: [36, 37],
      spec: 'admissionregistration.v1beta1.MutatingAdmissionPolicyBindingSpec',
      hasStatus: false,
    },
  },
  'certificates.k8s.io/v1': {
    ClusterTrustBundle: { served: [37], spec: 'certificates.v1beta1.ClusterTrustBundleSpec', hasStatus: false },
    PodCertificateRequest: { served: [37], namespaced: true },
  },
  'certificates.k8s.io/v1beta1': { PodCertificateRequest: { optIn: [35, 36, 37], namespaced: true } },
  'lifecycle.k8s.io/v1alpha1': {
    Eviction: { optIn: [37], namespaced: true },
    EvictionRequest: { optIn: [37], namespaced: true },
  },
  'resource.k8s.io/v1': { DeviceTaintRule: { served: [37], ...TAINT_RULE } },
  'resource.k8s.io/v1alpha3': { ResourcePoolStatusRequest: { optIn: [36, 37] } },
  'resource.k8s.io/v1beta2': { DeviceTaintRule: { optIn: [36, 37], ...TAINT_RULE } },
  'scheduling.k8s.io/v1alpha1': { Workload: { optIn: [35], namespaced: true } },
  'scheduling.k8s.io/v1alpha2': {
    PodGroup: { optIn: [36], namespaced: true },
    Workload: { optIn: [36], namespaced: true },
  },
  'scheduling.k8s.io/v1alpha3': {
    CompositePodGroup: { optIn: [37], namespaced: true },
    PodGroup: { optIn: [37], namespaced: true },
    Workload: { optIn: [37], namespaced: true },
  },
  'scheduling.k8s.io/v1beta1': {
    PodGroup: { optIn: [37], namespaced: true },
    Workload: { optIn: [37], namespaced: true },
  },
  'storagemigration.k8s.io/v1': { StorageVersionMigration: { served: [37], ...MIGRATION } },
  'storagemigration.k8s.io/v1beta1': { StorageVersionMigration: { optIn: [35, 36, 37], ...MIGRATION } },
};

/** By type, the generated kinds that go, each with the first version that lacks it. The others stay as they are. */
export const REMOVED_IN: Readonly<Record<string, number>> = {
  'certificates.v1alpha1.ClusterTrustBundle': 37,
  'certificates.v1alpha1.PodCertificateRequest': 35,
  'networking.v1beta1.IPAddress': 37,
  'networking.v1beta1.ServiceCIDR': 37,
  'storage.v1alpha1.VolumeAttributesClass': 35,
  'storage.v1beta1.VolumeAttributesClass': 37,
  'storagemigration.v1alpha1.StorageVersionMigration': 35,
};
