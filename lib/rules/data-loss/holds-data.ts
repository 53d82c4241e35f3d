import { isMap, own, type Value, valueAt } from '../../core/value';
import { isKind, qualifiedKind } from '../../kubernetes/identity';
import { isBuiltinGroup } from '../../kubernetes/kind';
import { operatedKind } from '../../operators';
import type { CheckedObject } from '../checked-object';

export const KINDS_WITH_DATA: readonly string[] = [
  'Namespace',
  'PersistentVolume',
  'PersistentVolumeClaim',
  'CustomResourceDefinition.apiextensions.k8s.io',
];

const ALL = /./;

/**
 * The custom resources that hold no data and own nothing that does, by group and kind. A group stands for those below
 * it too, and an operator of lib/operators/ speaks for its own kinds.
 * Any other may be a database, a bucket or the owner of a whole application, and is protected.
 */
const WITHOUT_DATA: Readonly<Record<string, RegExp>> = {
  // Monitors
  'monitoring.googleapis.com': ALL,
  'operator.victoriametrics.com': /Scrape$|Config$|^VM(Rule|Probe|User)$/,
  'grafana.integreatly.org': /^Grafana(Dashboard|Datasource|AlertRuleGroup|ContactPoint|Notification)/,
  'logging.banzaicloud.io': /Flow$|Output$/,
  'fluent.io': /Input$|Filter$|Output$|Parser$|Config$/,
  // Routes
  'gateway.networking.x-k8s.io': ALL,
  'gateway.envoyproxy.io': ALL,
  'traefik.io': ALL,
  'traefik.containo.us': ALL,
  'linkerd.io': ALL,
  'projectcontour.io': ALL,
  'getambassador.io': ALL,
  'configuration.konghq.com': ALL,
  'k8s.nginx.org': ALL,
  'apisix.apache.org': ALL,
  'route.openshift.io': ALL,
  'networking.gke.io': /^(FrontendConfig|ManagedCertificate|\w+Policy)$/,
  'cloud.google.com': /^BackendConfig$/,
  'metallb.io': ALL,
  'externaldns.k8s.io': ALL,
  // Copies of secrets that are stored elsewhere
  'secrets-store.csi.x-k8s.io': ALL,
  // Policies
  'gatekeeper.sh': ALL,
  'cilium.io': /Policy$/,
  'projectcalico.org': /Policy$|NetworkSet$/,
  'policy.networking.k8s.io': ALL,
  'vpcresources.k8s.aws': ALL,
  'snapshot.storage.k8s.io': /Class$/,
  // Autoscalers and rollouts
  'autoscaling.k8s.io': ALL,
  'argoproj.io': /^(Rollout|(Cluster)?(Analysis|Workflow)Template)$/,
  // Where Flux finds things and whom it tells. Its Kustomizations and HelmReleases own what they deploy.
  'source.toolkit.fluxcd.io': ALL,
  'image.toolkit.fluxcd.io': ALL,
  'notification.toolkit.fluxcd.io': ALL,
};

function isKnownWithoutData(group: string, kind: string): boolean {
  const parent = group.slice(group.indexOf('.') + 1);
  return own(WITHOUT_DATA, group)?.test(kind) ?? (parent !== group && isKnownWithoutData(parent, kind));
}

/** How operators name a claim, its class or its size. */
const CLAIM_FIELD =
  /volumeClaim(Template|Spec)s?$|^pvc(Template|Spec)?$|^storageClass(Name)?$|^(storage|disk|volume)Size$/i;
const STORAGE_FIELD = /(^s|[a-z]S)torage$|^persistence$|^volume$/;
/** What is below these goes with its pod, or is only a limit. */
const NOT_STORED = new Set(['ephemeral', 'ephemeralStorage', 'emptyDir', 'hard', 'limits']);

function isSize(value: Value | undefined): boolean {
  if (isMap(value))
    return value.enabled === true || (value.enabled !== false && [value.size, value.capacity].some(isSize));
  return typeof value === 'string' ? /^\d/.test(value) : value !== undefined && typeof value !== 'boolean';
}

function declaresStorage(value: Value | undefined): boolean {
  if (Array.isArray(value)) return value.some(declaresStorage);
  if (!isMap(value) || value.enabled === false) return false;
  return Object.entries(value).some(
    ([key, item]) =>
      !NOT_STORED.has(key) &&
      (CLAIM_FIELD.test(key) || (STORAGE_FIELD.test(key) && isSize(item)) || declaresStorage(item)),
  );
}

export function deletesClaims(
  { identity, normalised }: Pick<CheckedObject, 'identity' | 'normalised'>,
  when: 'whenDeleted' | 'whenScaled' = 'whenDeleted',
): boolean {
  const policy = valueAt(normalised, 'spec', 'persistentVolumeClaimRetentionPolicy', when);
  return isKind(identity, 'apps', 'StatefulSet') && (policy ?? 'Retain') !== 'Retain';
}

/** Whether the cluster may delete stored data, or other people's objects, along with this object. */
export function holdsData(object: Pick<CheckedObject, 'identity' | 'kind' | 'normalised'>): boolean {
  const { identity, kind, normalised } = object;
  const { group = '' } = identity;
  if (kind.origin === 'builtin' || isBuiltinGroup(group)) {
    return KINDS_WITH_DATA.includes(qualifiedKind(identity)) || deletesClaims(object);
  }
  const { holdsData: holds = !isKnownWithoutData(group, identity.kind ?? '') } = operatedKind(identity);
  return (typeof holds === 'function' ? holds(normalised.spec) : holds) || declaresStorage(normalised.spec);
}
