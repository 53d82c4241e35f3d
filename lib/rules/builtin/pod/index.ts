import { DNS_LABEL, DNS_SUBDOMAIN, QUALIFIED_NAME } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { requiredName } from '../dsl/relations';
import { fields, forbid, named, present, range, required, type TypeChecks, unlessEmpty } from '../dsl/values';
import { labels } from '../metadata/labels';
import { checkPodAnnotations } from './annotations';
import { checkContainersInPod, CONTAINER_CHECKS } from './containers';
import { checkDns, DNS_CHECKS } from './dns';
import { ENV_CHECKS } from './env';
import { checkOperatingSystem, OPERATING_SYSTEM_CHECKS } from './operating-system';
import { checkPodResources } from './pod-resources';
import { isInStatefulSet } from './pod-spec';
import { checkHostPorts } from './ports';
import { PROBE_CHECKS } from './probes';
import { checkOverhead } from './resources';
import { checkSystemPriority, SCHEDULING_CHECKS } from './scheduling';
import { checkHostNamespaces, SECURITY_CHECKS } from './security';
import { STORAGE_SOURCE_CHECKS } from './storage-sources';
import { unlessIgnored } from './volume-set';
import { checkEphemeralClaims, VOLUME_CHECKS } from './volumes';

export { checkEmbeddedModes } from './file-modes';

const objectName = unlessEmpty(named(DNS_SUBDOMAIN));
const dnsLabel = unlessEmpty(named(DNS_LABEL));

/** A StatefulSet sets these for each pod, whatever its template says. */
const hostName = unlessEmpty((field) => isInStatefulSet(field) || dnsLabel(field));

const podSpec = fields(
  {
    containers: required,
    ephemeralContainers: unlessEmpty((list) => forbid(list, 'in a manifest: they are added to a running pod')),
    activeDeadlineSeconds: range(1, 2 ** 31 - 1),
    hostname: hostName,
    subdomain: hostName,
    nodeName: objectName,
    nodeSelector: labels,
    overhead: unlessEmpty(checkOverhead),
    priorityClassName: objectName,
    runtimeClassName: named(DNS_SUBDOMAIN),
    serviceAccountName: (name) => objectName(name.isEmpty && name.parent ? name.parent.get('serviceAccount') : name),
  },
  checkContainersInPod,
  checkHostPorts,
  checkPodResources,
  checkHostNamespaces,
  checkOperatingSystem,
  checkDns,
);

function checkSpecOfPod(spec: Field): void {
  checkSystemPriority(spec);
  if (spec.get('schedulingGates').isFilled) forbid(spec.get('nodeName'), 'while the pod has schedulingGates');
  if (spec.get('runtimeClassName').isAbsent) forbid(spec.get('overhead'), 'without a runtimeClassName');
}

export const POD_CHECKS: TypeChecks = {
  'core.v1.Pod': fields({ spec: [present, checkSpecOfPod] }, checkPodAnnotations, checkEphemeralClaims),
  'core.v1.PodTemplateSpec': fields({ spec: present }, checkPodAnnotations),
  'core.v1.PodSpec': podSpec,
  'core.v1.PodReadinessGate': fields({ conditionType: requiredName(QUALIFIED_NAME) }),
  'core.v1.PodSchedulingGate': fields({ name: requiredName(QUALIFIED_NAME) }),
  ...CONTAINER_CHECKS,
  ...ENV_CHECKS,
  ...PROBE_CHECKS,
  ...unlessIgnored({ ...VOLUME_CHECKS, ...STORAGE_SOURCE_CHECKS }),
  ...SECURITY_CHECKS,
  ...OPERATING_SYSTEM_CHECKS,
  ...SCHEDULING_CHECKS,
  ...DNS_CHECKS,
};
