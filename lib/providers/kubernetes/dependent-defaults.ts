/**
 * The defaults that depend on other fields. On an update the provider sends, for a field that the manifest leaves out,
 * whatever stood at that path before. So each of these is spelled out, and follows the fields that it depends on.
 */
import { withDefaults } from '../../core/rewrite';
import { Unknown } from '../../core/unknown';
import { isMap, type Value, valueAt, type ValueMap } from '../../core/value';
import { SINCE } from '../../kubernetes/versions';

type Spelling = (struct: ValueMap, minor: number) => ValueMap;

const mapOr = (value: Value | undefined): ValueMap => (isMap(value) ? value : {});

const REPOSITORY_PATH = /^[a-z0-9]+(?:(?:[./]|__?|-+)[a-z0-9]+)*$/;
const REGISTRY = /^[A-Za-z0-9][-.A-Za-z0-9]*(?::\d+)?\//;
const DIGEST = /^sha256:[0-9a-f]{64}$/;

/** Undefined where a token may supply the tag, or the server may not parse the reference. */
export function defaultPullPolicy(image: Value | undefined): string | undefined {
  const ending = image instanceof Unknown ? image.parts.at(-1) : image;
  if (typeof ending !== 'string') return undefined;
  const [named = '', digest] = ending.split('@');
  const colon = named.lastIndexOf(':');
  const tag = colon > named.lastIndexOf('/') ? named.slice(colon + 1) : undefined;
  if (tag === undefined ? digest !== undefined : tag !== 'latest') return 'IfNotPresent';
  if (image instanceof Unknown) return tag !== undefined || named.includes('/') ? 'Always' : undefined;
  const repository = (tag === undefined ? named : named.slice(0, colon)).replace(REGISTRY, '');
  const isParsed =
    named.length <= 255 && REPOSITORY_PATH.test(repository) && (digest === undefined || DIGEST.test(digest));
  return isParsed ? 'Always' : undefined;
}

function pullPolicyIn(policyKey: string, imageKey: string): Spelling {
  return (struct) => {
    const policy = struct[policyKey] === undefined ? defaultPullPolicy(struct[imageKey]) : undefined;
    return policy === undefined ? struct : { ...struct, [policyKey]: policy };
  };
}

/** The server keeps the old name of the field equal to the new one. */
function serviceAccountAlias(spec: ValueMap): ValueMap {
  const name = spec.serviceAccountName ?? spec.serviceAccount;
  return name === undefined ? spec : { ...spec, serviceAccountName: name, serviceAccount: name };
}

function rollingUpdate(key: string, defaults: ValueMap): Spelling {
  const rolling = { [key]: { type: 'RollingUpdate', rollingUpdate: defaults } };
  return (spec) =>
    (valueAt(spec, key, 'type') ?? 'RollingUpdate') === 'RollingUpdate' ? withDefaults(spec, rolling) : spec;
}

/** Alone among the workloads, it gets no `rollingUpdate` where the type is written. */
function statefulSetStrategy(spec: ValueMap, minor: number): ValueMap {
  const strategy = mapOr(spec.updateStrategy);
  if (strategy.type !== undefined && strategy.rollingUpdate === undefined) return spec;
  const unavailable: ValueMap = minor >= SINCE.MaxUnavailableStatefulSet ? { maxUnavailable: 1 } : {};
  return rollingUpdate('updateStrategy', { partition: 0, ...unavailable })(spec, minor);
}

function serviceSpec(spec: ValueMap): ValueMap {
  const { type = 'ClusterIP' } = spec;
  const defaults: ValueMap = {};
  if (type === 'NodePort' || type === 'LoadBalancer' || (type === 'ClusterIP' && Array.isArray(spec.externalIPs))) {
    defaults.externalTrafficPolicy = 'Cluster';
  }
  if (type === 'LoadBalancer') defaults.allocateLoadBalancerNodePorts = true;
  if (spec.sessionAffinity === 'ClientIP') defaults.sessionAffinityConfig = { clientIP: { timeoutSeconds: 10800 } };
  return withDefaults(spec, defaults);
}

function limitRangeItem(item: ValueMap): ValueMap {
  if (item.type !== 'Container' || [item.max, item.min, item.default].some((map) => map instanceof Unknown))
    return item;
  const limits = { ...mapOr(item.max), ...mapOr(item.default) };
  const defaults = Object.entries({ default: limits, defaultRequest: { ...mapOr(item.min), ...limits } });
  return withDefaults(item, Object.fromEntries(defaults.filter(([, map]) => Object.keys(map).length > 0)));
}

function policyTypes(spec: ValueMap): ValueMap {
  if (spec.egress instanceof Unknown) return spec;
  return withDefaults(spec, { policyTypes: spec.egress === undefined ? ['Ingress'] : ['Ingress', 'Egress'] });
}

function subjectGroup(subject: ValueMap): ValueMap {
  const isAccount = subject.kind !== 'User' && subject.kind !== 'Group';
  return isAccount ? subject : withDefaults(subject, { apiGroup: 'rbac.authorization.k8s.io' });
}

function deviceCount(request: ValueMap): ValueMap {
  const isExact = (request.allocationMode ?? 'ExactCount') === 'ExactCount';
  return isExact ? withDefaults(request, { allocationMode: 'ExactCount', count: 1 }) : request;
}

/** By built-in type. */
export const DEPENDENT_DEFAULTS: Readonly<Record<string, Spelling>> = {
  'apps.v1.DaemonSetSpec': rollingUpdate('updateStrategy', { maxUnavailable: 1, maxSurge: 0 }),
  'apps.v1.DeploymentSpec': rollingUpdate('strategy', { maxUnavailable: '25%', maxSurge: '25%' }),
  'apps.v1.StatefulSetSpec': statefulSetStrategy,
  'core.v1.Container': pullPolicyIn('imagePullPolicy', 'image'),
  'core.v1.ImageVolumeSource': pullPolicyIn('pullPolicy', 'reference'),
  'core.v1.LimitRangeItem': limitRangeItem,
  'core.v1.PodSpec': serviceAccountAlias,
  'core.v1.ServicePort': (port) => (port.port === undefined ? port : withDefaults(port, { targetPort: port.port })),
  'core.v1.ServiceSpec': serviceSpec,
  'networking.v1.NetworkPolicySpec': policyTypes,
  'rbac.v1.Subject': subjectGroup,
  'resource.v1.DeviceSubRequest': deviceCount,
  'resource.v1.ExactDeviceRequest': deviceCount,
};
