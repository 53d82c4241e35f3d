/** Where the API server's behaviour differs from what its OpenAPI documents suggest. */
import type { Schema } from '../schema';
import { type Gate, GATED_FIELDS, GATES_ON_SINCE } from './feature-gates';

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
const enabledBy = (gate: Gate): Correction => validatedSince(GATES_ON_SINCE[gate]);
const VALIDATED_IN_STATEFUL_SETS = validatedSince(34);

const WEBHOOK = { failurePolicy: POINTER, matchPolicy: POINTER, sideEffects: pointerTo('None', 'NoneOnDryRun') };
const RULE = { scope: pointerTo('*', 'Cluster', 'Namespaced') };

/** By type and field. */
const CORRECTIONS: Record<string, Record<string, Correction>> = {
  'admissionregistration.v1.MatchResources': { matchPolicy: POINTER },
  'admissionregistration.v1.MutatingWebhook': { ...WEBHOOK, reinvocationPolicy: pointerTo('IfNeeded', 'Never') },
  'admissionregistration.v1.NamedRuleWithOperations': RULE,
  'admissionregistration.v1.RuleWithOperations': RULE,
  'admissionregistration.v1.ValidatingAdmissionPolicySpec': { failurePolicy: POINTER },
  'admissionregistration.v1.ValidatingWebhook': WEBHOOK,
  'apps.v1.StatefulSetSpec': { template: VALIDATED_IN_STATEFUL_SETS, volumeClaimTemplates: VALIDATED_IN_STATEFUL_SETS },
  'autoscaling.v2.MetricIdentifier': { selector: NEVER_VALIDATED },
  'batch.v1.JobSpec': { completionMode: POINTER, podReplacementPolicy: POINTER },
  'core.v1.AzureDiskVolumeSource': { cachingMode: POINTER, kind: POINTER },
  'core.v1.Lifecycle': { stopSignal: POINTER },
  'core.v1.PersistentVolumeClaimSpec': { volumeMode: POINTER },
  'core.v1.PersistentVolumeSpec': { volumeMode: POINTER },
  'core.v1.PodSecurityContext': { fsGroupChangePolicy: POINTER, supplementalGroupsPolicy: POINTER },
  'core.v1.PodSpec': { preemptionPolicy: POINTER },
  'core.v1.SecurityContext': { procMount: { ...POINTER, ...enabledBy('ProcMountType') } },
  'core.v1.ServiceSpec': {
    internalTrafficPolicy: POINTER,
    ipFamilies: { enum: ['IPv4', 'IPv6'] },
    ipFamilyPolicy: POINTER,
  },
  'core.v1.TopologySpreadConstraint': { nodeAffinityPolicy: POINTER, nodeTaintsPolicy: POINTER },
  'core.v1.VolumeMount': { mountPropagation: POINTER },
  'discovery.v1.EndpointPort': { protocol: POINTER },
  'networking.v1.NetworkPolicyPort': { protocol: POINTER },
  'policy.v1.PodDisruptionBudgetSpec': { unhealthyPodEvictionPolicy: POINTER },
  'scheduling.v1.PriorityClass': { preemptionPolicy: POINTER },
  'storage.v1.StorageClass': { reclaimPolicy: { enum: ['Delete', 'Retain'] }, volumeBindingMode: POINTER },
};

for (const [type, gates] of Object.entries(GATED_FIELDS)) {
  const ofType = (CORRECTIONS[type] ??= {});
  for (const [key, gate] of Object.entries(gates)) ofType[key] = { ...ofType[key], ...enabledBy(gate) };
}

export function correctionsOf({ name }: Schema): Readonly<Record<string, Correction>> | undefined {
  return name === undefined ? undefined : CORRECTIONS[name];
}

export function correctionFor(owner: Schema | undefined, key: string | number | undefined): Correction | undefined {
  if (owner?.name === undefined || key === undefined) return undefined;
  // The server ignores the status that comes with an object, and the status of a claim template.
  return key === 'status' ? NEVER_VALIDATED : CORRECTIONS[owner.name]?.[key];
}
