import { formatIp, networkAddress, parseCidr } from '../../../kubernetes/formats/ip';
import { DNS_SUBDOMAIN, PATH_SEGMENT, type TextForm } from '../../../kubernetes/formats/names';
import { inVersions, requiredForm, requiredName, whenSet } from '../dsl/relations';
import { each, fields, named, present, required, type TypeChecks, unlessEmpty } from '../dsl/values';
import { onePerFamily } from './addresses';
import { endpoints, endpointSlice } from './endpoints';
import { ingress, ingressClass } from './ingress';
import { networkPolicySpec } from './network-policy';
import { service } from './service';

const CANONICAL_CIDR: TextForm = {
  name: 'a CIDR block in its canonical spelling',
  advice: "write the block's first address in lower case and without leading zeros, as in 10.0.0.0/8.",
  test: (text) => {
    const block = parseCidr(text);
    return block !== undefined && text === `${formatIp(networkAddress(block))}/${block.prefixLength}`;
  },
};

const parentReference = fields({
  group: unlessEmpty(named(DNS_SUBDOMAIN)),
  resource: requiredName(PATH_SEGMENT),
  name: requiredName(PATH_SEGMENT),
  namespace: named(PATH_SEGMENT),
});

export const NETWORK_CHECKS: TypeChecks = {
  'core.v1.Service': service,
  'core.v1.Endpoints': endpoints,
  'discovery.v1.EndpointSlice': endpointSlice,
  'networking.v1.Ingress': ingress,
  'networking.v1.IngressClass': ingressClass,
  'networking.v1.NetworkPolicySpec': networkPolicySpec,
  ...inVersions('networking', ['v1', 'v1beta1'], {
    ServiceCIDR: fields({ spec: fields({ cidrs: [required, each(requiredForm(CANONICAL_CIDR)), onePerFamily] }) }),
    IPAddress: fields({ spec: fields({ parentRef: [present, whenSet(parentReference)] }) }),
  }),
};
