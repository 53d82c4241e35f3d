/** Off by default in every version that the library knows. */
const OFF = Infinity;

/** The feature gates that change a verdict, each with the minor version from which it is on by default. */
export const GATES_ON_SINCE = {
  CRDValidationRatcheting: 30,
  PodLifecycleSleepAction: 30,

  CustomResourceFieldSelectors: 31,
  JobSuccessPolicy: 31,
  MatchLabelKeysInPodAffinity: 31,
  RecursiveReadOnlyMounts: 31,
  ServiceTrafficDistribution: 31,

  JobManagedBy: 32,
  RelaxedEnvironmentVariableValidation: 32,

  InPlacePodVerticalScaling: 33,
  PodLifecycleSleepActionAllowZero: 33,
  ProcMountType: 33,
  RelaxedDNSSearchValidation: 33,
  SELinuxChangePolicy: 33,
  SupplementalGroupsPolicy: 33,
  UserNamespacesSupport: 33,

  DynamicResourceAllocation: 34,
  MatchLabelKeysInPodTopologySpreadSelectorMerge: 34,
  PodLevelResources: 34,
  PreferSameTrafficDistribution: 34,
  VolumeAttributesClass: 34,

  ContainerRestartRules: 35,
  EnvFiles: 35,
  HPAConfigurableTolerance: 35,
  HostnameOverride: 35,
  ImageVolume: 35,
  MutableCSINodeAllocatableCount: 35,

  DRAConsumableCapacity: 36,
  DRADeviceTaints: 36,
  DRAExtendedResource: 36,
  DRAPartitionableDevices: 36,
  RelaxedServiceNameValidation: 36,
  RestartAllContainersOnContainerExits: 36,
  StrictIPCIDRValidation: 36,

  ClusterTrustBundleProjection: 37,
  HPAScaleToZero: 37,
  MaxUnavailableStatefulSet: 37,
  PodCertificateRequest: 37,
  SELinuxMount: 37,

  AtomicWriteVolumeUserFields: OFF,
  ContainerStopSignals: OFF,
  CoordinatedLeaderElection: OFF,
  DRAListTypeAttributes: OFF,
  DRANodeAllocatableResources: OFF,
  EmptyDirVolumeMode: OFF,
  EvictionRequestAPI: OFF,
  GRPCContainerProbeTLS: OFF,
  GenericWorkload: OFF,
  H2CContainerProbe: OFF,
  InPlacePodVerticalScalingSchedulerPreemption: OFF,
  StatefulSetRecreateStrategy: OFF,
  TaintTolerationComparisonOperators: OFF,
  VolumeBindMountOptions: OFF,
  VolumeLimitScaling: OFF,
  WorkloadWithJob: OFF,
} satisfies Record<string, number>;

export type Gate = keyof typeof GATES_ON_SINCE;

const USER = { user: 'AtomicWriteVolumeUserFields' } as const;
const DEFAULT_USER = { defaultUser: 'AtomicWriteVolumeUserFields' } as const;

