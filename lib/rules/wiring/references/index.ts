/** The fields by which one object names another. */
import { oncePerObject } from '../../../core/once';
import { own } from '../../../core/value';
import { asName, groupOf, type ObjectId, parseKind, qualifiedKind, RBAC } from '../../../kubernetes/identity';
import { operatorsOf } from '../../../operators';
import type { Field } from '../../../schema/field';
import { type CheckedObject, rootOf } from '../../checked-object';
import type { Reference, KindOfTarget } from '../relations';
import { checkBinding } from './claims';
import { fieldsAt } from '../fields-at';
import { podOf } from '../pods';
import { checkIngressPort, checkServerPort } from './service-ports';

const STORAGE_CLASS = 'StorageClass.storage.k8s.io';

/** For a holder with `group` and `kind`, which have these defaults. */
export function stated(defaultGroup: string, defaultKind = ''): KindOfTarget {
  return (holder) => {
    const group = holder.get('group').isAbsent ? defaultGroup : holder.get('group').text;
    const kind = holder.get('kind').textOr(defaultKind);
    return group === undefined || !kind ? undefined : qualifiedKind({ group, kind });
  };
}

const APPS = /^(Deployment|StatefulSet|ReplicaSet|DaemonSet)$/;

/** A workload is found whatever apiVersion is given, so that a wrong one can be reported. */
export function scaledKind(holder: Field): string | undefined {
  const [apiVersion, kind] = [holder.get('apiVersion').textOr(''), holder.get('kind').textOr('Deployment')];
  if (apiVersion === undefined || kind === undefined) return undefined;
  const group = groupOf(apiVersion);
  return qualifiedKind({ group: APPS.test(kind) && !group.includes('.') ? 'apps' : group, kind });
}

const CONTAINERS = 'containers|initContainers[]';

/** Below the spec of a pod. */
export const POD_REFERENCES: readonly Reference[] = [
  ['serviceAccountName', 'ServiceAccount'],
  ['imagePullSecrets[].name', 'Secret'],
  ['priorityClassName', 'PriorityClass.scheduling.k8s.io'],
  ['runtimeClassName', 'RuntimeClass.node.k8s.io'],
  [`${CONTAINERS}.env[].valueFrom.configMapKeyRef.name`, 'ConfigMap'],
  [`${CONTAINERS}.env[].valueFrom.secretKeyRef.name`, 'Secret'],
  [`${CONTAINERS}.envFrom[].configMapRef.name`, 'ConfigMap'],
  [`${CONTAINERS}.envFrom[].secretRef.name`, 'Secret'],
  ['volumes[].configMap.name', 'ConfigMap'],
  ['volumes[].secret.secretName', 'Secret'],
  ['volumes[].projected.sources[].configMap.name', 'ConfigMap'],
  ['volumes[].projected.sources[].secret.name', 'Secret'],
  ['volumes[].persistentVolumeClaim.claimName', 'PersistentVolumeClaim'],
];

export const OWN_NAMESPACE: Reference = ['metadata.namespace', 'Namespace'];

const BINDING: readonly Reference[] = [
  ['roleRef.name', stated(RBAC)],
  ['subjects[].name', (subject) => (subject.get('kind').text === 'ServiceAccount' ? 'ServiceAccount' : undefined)],
];

const WEBHOOKS: readonly Reference[] = [['webhooks[].clientConfig.service.name', 'Service', checkServerPort]];

/** By the qualified kind of the object that holds them. An operator has those of its own kinds. */
const REFERENCES: Readonly<Record<string, readonly Reference[]>> = {
  PersistentVolumeClaim: [
    ['spec.volumeName', 'PersistentVolume', checkBinding],
    ['spec.storageClassName', STORAGE_CLASS],
  ],
  'StatefulSet.apps': [
    ['spec.serviceName', 'Service'],
    ['spec.volumeClaimTemplates[].spec.storageClassName', STORAGE_CLASS],
  ],
  'Ingress.networking.k8s.io': [
    ['spec.defaultBackend.service.name', 'Service', checkIngressPort],
    ['spec.rules[].http.paths[].backend.service.name', 'Service', checkIngressPort],
    ['spec.tls[].secretName', 'Secret'],
    ['spec.ingressClassName', 'IngressClass.networking.k8s.io'],
  ],
  'HorizontalPodAutoscaler.autoscaling': [['spec.scaleTargetRef.name', scaledKind]],
  'VerticalPodAutoscaler.autoscaling.k8s.io': [['spec.targetRef.name', scaledKind]],
  [`RoleBinding.${RBAC}`]: BINDING,
  [`ClusterRoleBinding.${RBAC}`]: BINDING,
  'MutatingWebhookConfiguration.admissionregistration.k8s.io': WEBHOOKS,
  'ValidatingWebhookConfiguration.admissionregistration.k8s.io': WEBHOOKS,
  'APIService.apiregistration.k8s.io': [['spec.service.name', 'Service', checkServerPort]],
};

/** The object that a name stands for. Undefined where a token hides its kind. */
export function idNamedBy(name: Field, kindOf: KindOfTarget, user: CheckedObject): ObjectId | undefined {
  const holder = name.parent ?? name;
  const kind = typeof kindOf === 'string' ? kindOf : kindOf(holder);
  if (kind === undefined || name.isEmpty) return undefined;
  const namespace = asName(holder.get('namespace').value) ?? user.identity.namespace;
  return { cluster: user.identity.cluster, ...parseKind(kind), namespace, name: asName(name.value) };
}

/** One reference, as some object writes it. */
export interface Use {
  readonly user: CheckedObject;
  readonly name: Field;
  readonly id: ObjectId;
  readonly reference: Reference;
  /** It stands in the spec of a pod. */
  readonly isOfPod: boolean;
}

export function usesBelow(start: Field, references: readonly Reference[], user: CheckedObject): Use[] {
  const uses: Use[] = [];
  for (const reference of references) {
    for (const name of fieldsAt(start, reference[0])) {
      const id = idNamedBy(name, reference[1], user);
      if (id) uses.push({ user, name, id, reference, isOfPod: references === POD_REFERENCES });
    }
  }
  return uses;
}

/** All that an object names, but for its own namespace. The checks and the order of resources both follow these. */
export const usesOf = oncePerObject((user: CheckedObject): readonly Use[] => {
  const pod = podOf(user);
  return [
    ...(pod ? usesBelow(pod.spec, POD_REFERENCES, user) : []),
    ...operatorsOf(user).flatMap(({ references = [] }) => usesBelow(rootOf(user), references, user)),
    ...usesBelow(rootOf(user), own(REFERENCES, qualifiedKind(user.identity)) ?? [], user),
  ];
});
