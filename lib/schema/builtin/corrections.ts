/** Where the API server's behaviour differs from what its OpenAPI documents suggest. */
import type { Schema } from '../schema';

export interface Correction {
  /** Up to this minor version the server decodes the field, and validates nothing in it. */
  readonly unvalidatedUntil?: number;
  /** Go holds the enum by pointer, so `''` is a value like any other and not "unset". */
  readonly refusesEmpty?: boolean;
  /** The values that the server takes, where OpenAPI lists others or none. */
  readonly enum?: readonly string[];
}

const POINTER: Correction = { refusesEmpty: true };
const NEVER_VALIDATED: Correction = { unvalidatedUntil: Infinity };
const pointerTo = (...values: string[]): Correction => ({ ...POINTER, enum: values });
const validatedSince = (minor: number): Correction => ({ unvalidatedUntil: minor - 1 });
/** By default the server drops the field before it validates, until this version switches its feature on. */
const enabledSince = (minor: number, rest?: Correction): Correction => ({ ...rest, ...validatedSince(minor) });

const WEBHOOK = { failurePolicy: POINTER, matchPolicy: POINTER, sideEffects: pointerTo('None', 'NoneOnDryRun') };
const RULE = { scope: pointerTo('*', 'Cluster', 'Namespaced') };

/** By type and field. */
const CORRECTIONS: Readonly<Record<string, Readonly<Record<string, Correction>>>> = {
  'admissionregistration.v1.MatchResources': { matchPolicy: POINTER },
  'admissionregistration.v1.MutatingWebhook': { ...WEBHOOK, reinvocationPolicy: pointerTo('IfNeeded', 'Never') },
  'admissionregistration.v1.NamedRuleWithOperations': RULE,
  'admissionregistration.v1.RuleWithOperations': RULE,
  'admissionregistration.v1.ValidatingAdmissionPolicySpec': { failurePolicy: POINTER },
  'admissionregistration.v1.ValidatingWebhook': WEBHOOK,
  'apps.v1.RollingUpdateStatefulSetStrategy': { maxUnavailable: enabledSince(35) },
  'apps.v1.StatefulSetSpec': { template: validatedSince(34), volumeClaimTemplates: validatedSince(34) },
  'autoscaling.v2.MetricIdentifier': { selector: NEVER_VALIDATED },
  'batch.v1.JobSpec': {
    completionMode: POINTER,
    managedBy: enabledSince(32),
    podReplacementPolicy: POINTER,
    successPolicy: enabledSince(31),
  },
  'core.v1.AzureDiskVolumeSource': { cachingMode: POINTER, kind: POINTER },
  'core.v1.Container': { resizePolicy: enabledSince(33), restartPolicyRules: enabledSince(35) },
  'core.v1.Lifecycle': { stopSignal: enabledSince(35, POINTER) },
  'core.v1.LifecycleHandler': { sleep: enabledSince(30) },
  'core.v1.PersistentVolumeClaimSpec': { volumeMode: POINTER },
  'core.v1.PersistentVolumeSpec': { volumeMode: POINTER },
  'core.v1.PodAffinityTerm': { matchLabelKeys: enabledSince(31), mismatchLabelKeys: enabledSince(31) },
  'core.v1.PodSecurityContext': {
    fsGroupChangePolicy: POINTER,
    seLinuxChangePolicy: enabledSince(33),
    supplementalGroupsPolicy: enabledSince(33, POINTER),
  },
  'core.v1.PodSpec': {
    hostnameOverride: enabledSince(35),
    hostUsers: enabledSince(33),
    preemptionPolicy: POINTER,
    resourceClaims: enabledSince(34),
    resources: enabledSince(34),
  },
  'core.v1.ResourceRequirements': { claims: enabledSince(34) },
  'core.v1.SecurityContext': { procMount: enabledSince(33, POINTER) },
  'core.v1.ServiceSpec': {
    internalTrafficPolicy: POINTER,
    ipFamilies: { enum: ['IPv4', 'IPv6'] },
    ipFamilyPolicy: POINTER,
  },
  'core.v1.TopologySpreadConstraint': { nodeAffinityPolicy: POINTER, nodeTaintsPolicy: POINTER },
  'core.v1.Volume': { image: enabledSince(35) },
  'core.v1.VolumeMount': { mountPropagation: POINTER, recursiveReadOnly: enabledSince(31) },
  'core.v1.VolumeProjection': { clusterTrustBundle: enabledSince(35), podCertificate: enabledSince(35) },
  'discovery.v1.EndpointPort': { protocol: POINTER },
  'networking.v1.NetworkPolicyPort': { protocol: POINTER },
  'policy.v1.PodDisruptionBudgetSpec': { unhealthyPodEvictionPolicy: POINTER },
  'resource.v1.Device': { nodeSelector: enabledSince(35), taints: enabledSince(35) },
  'scheduling.v1.PriorityClass': { preemptionPolicy: POINTER },
  'storage.v1.StorageClass': { reclaimPolicy: { enum: ['Delete', 'Retain'] }, volumeBindingMode: POINTER },
};

export function correctionsOf({ name }: Schema): Readonly<Record<string, Correction>> | undefined {
  return name === undefined ? undefined : CORRECTIONS[name];
}

export function correctionFor(owner: Schema | undefined, key: string | number | undefined): Correction | undefined {
  if (owner?.name === undefined || key === undefined) return undefined;
  // The server ignores the status that comes with an object, and the status of a claim template.
  return key === 'status' ? NEVER_VALIDATED : CORRECTIONS[owner.name]?.[key];
}
