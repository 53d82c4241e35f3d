/** The fields that the server, an admission plugin or a controller adds to or allocates. They become computed. */
import type { Path } from '../../core/path';
import { withDefaults } from '../../core/rewrite';
import { Unknown } from '../../core/unknown';
import { isMap, valueAt, type ValueMap } from '../../core/value';

/** Takes a struct and a way to make a path below it computed. Returns the struct, with any markers that it needs. */
type Filled = (struct: ValueMap, compute: (path: Path) => void) => ValueMap;

/** A field that is left out needs nothing: the provider takes whatever it finds there. */
function whereSet(...paths: Path[]): Filled {
  return (struct, compute) => {
    for (const path of paths) if (valueAt(struct, ...path) !== undefined) compute(path);
    return struct;
  };
}

const restartAnnotation = whereSet(['template', 'metadata', 'annotations']);
const caBundle = whereSet(['caBundle']);
const podAdditions = whereSet(['imagePullSecrets'], ['nodeSelector'], ['tolerations'], ['volumes']);
const containerAdditions = whereSet(['env'], ['volumeMounts'], ['resources', 'limits'], ['resources', 'requests']);

/** Admission adds to these. Since none of them can be edited on a live Pod, little drift is hidden. */
const pod: Filled = (object, compute) => {
  if (!isMap(object.spec)) return object;
  podAdditions(object.spec, (path) => compute(['spec', ...path]));
  for (const key of ['initContainers', 'containers']) {
    const containers = object.spec[key];
    (Array.isArray(containers) ? containers : []).forEach((container, index) => {
      if (isMap(container)) containerAdditions(container, (path) => compute(['spec', key, index, ...path]));
    });
  }
  return object;
};

/**
 * The provider lets the server change a field only if the last manifest had it, or if it lies in a computed field
 * whose configuration has changed. So each type of Service names what the server allocates for it: with a null,
 * which is never sent, inside a computed struct, and otherwise with the zero that asks for an allocation.
 */
const serviceSpec: Filled = (spec, compute) => {
  const { type, externalTrafficPolicy, ipFamilyPolicy = 'SingleStack' } = spec;
  const deciding = [type, externalTrafficPolicy, ipFamilyPolicy, spec.sessionAffinity, spec.externalIPs];
  if (type === 'ExternalName' || deciding.some((value) => value instanceof Unknown)) {
    compute([]);
    return withDefaults(spec, type === 'ExternalName' ? WITHOUT_ADDRESS : {});
  }
  const markers: ValueMap = {};
  if (type === 'LoadBalancer' && externalTrafficPolicy === 'Local') markers.healthCheckNodePort = 0;
  if (ipFamilyPolicy !== 'SingleStack') Object.assign(markers, { clusterIPs: [], ipFamilies: [] });
  for (const key of Object.keys(markers)) if (spec[key] === undefined || Array.isArray(spec[key])) compute([key]);
  return withDefaults(spec, markers);
};

const WITHOUT_ADDRESS: ValueMap = {
  clusterIP: null,
  clusterIPs: null,
  internalTrafficPolicy: null,
  ipFamilies: null,
  ipFamilyPolicy: null,
};

function when(applies: (struct: ValueMap) => boolean, filled: Filled): Filled {
  return (struct, compute) => (applies(struct) ? filled(struct, compute) : struct);
}

/** By built-in type. */
export const COMPUTED_FIELDS: Readonly<Record<string, Filled>> = {
  'admissionregistration.v1.WebhookClientConfig': caBundle,
  'apiextensions.v1.WebhookClientConfig': caBundle,
  'apiregistration.v1.APIServiceSpec': caBundle,
  'apps.v1.DaemonSetSpec': restartAnnotation,
  'apps.v1.DeploymentSpec': restartAnnotation,
  'apps.v1.StatefulSetSpec': restartAnnotation,
  'batch.v1.Job': whereSet(['spec', 'template', 'metadata', 'labels']),
  'core.v1.NamespaceSpec': whereSet(['finalizers']),
  'core.v1.NodeSpec': whereSet(['taints']),
  'core.v1.Pod': pod,
  'core.v1.Secret': when(({ type }) => type === 'kubernetes.io/service-account-token', whereSet(['data'])),
  'core.v1.ServiceSpec': serviceSpec,
  'rbac.v1.ClusterRole': when((role) => role.aggregationRule !== undefined, whereSet(['rules'])),
};
