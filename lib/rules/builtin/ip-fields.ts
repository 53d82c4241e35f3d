/** The fields that hold an address or a block, and that the server reads leniently until StrictIPCIDRValidation. */
import { CIDR, formatIp, IP_ADDRESS, networkAddress, parseCidr, parseIp } from '../../kubernetes/formats/ip';
import { SINCE } from '../../kubernetes/versions';
import { invalidFormat } from '../../schema/rules';
import { requiredForm, since } from './dsl/relations';
import { all, type Check } from './dsl/values';

/** Why programs disagree on what the text means, and how to write it so that they agree. */
function ambiguityOf(text: string): { reason: string; clear: string } | undefined {
  const [host = '', length] = text.split('/');
  const [ip, block] = [parseIp(host), parseCidr(text)];
  if (ip === undefined || (length !== undefined && block === undefined)) return undefined;
  const clear = block ? `${formatIp(networkAddress(block))}/${block.prefixLength}` : formatIp(ip);
  const digits = host.includes(':') ? /[\da-f]{5}|(:0\d+\.|\.0\d)/i : /(^|\.)0\d/;
  if (digits.test(host) || /^0\d/.test(length ?? '')) return { reason: 'has leading zeros', clear };
  if (ip.family === 4 && host.includes(':')) return { reason: 'is IPv4 written as IPv6', clear };
  const hasHostBits = block && networkAddress(block).value !== block.address.value;
  return hasHostBits ? { reason: 'has bits set beyond its prefix length', clear } : undefined;
}

/** For one address or block, or several with commas between them. Text that is neither passes. */
export const unambiguous: Check = since(SINCE.StrictIPCIDRValidation, (field) => {
  for (const text of field.text?.split(',') ?? []) {
    const ambiguity = ambiguityOf(text.trim());
    if (ambiguity === undefined) continue;
    const message = `${field.shown} ${ambiguity.reason}, which Kubernetes refuses from 1.${SINCE.StrictIPCIDRValidation}.`;
    field.report(invalidFormat, message, `did you mean ${ambiguity.clear}?`);
  }
});

export const ipAddress: Check = all(requiredForm(IP_ADDRESS), unambiguous);
export const cidrBlock: Check = all(requiredForm(CIDR), unambiguous);
