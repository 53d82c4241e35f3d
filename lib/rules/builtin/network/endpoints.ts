import { formatIp, parseIp } from '../../../kubernetes/formats/ip';
import { DNS_LABEL, DNS_SUBDOMAIN, QUALIFIED_NAME, type TextForm } from '../../../kubernetes/formats/names';
import { SINCE } from '../../../kubernetes/versions';
import { anyFilled, atMost, distinctBy, requiredForm, requiredName, since } from '../dsl/relations';
import { all, type Check, each, fields, form, named, required, unlessEmpty } from '../dsl/values';
import { labelValue } from '../metadata/labels';
import { routableIp } from './addresses';
import { namedPorts } from './service-ports';

const addresses = each(
  fields({ ip: routableIp, hostname: unlessEmpty(named(DNS_LABEL)), nodeName: named(DNS_SUBDOMAIN) }),
);

export const endpoints: Check = fields({
  subsets: each(
    fields({ addresses, notReadyAddresses: addresses, ports: namedPorts }, anyFilled('addresses', 'notReadyAddresses')),
  ),
});

function ofFamily(family: 4 | 6): Check {
  const test = (text: string): boolean => (parseIp(text)?.family ?? family) === family;
  return form({ name: `an IPv${family} address`, advice: 'use one of the family that addressType names.', test });
}

const CANONICAL_IPV6: TextForm = {
  name: 'in its canonical spelling',
  advice: 'write it in lower case, without leading zeros, and with "::" for the longest run of zeros.',
  test: (text) => {
    const ip = parseIp(text);
    return ip?.family !== 6 || formatIp(ip) === text;
  },
};

const DOMAIN_NAME: TextForm = {
  name: 'a fully qualified domain name',
  advice: 'write one of at least two lower-case parts, such as db.example.com.',
  test: (text) => {
    const name = text.replace(/\.$/, '');
    return name.includes('.') && name.length <= 253 && name.split('.').every(DNS_LABEL.test);
  },
};

const ADDRESS_CHECKS = new Map([
  ['IPv4', all(routableIp, ofFamily(4))],
  ['IPv6', all(routableIp, ofFamily(6), since(SINCE.canonicalIpv6Endpoints, form(CANONICAL_IPV6)))],
  ['FQDN', requiredForm(DOMAIN_NAME)],
]);

const hints = (name: Check): Check => all(atMost(8), distinctBy('name'), each(fields({ name })));

const endpoint = fields({
  addresses: [required, atMost(100)],
  hostname: named(DNS_LABEL),
  nodeName: named(DNS_SUBDOMAIN),
  hints: fields({
    forZones: hints(labelValue),
    forNodes: since(SINCE.PreferSameTrafficDistribution, hints(requiredName(DNS_SUBDOMAIN))),
  }),
});

const slicePort = fields({ name: unlessEmpty(named(DNS_LABEL)), appProtocol: form(QUALIFIED_NAME) });

export const endpointSlice: Check = fields(
  {
    addressType: required,
    endpoints: [atMost(1000), each(endpoint)],
    ports: [atMost(20000), distinctBy('name'), each(slicePort)],
  },
  (slice) => {
    const check = ADDRESS_CHECKS.get(slice.get('addressType').text ?? '');
    if (check) for (const item of slice.get('endpoints').items) item.get('addresses').items.forEach(check);
  },
);
