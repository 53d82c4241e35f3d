import fc from 'fast-check';
import { cidrContains, formatIp, networkAddress, parseCidr, parseIp } from '../../../lib/kubernetes/formats/ip';

test.each([
  ['010.0.0.1', '10.0.0.1'],
  ['::ffff:192.0.2.1', '192.0.2.1'],
  ['2001:DB8:0:0:1:0:0:1', '2001:db8::1:0:0:1'],
  ['1:0:0:2:0:0:0:3', '1:0:0:2::3'],
  ['1:0:2:3:4:5:6:7', '1:0:2:3:4:5:6:7'],
  ['0:0:0:0:0:0:0:0', '::'],
  ['1::', '1::'],
  ['::1.2.3.4', '::102:304'],
])('%s is %s', (text, canonical) => expect(formatIp(parseIp(text))).toBe(canonical));

test.each(['', '1.2.3', '1.2.3.256', ' 1.2.3.4', '1::2::3', ':1', '1:2:3:4::5:6:7:8', 'fe80::1%eth0', '1.2.3.4::'])(
  '"%s" is no address',
  (text) => expect(parseIp(text)).toBeUndefined(),
);

test('an IPv6 address is spelled as a URL spells it', () => {
  const groups = fc.array(fc.constantFrom('0', '0', '1', 'a0'), { minLength: 8, maxLength: 8 });
  const property = fc.property(groups, (parts) => {
    const text = parts.join(':');
    expect(`[${formatIp(parseIp(text))}]`).toBe(new URL(`http://[${text}]`).hostname);
  });
  fc.assert(property, { seed: 1 });
});

test('a block holds the addresses of its own family that share its prefix', () => {
  const block = parseCidr('10.1.2.3/16');
  expect(formatIp(networkAddress(block))).toBe('10.1.0.0');
  expect(['10.1.255.255', '10.2.0.0', '::a01:0'].map((ip) => cidrContains(block, parseIp(ip)))).toEqual([
    true,
    false,
    false,
  ]);
  expect(['10.0.0.0', '10.0.0.0/33', '::/129', '10.0.0.0/8/8'].filter(parseCidr)).toEqual([]);
});
