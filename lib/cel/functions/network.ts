import { type Cidr, cidrContains, formatIp, type IpAddress } from '../../kubernetes/formats/ip';
import { networkAddress, parseCidr, parseIp } from '../../kubernetes/formats/ip';
import { isStrictIp } from '../../kubernetes/formats/openapi';
import { type GoUrl, parseRequestUri } from '../../schema/formats/go-url';
import type { Functions } from '../library';
import { type CelValue, CelError, mapOf, parsed, Tagged } from '../values';

type Ip = Tagged<IpAddress>;
type Network = Tagged<Cidr>;
type Url = Tagged<GoUrl>;

/** CEL takes no leading zeros, and no IPv4 address in IPv6's notation. */
function readIp(text: string): IpAddress | undefined {
  const address = isStrictIp(text) ? parseIp(text) : undefined;
  return address?.family === 4 && text.includes(':') ? undefined : address;
}

function readCidr(text: string): Cidr | undefined {
  const [host = '', length = ''] = text.split('/');
  return readIp(host) === undefined || /^0\d/.test(length) ? undefined : parseCidr(text);
}

const ip = (address: IpAddress): Ip => new Tagged('ip', address, formatIp(address));
const network = (cidr: Cidr): Network => new Tagged('cidr', cidr, `${formatIp(cidr.address)}/${cidr.prefixLength}`);
const toIp = (given: string | Ip): Ip =>
  typeof given === 'string' ? ip(parsed(readIp(given), given, 'an IP address')) : given;
const toNetwork = (given: string | Network): Network =>
  typeof given === 'string' ? network(parsed(readCidr(given), given, 'a CIDR block')) : given;

const within =
  (...blocks: string[]) =>
  ({ value }: Ip): boolean =>
    blocks.some((block) => cidrContains(toNetwork(block).value, value));

const UNSPECIFIED = ['0.0.0.0/32', '::/128'];
const LOOPBACK = ['127.0.0.0/8', '::1/128'];
const LINK_LOCAL = ['169.254.0.0/16', 'fe80::/10'];
const isNotGlobal = within(...UNSPECIFIED, ...LOOPBACK, ...LINK_LOCAL, '224.0.0.0/4', 'ff00::/8', '255.255.255.255/32');

export const ADDRESSES: Functions = {
  'isIP(string) bool': (text: string) => readIp(text) !== undefined,
  'ip(string) ip': toIp,
  'ip::isCanonical(string) bool': (text: string) => toIp(text).identity === text,
  'ip.family() int': ({ value }: Ip) => BigInt(value.family),
  'ip.isUnspecified() bool': within(...UNSPECIFIED),
  'ip.isLoopback() bool': within(...LOOPBACK),
  'ip.isLinkLocalUnicast() bool': within(...LINK_LOCAL),
  'ip.isLinkLocalMulticast() bool': (address: Ip) =>
    within('224.0.0.0/24')(address) || ((address.value.value >> 112n) & 0xff0fn) === 0xff02n,
  'ip.isGlobalUnicast() bool': (address: Ip) => !isNotGlobal(address),
  'isCIDR(string) bool': (text: string) => readCidr(text) !== undefined,
  'cidr(string) cidr': toNetwork,
  'cidr.containsIP(string|ip) bool': ({ value }: Network, other: string | Ip) => cidrContains(value, toIp(other).value),
  'cidr.containsCIDR(string|cidr) bool': ({ value }: Network, given: string | Network) => {
    const other = toNetwork(given).value;
    return value.prefixLength <= other.prefixLength && cidrContains(value, other.address);
  },
  'cidr.ip() ip': ({ value }: Network) => ip(value.address),
  'cidr.masked() cidr': ({ value }: Network) => network({ ...value, address: networkAddress(value) }),
  'cidr.prefixLength() int': ({ value }: Network) => BigInt(value.prefixLength),
  'string(ip|cidr) string': ({ identity }: Tagged) => String(identity),
};

/** The text must be a request URI, and is then read again with its fragment set apart. */
function toUrl(text: string): Url {
  const [main = ''] = text.split('#');
  // A URL may hold a password, so the failure doesn't quote it.
  const url = parseRequestUri(text) && parseRequestUri(main);
  if (url === undefined) throw new CelError('a value is not a URL');
  if (main.startsWith('//')) throw new CelError('it reads a URL with a host and no scheme', true);
  return new Tagged('url', url, text);
}

function splitHost({ value: { host } }: Url): [name: string, port: string] {
  const port = /:(\d*)$/.exec(host.slice(Math.max(host.lastIndexOf(':'), 0)));
  const name = port === null ? host : host.slice(0, -port[0].length);
  return [name.replace(/^\[(.*)\]$/s, '$1'), port?.[1] ?? ''];
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw new CelError('it decodes a malformed URL', true);
  }
}

function escapedPath({ value: { path } }: Url): string {
  if (/^[\w\-.~!$&'()*+,;=:@[\]%/]*$/.test(path)) return path;
  const escape = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURI(decode(path)).replace(/[!'()*?#]/g, escape);
}

function query({ value }: Url): CelValue {
  const lists = new Map<string, string[]>();
  for (const pair of value.query.split('&')) {
    if (pair === '' || pair.includes(';')) continue;
    const [key = '', ...rest] = pair.replaceAll('+', ' ').split('=').map(decode);
    const list = lists.get(key) ?? [];
    list.push(rest.join('='));
    lists.set(key, list);
  }
  return mapOf(lists);
}

export const URLS: Functions = {
  'isURL(string) bool': (text: string) => parseRequestUri(text) !== undefined,
  'url(string) url': toUrl,
  'url.getScheme() string': ({ value }: Url) => value.scheme,
  'url.getHost() string': ({ value }: Url) => decode(value.host),
  'url.getHostname() string': (url: Url) => decode(splitHost(url)[0]),
  'url.getPort() string': (url: Url) => splitHost(url)[1],
  'url.getEscapedPath() string': escapedPath,
  'url.getQuery() map<string,list<string>>': query,
};
