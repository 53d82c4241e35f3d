import { DNS_SUBDOMAIN, ROOTED_DNS_NAME, type TextForm } from '../../../kubernetes/formats/names';
import { SINCE } from '../../../kubernetes/versions';
import type { Field } from '../../../schema/field';
import { outOfRange } from '../../../schema/rules';
import { atMost, demand, maxBytes, requiredName } from '../dsl/relations';
import { type Check, each, fields, forbid, named, required, type TypeChecks } from '../dsl/values';
import { ipAddress } from '../ip-fields';
import { kept } from './gates';

const MOST_SEARCH_BYTES = 2048;

const SEARCH_DOMAIN: TextForm = {
  name: 'a search domain',
  advice: 'use up to 253 lower-case letters, digits, "-", "_" and ".", each part ending with a letter or digit.',
  test: (text) => {
    const domain = text.replace(/\.$/, '');
    const isPart = (part: string): boolean => /^_?[a-z\d]([-_a-z\d]*[a-z\d])?$/.test(part);
    return text === '.' || (domain.length <= 253 && domain.split('.').every(isPart));
  },
};

const searches: Check = (list) => {
  const { items } = list;
  const isRelaxed = list.context.target.kubernetes >= SINCE.RelaxedDNSSearchValidation;
  items.forEach(requiredName(isRelaxed ? SEARCH_DOMAIN : ROOTED_DNS_NAME));
  const bytes = Buffer.byteLength(items.map(({ text }) => text).join(' '));
  if (bytes <= MOST_SEARCH_BYTES) return;
  list.report(outOfRange, `The search list is ${bytes} bytes long.`, `keep to ${MOST_SEARCH_BYTES} at most.`);
};

const overridingHostname = [named(DNS_SUBDOMAIN), maxBytes(64)];

export function checkDns(spec: Field): void {
  if (spec.get('dnsPolicy').text === 'None') demand(spec.at('dnsConfig', 'nameservers'), 'when dnsPolicy is None');
  const override = spec.has('hostnameOverride') ? kept(spec.get('hostnameOverride')) : undefined;
  if (!override?.isSet) return;
  for (const check of overridingHostname) check(override);
  for (const key of ['hostNetwork', 'setHostnameAsFQDN']) forbid(spec.get(key), 'to true beside hostnameOverride');
}

export const DNS_CHECKS: TypeChecks = {
  'core.v1.PodDNSConfig': fields({
    nameservers: [atMost(3), each(ipAddress)],
    searches: [atMost(32), searches],
  }),
  'core.v1.PodDNSConfigOption': fields({ name: required }),
  'core.v1.HostAlias': fields({ ip: ipAddress, hostnames: each(requiredName(DNS_SUBDOMAIN)) }),
};
