import { fixture, spoiled } from '../../../../support/fixtures';
import type { RuleCase } from '../../../../support/rule-case';

const service = (name) => fixture('services.yaml', 'Service', name);
const path = 'spec.rules[0].http.paths[0]';

export const cases: RuleCase[] = [
  ...spoiled(
    service('plain'),
    ['required-field', 'spec.ports', []],
    ['required-field', 'spec.ports[1].name', undefined],
    ['duplicate-item', 'spec.ports[1].name', 'http'],
    ['invalid-format', 'spec.ports[0].targetPort', '8080'],
    ['conflicting-fields', 'spec.ports[0].nodePort', 30080],
    ['conflicting-fields', 'spec.clusterIPs[0]', '10.96.7.8'],
    ['conflicting-fields', 'spec.ipFamilies', ['IPv4', 'IPv6'], 'spec.ipFamilyPolicy'],
    ['conflicting-fields', 'spec.externalIPs', undefined, 'spec.externalTrafficPolicy'],
    ['conflicting-fields', 'spec.loadBalancerClass', 'example.com/internal'],
    ['invalid-format', 'spec.externalIPs[0]', '127.0.0.1'],
    ['out-of-range', 'spec.sessionAffinityConfig.clientIP.timeoutSeconds', 0],
    ['conflicting-fields', 'metadata.annotations[service.kubernetes.io/topology-mode]', 'Disabled'],
  ),
  ...spoiled(
    service('balanced'),
    ['conflicting-fields', 'spec.clusterIP', 'None'],
    ['conflicting-fields', 'spec.ports[1].port', 444, 'spec.ports[1].nodePort'],
    ['conflicting-fields', 'spec.externalTrafficPolicy', 'Cluster', 'spec.healthCheckNodePort'],
    ['invalid-format', 'spec.loadBalancerSourceRanges[0]', '192.0.2.1'],
  ),
  ...spoiled(service('on-nodes'), ['out-of-range', 'spec.ports[0].nodePort', 70000]),
  ...spoiled(service('alias'), ['invalid-format', 'spec.externalName', 'https://db.example.com']),
  ...spoiled(
    fixture('services.yaml', 'Endpoints'),
    ['invalid-format', 'subsets[1].addresses[0].ip', 'db.example.com'],
    ['required-field', 'subsets[1].addresses', undefined, 'subsets[1]'],
  ),
  ...spoiled(
    fixture('services.yaml', 'EndpointSlice'),
    ['invalid-format', 'endpoints[0].addresses[0]', '2001:db8::1'],
    ['duplicate-item', 'ports[0].name', '', 'ports[1].name'],
  ),
  ...spoiled(
    fixture('network.yaml', 'Ingress'),
    ['invalid-format', 'spec.rules[0].host', '192.0.2.1'],
    ['invalid-format', 'spec.tls[0].hosts[0]', 'shop.*.com'],
    ['required-field', `${path}.pathType`, undefined],
    ['invalid-format', `${path}.path`, 'shop'],
    ['invalid-format', `${path}.path`, '/a/../b'],
    ['conflicting-fields', `${path}.backend.service.port.name`, 'http', `${path}.backend.service.port.number`],
    ['conflicting-fields', 'metadata.annotations[kubernetes.io/ingress.class]', 'inner'],
  ),
  ...spoiled(
    fixture('network.yaml', 'IngressClass'),
    ['invalid-format', 'spec.controller', 'edge'],
    ['required-field', 'spec.parameters.namespace', undefined],
  ),
  ...spoiled(
    fixture('network.yaml', 'NetworkPolicy'),
    ['required-field', 'spec.ingress[0].from[0]', {}],
    ['conflicting-fields', 'spec.ingress[0].from[1].podSelector', {}],
    ['out-of-range', 'spec.ingress[0].from[1].ipBlock.except[0]', '192.168.0.0/16'],
    ['out-of-range', 'spec.egress[0].ports[0].endPort', 7999],
  ),
  ...spoiled(fixture('network.yaml', 'ServiceCIDR'), ['invalid-format', 'spec.cidrs[0]', '10.200.0.1/16']),
];
