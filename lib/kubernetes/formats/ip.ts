import type { TextForm } from './names';

/** An IPv4-mapped IPv6 address counts as the IPv4 address, as it does for the server. */
export interface IpAddress {
  readonly family: 4 | 6;
  readonly value: bigint;
}

export interface Cidr {
  /** As written, so with any bits beyond the prefix. */
  readonly address: IpAddress;
  readonly prefixLength: number;
}

const WIDTH = { 4: 32, 6: 128 } as const;

function fromGroups(groups: readonly string[], digits: RegExp, radix: number, bits: number): bigint | undefined {
  let value = 0n;
  for (const group of groups) {
    if (!digits.test(group) || parseInt(group, radix) >= 2 ** bits) return undefined;
    value = (value << BigInt(bits)) | BigInt(parseInt(group, radix));
  }
  return value;
}

function parseV4(text: string): bigint | undefined {
  const groups = text.split('.');
  return groups.length === 4 ? fromGroups(groups, /^\d+$/, 10, 8) : undefined;
}

function parseV6(text: string): bigint | undefined {
  const last = text.lastIndexOf(':') + 1;
  const dotted = text.includes('.') ? parseV4(text.slice(last)) : undefined;
  const hex = dotted === undefined ? text : `${text.slice(0, last)}0:0`;
  const [head = [], tail, ...more] = hex.split('::').map((half) => (half === '' ? [] : half.split(':')));
  const missing = 8 - head.length - (tail?.length ?? 0);
  if (more.length > 0 || (tail === undefined ? missing !== 0 : missing < 1)) return undefined;
  const value = fromGroups([...head, ...Array<string>(missing).fill('0'), ...(tail ?? [])], /^[\da-f]+$/i, 16, 16);
  return value === undefined ? undefined : value | (dotted ?? 0n);
}

/** As the server reads the fields that predate strict parsing: leading zeros are allowed, and are not octal. */
export function parseIp(text: string): IpAddress | undefined {
  const isV6 = text.includes(':');
  const value = isV6 ? parseV6(text) : parseV4(text);
  if (value === undefined) return undefined;
  return isV6 && value >> 32n !== 0xffffn ? { family: 6, value } : { family: 4, value: value & 0xffffffffn };
}

/** As lenient as `parseIp`. Bits beyond the prefix are allowed. */
export function parseCidr(text: string): Cidr | undefined {
  const [host = '', length = '', ...more] = text.split('/');
  const address = parseIp(host);
  if (address === undefined || more.length > 0 || !/^\d+$/.test(length)) return undefined;
  const hostBits = WIDTH[host.includes(':') ? 6 : 4] - Number(length);
  if (hostBits < 0) return undefined;
  // A prefix shorter than that of all IPv4-mapped addresses names an IPv6 network.
  const whole: IpAddress =
    hostBits > WIDTH[address.family] ? { family: 6, value: (0xffffn << 32n) | address.value } : address;
  return { address: whole, prefixLength: WIDTH[whole.family] - hostBits };
}

export function cidrContains({ address, prefixLength }: Cidr, ip: IpAddress): boolean {
  const hostBits = BigInt(WIDTH[address.family] - prefixLength);
  return ip.family === address.family && ip.value >> hostBits === address.value >> hostBits;
}

/** The first address of the network. */
export function networkAddress({ address: { family, value }, prefixLength }: Cidr): IpAddress {
  const hostBits = BigInt(WIDTH[family] - prefixLength);
  return { family, value: (value >> hostBits) << hostBits };
}

/** The canonical spelling, as RFC 5952 has it. */
export function formatIp({ family, value }: IpAddress): string {
  if (family === 4) return [24n, 16n, 8n, 0n].map((shift) => (value >> shift) & 0xffn).join('.');
  const text = [7n, 6n, 5n, 4n, 3n, 2n, 1n, 0n].map((at) => ((value >> (16n * at)) & 0xffffn).toString(16)).join(':');
  const padded = `:${text}:`;
  const longest = (padded.match(/(?::0){2,}(?=:)/g) ?? []).reduce((a, b) => (b.length > a.length ? b : a), '');
  return longest === '' ? text : padded.replace(`${longest}:`, '::').replace(/^:(?!:)|(?<!:):$/g, '');
}

export const IP_ADDRESS: TextForm = {
  name: 'an IP address',
  advice: 'write one such as 10.0.0.1 or 2001:db8::1.',
  test: (text) => parseIp(text) !== undefined,
};

export const CIDR: TextForm = {
  name: 'a CIDR block',
  advice: 'write one such as 10.0.0.0/8 or 2001:db8::/64.',
  test: (text) => parseCidr(text) !== undefined,
};
