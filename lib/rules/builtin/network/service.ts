import { textsDiffer } from '../../../core/value';
import { CIDR } from '../../../kubernetes/formats/ip';
import { QUALIFIED_NAME, ROOTED_DNS_NAME, type TextForm } from '../../../kubernetes/formats/names';
import { SINCE } from '../../../kubernetes/versions';
import type { Field } from '../../../schema/field';
import { forbidSet, requiredForm, since } from '../dsl/relations';
import { all, type Check, each, fields, forbid, form, oneOf, range } from '../dsl/values';
import { unambiguous } from '../ip-fields';
import { labels } from '../metadata/labels';
import { conflictingFields } from '../rules';
import { routableIp } from './addresses';
import { checkServiceAddresses } from './service-addresses';
import { checkServicePorts } from './service-ports';

const TYPES = ['ClusterIP', 'NodePort', 'LoadBalancer', 'ExternalName'];
const UNLESS_BALANCED = 'unless the type is LoadBalancer';

const PADDED_CIDR: TextForm = { ...CIDR, test: (text) => CIDR.test(text.trim()) };
const CIDR_LIST: TextForm = {
  name: 'a list of CIDR blocks',
  advice: 'write blocks such as 10.0.0.0/8 with commas between them.',
  test: (text) => text.trim() === '' || text.split(',').every(PADDED_CIDR.test),
};

/** Undefined where it is a token or misspelt, so that nothing is concluded from it. */
function typeOf(spec: Field): string | undefined {
  const type = spec.get('type').textOr('ClusterIP');
  return TYPES.find((known) => known === type);
}

function checkTraffic(spec: Field, type: string): void {
  const policy = spec.get('externalTrafficPolicy');
  if (type === 'ExternalName' || (type === 'ClusterIP' && spec.get('externalIPs').isEmpty)) {
    forbid(policy, 'unless the type is NodePort or LoadBalancer, or there are externalIPs');
  }
  if (type !== 'LoadBalancer' || policy.textOr('Cluster') === 'Cluster') {
    forbid(spec.get('healthCheckNodePort'), `${UNLESS_BALANCED} and externalTrafficPolicy is Local`);
  }
  if (type !== 'LoadBalancer') {
    forbid(spec.get('loadBalancerSourceRanges'), UNLESS_BALANCED);
    forbidSet(spec.get('allocateLoadBalancerNodePorts'), UNLESS_BALANCED);
    forbidSet(spec.get('loadBalancerClass'), UNLESS_BALANCED);
  }
}

const trafficDistribution: Check = (field) =>
  oneOf(
    'PreferClose',
    ...(field.context.target.kubernetes >= SINCE.preferSameValues ? ['PreferSameZone', 'PreferSameNode'] : []),
  )(field);

const serviceSpec = fields(
  {
    selector: labels,
    externalIPs: each(routableIp),
    loadBalancerClass: form(QUALIFIED_NAME),
    loadBalancerSourceRanges: each(all(requiredForm(PADDED_CIDR), unambiguous)),
    trafficDistribution: since(SINCE.ServiceTrafficDistribution, trafficDistribution),
  },
  (spec) => {
    const type = typeOf(spec);
    checkServicePorts(spec, type);
    checkServiceAddresses(spec, type);
    if (type !== undefined) checkTraffic(spec, type);
    if (type === 'ExternalName') requiredForm(ROOTED_DNS_NAME)(spec.get('externalName'));
    if (spec.get('sessionAffinity').text === 'ClientIP') {
      range(1, 86400)(spec.at('sessionAffinityConfig', 'clientIP', 'timeoutSeconds'));
    }
  },
);

function checkAnnotations(service: Field): void {
  const [annotations, spec] = [service.at('metadata', 'annotations'), service.get('spec')];
  const mode = annotations.get('service.kubernetes.io/topology-mode');
  const hints = annotations.get('service.kubernetes.io/topology-aware-hints');
  if (textsDiffer(mode.text, hints.text)) {
    mode.report(conflictingFields, `This differs from the older ${hints.name}.`, 'remove the older one.');
  }
  if (!spec.get('loadBalancerSourceRanges').isEmpty) return;
  const ranges = annotations.get('service.beta.kubernetes.io/load-balancer-source-ranges');
  all(form(CIDR_LIST), unambiguous)(ranges);
  if ((typeOf(spec) ?? 'LoadBalancer') !== 'LoadBalancer') forbidSet(ranges, UNLESS_BALANCED);
}

export const service: Check = fields({ spec: serviceSpec }, checkAnnotations);
