import { cidrContains, parseCidr, parseIp } from '../../../kubernetes/formats/ip';
import type { TextForm } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { all, type Check, form } from '../dsl/values';
import { ipAddress } from '../ip-fields';
import { conflictingFields } from '../rules';

const UNROUTABLE = ['0.0.0.0/32', '::/128', '127.0.0.0/8', '::1/128', '169.254.0.0/16', 'fe80::/10', '224.0.0.0/24']
  .map(parseCidr)
  .filter((block) => block !== undefined);

const ROUTABLE: TextForm = {
  name: 'an address that another host can reach',
  advice: 'use one that is not unspecified, loopback or link-local.',
  test: (text) => {
    const ip = parseIp(text);
    if (ip === undefined) return true;
    const linkLocalMulticast = ((ip.value >> 112n) & 0xff0fn) === 0xff02n;
    return !linkLocalMulticast && !UNROUTABLE.some((block) => cidrContains(block, ip));
  },
};

export const routableIp: Check = all(ipAddress, form(ROUTABLE));

export function familyOf({ text = '' }: Field): 'IPv4' | 'IPv6' | undefined {
  const ip = parseIp(text) ?? parseCidr(text)?.address;
  return ip && `IPv${ip.family}`;
}

/** For a list of addresses or blocks. */
export const onePerFamily: Check = (list) => {
  const seen = new Set<string>();
  for (const item of list.items) {
    const family = familyOf(item);
    if (family === undefined) continue;
    if (seen.has(family)) item.report(conflictingFields, `An earlier item is ${family} too.`, 'keep one a family.');
    seen.add(family);
  }
};