/** By type, the fields that the server drops, before it validates, while their gate is off. */
export const GATED_FIELDS: Readonly<Record<string, Readonly<Record<string, Gate>>>> = {
  'apiextensions.v1.CustomResourceDefinitionVersion': { selectableFields: 'CustomResourceFieldSelectors' },
  'apiextensions.v1.ValidationRule': { optionalOldSelf: 'CRDValidationRatcheting' },
  'apps.v1.RollingUpdateStatefulSetStrategy': { maxUnavailable: 'MaxUnavailableStatefulSet' },
  'autoscaling.v2.HPAScalingRules': { tolerance: 'HPAConfigurableTolerance' },
  'batch.v1.JobSpec': { managedBy: 'JobManagedBy', scheduling: 'WorkloadWithJob', successPolicy: 'JobSuccessPolicy' },
  'coordination.v1.LeaseSpec': { preferredHolder: 'CoordinatedLeaderElection', strategy: 'CoordinatedLeaderElection' },
  'core.v1.ClusterTrustBundleProjection': USER,
  'core.v1.ConfigMapVolumeSource': DEFAULT_USER,
  'core.v1.Container': { resizePolicy: 'InPlacePodVerticalScaling', restartPolicyRules: 'ContainerRestartRules' },
  'core.v1.DownwardAPIVolumeFile': USER,
  'core.v1.DownwardAPIVolumeSource': DEFAULT_USER,
  'core.v1.EmptyDirVolumeSource': { mode: 'EmptyDirVolumeMode' },
  'core.v1.EnvVarSource': { fileKeyRef: 'EnvFiles' },
  'core.v1.GRPCAction': { mode: 'GRPCContainerProbeTLS' },
  'core.v1.HTTPGetAction': { protocol: 'H2CContainerProbe' },
  'core.v1.KeyToPath': USER,
  'core.v1.Lifecycle': { stopSignal: 'ContainerStopSignals' },
  'core.v1.LifecycleHandler': { sleep: 'PodLifecycleSleepAction' },
  'core.v1.NodeSpec': { podPreemptionPolicy: 'InPlacePodVerticalScalingSchedulerPreemption' },
  'core.v1.PersistentVolumeClaimSpec': { volumeAttributesClassName: 'VolumeAttributesClass' },
  'core.v1.PersistentVolumeSpec': { volumeAttributesClassName: 'VolumeAttributesClass' },
  'core.v1.PodAffinityTerm': {
    matchLabelKeys: 'MatchLabelKeysInPodAffinity',
    mismatchLabelKeys: 'MatchLabelKeysInPodAffinity',
  },
  'core.v1.PodCertificateProjection': USER,
  'core.v1.PodSecurityContext': {
    seLinuxChangePolicy: 'SELinuxChangePolicy',
    supplementalGroupsPolicy: 'SupplementalGroupsPolicy',
  },
  'core.v1.PodSpec': {
    evictionResponders: 'EvictionRequestAPI',
    hostUsers: 'UserNamespacesSupport',
    hostnameOverride: 'HostnameOverride',
    resourceClaims: 'DynamicResourceAllocation',
    resources: 'PodLevelResources',
    schedulingGroup: 'GenericWorkload',
    workloadRef: 'GenericWorkload',
  },
  'core.v1.ProjectedVolumeSource': DEFAULT_USER,
  'core.v1.ResourceRequirements': { claims: 'DynamicResourceAllocation' },
  'core.v1.SecretVolumeSource': DEFAULT_USER,
  'core.v1.ServiceAccountTokenProjection': USER,
  'core.v1.ServiceSpec': { trafficDistribution: 'ServiceTrafficDistribution' },
  'core.v1.Volume': { image: 'ImageVolume' },
  'core.v1.VolumeMount': { bindMountOptions: 'VolumeBindMountOptions', recursiveReadOnly: 'RecursiveReadOnlyMounts' },
  'core.v1.VolumeProjection': {
    clusterTrustBundle: 'ClusterTrustBundleProjection',
    podCertificate: 'PodCertificateRequest',
  },
  'discovery.v1.EndpointHints': { forNodes: 'PreferSameTrafficDistribution' },
  'resource.v1.Device': {
    nodeAllocatableResourceMappings: 'DRANodeAllocatableResources',
    nodeAllocatableResources: 'DRANodeAllocatableResources',
    nodeSelector: 'DRAPartitionableDevices',
    taints: 'DRADeviceTaints',
  },
  'resource.v1.DeviceAttribute': {
    bools: 'DRAListTypeAttributes',
    ints: 'DRAListTypeAttributes',
    strings: 'DRAListTypeAttributes',
    versions: 'DRAListTypeAttributes',
  },
  'resource.v1.DeviceClassSpec': { extendedResourceName: 'DRAExtendedResource' },
  'resource.v1.ExactDeviceRequest': { capacity: 'DRAConsumableCapacity' },
  'storage.v1.CSIDriverSpec': {
    nodeAllocatableUpdatePeriodSeconds: 'MutableCSINodeAllocatableCount',
    preventPodSchedulingIfMissing: 'VolumeLimitScaling',
  },
};

/** For a message about something that needs a gate which is off. */
export function whenGateIsOn(gate: Gate): string {
  const minor = GATES_ON_SINCE[gate];
  return `its feature gate ${gate} is switched on${minor === OFF ? '' : `, as it is by default from 1.${minor}`}`;
}
