/** CEL expressions over one object, by the server's verdict. The unit test holds the library to it too. */
import { integer, keyedBy, listOf, mapOf, object, open, string } from '../rules/custom-resources/builders';

const text = { type: 'string', maxLength: 64 };
const few = { maxItems: 8 };
const port = object({ name: text, number: integer }, { required: ['name'] });

export const SCHEMA = object({
  text,
  astral: text,
  missing: text,
  defaulted: { ...text, default: 'filled' },
  nothing: { ...text, nullable: true },
  count: integer,
  ratio: { type: 'number' },
  flag: { type: 'boolean' },
  percent: { 'x-kubernetes-int-or-string': true, maxLength: 8 },
  target: { 'x-kubernetes-int-or-string': true, maxLength: 8 },
  wait: { ...string, format: 'duration' },
  day: { ...string, format: 'date' },
  moment: { ...string, format: 'date-time' },
  data: { ...text, format: 'byte' },
  numbers: listOf(integer, few),
  none: listOf(integer, few),
  words: listOf(text, few),
  set: listOf(text, { ...few, 'x-kubernetes-list-type': 'set' }),
  pairs: listOf(object({ ports: listOf(port, { ...few, ...keyedBy('name') }) }), few),
  labels: mapOf(text, { maxProperties: 8 }),
  inner: object({ a: text, b: text }),
  other: object({ a: text, b: text }),
  free: open,
  namespace: text,
  'max-age': integer,
  'a.b/c__d': integer,
});

const [http, dns] = [{ name: 'http', number: 80 }, { name: 'dns' }];

export const SPEC = {
  text: 'Hello, wörld',
  astral: 'a😀b',
  nothing: null,
  count: 7,
  ratio: 2,
  flag: true,
  percent: '25%',
  target: 8080,
  wait: '2 days',
  day: '2024-02-29',
  moment: '2024-03-01T10:20:30.5+01:00',
  data: 'aGk=',
  numbers: [3, 1, 2],
  none: [],
  words: ['a', 'b', 'a'],
  set: ['x', 'y'],
  pairs: [{ ports: [http, dns] }, { ports: [dns, http] }],
  labels: { app: 'web', 'a-b': '' },
  inner: { a: 'x' },
  other: { a: 'x' },
  namespace: 'shop',
  'max-age': 5,
  'a.b/c__d': 6,
};

const lines = (block: TemplateStringsArray) => block.raw[0].trim().split(/\n+/);

/** Each holds, and its negation doesn't. */
export const TRUE = lines`
1 + 2 * 3 == 7 && 7 / 2 == 3 && -7 / 2 == -3 && -7 % 2 == -1 && 1 - -1 == 2 && !!true
0x1F == 31 && 1u + 2u == 3u && 1.5e1 == 15.0 && .5 * 2.0 == 1.0 && -self.ratio == -2.0
-9223372036854775808 < 9223372036854775807 && 1 < 1.5 && 2u > 1 && self.ratio >= 2
'\x41\101\u0041\n' == "AAA\n" && r'\d' == '\\d' && '''a'b''' == "a'b" && size(b'é\xff') == 3
false ? false : true ? (false ? false : true) : false
self.missing == 'x' || true
!(self.missing == 'x' && false)
!self.numbers.all(n, 1 / (n - 3) > 5)
self.numbers.exists(n, 1 / (n - 3) < 1)
has(self.text) && !has(self.missing) && !has(self.nothing) && self.defaulted == 'filled'
has(self.labels.app) && !has(self.labels.tier) && 'a-b' in self.labels && self.labels['a-b'] == ''
self.__namespace__ == 'shop' && self.namespace == 'shop' && self.max__dash__age == 5
self.a__dot__b__slash__c__underscores__d == 6
type(self.percent) == string && type(self.target) == int && type(self.ratio) == double && type(self.words) == list
self.percent != 25 && self.target == 8080 && self.target > 80 && self.percent.endsWith('%')
size(self.text) == 12 && self.astral.size() == 3 && size(self.labels) == 2 && size(self.data) == 2
self.data == b'hi' && string(self.data) == 'hi' && bytes('a') + b'b' == b'ab' && b'a' < b'b'
'a' < 'b' && 'Z' < 'a' && '\uffff' < '😀' && false < true
self.wait == duration('48h') && self.wait > duration('1.5h') && duration('1h30m').getMinutes() == 90
duration('1.5s').getMilliseconds() == 1500 && duration('-90m').getHours() == -1 && string(duration('1m')) == '60s'
self.moment - self.day == duration('33h20m30.5s') && self.day + duration('24h') < self.moment
self.moment.getHours() == 9 && self.moment.getHours('+02:00') == 11 && self.day.getDayOfWeek() == 4
self.day.getFullYear() == 2024 && self.day.getMonth() == 1 && self.day.getDate() == 29 && self.day.getDayOfYear() == 59
int(timestamp('1970-01-01T00:01:00Z')) == 60 && string(self.day) == '2024-02-29T00:00:00Z'
int('-12') == -12 && int(2.9) == 2 && uint(3) == 3u && double('1e3') == 1000.0 && double(2) == 2.0 && bool('true')
string(12) == '12' && string(1.5) == '1.5' && string(true) == 'true' && dyn(1) == 1.0
self.set == ['y', 'x'] && ['y', 'x'] != self.set && self.words != ['b', 'a', 'a']
size(self.set + ['y', 'z']) == 3 && size(self.words + ['a']) == 4
self.pairs[0].ports == self.pairs[1].ports && self.pairs[0].ports[0] != self.pairs[1].ports[0]
self.labels == {'app': 'web', 'a-b': ''} && {1: 'a'}[1] == 'a' && self.inner != null
self.numbers.map(n, n * 2) == [6, 2, 4] && self.numbers.map(n, n > 1, n) == [3, 2] && self.numbers.filter(n, n < 3) == [1, 2]
self.words.exists_one(w, w == 'b') && !self.words.exists_one(w, w == 'a') && self.none.all(n, false)
self.labels.all(k, k.startsWith('a')) && self.labels.exists(k, v, v == 'web') && self.numbers.existsOne(i, n, i == n && i == 1)
self.numbers.transformList(i, n, i + n) == [3, 2, 4] && self.numbers.transformList(i, n, i > 0, n) == [1, 2]
self.numbers.transformMap(i, n, n * 2) == {0: 6, 1: 2, 2: 4} && self.labels.transformMapEntry(k, v, {v: k})['web'] == 'app'
self.?missing.orValue('none') == 'none' && self.?inner.a.value() == 'x' && !self.?inner.?b.hasValue() && !self.?nothing.hasValue()
self.labels[?'tier'].or(self.labels[?'app']).value() == 'web' && self.numbers[?0] == optional.of(3) && !self.numbers[?5].hasValue()
self.?count.optMap(n, n + 1).value() == 8 && !self.?count.optFlatMap(n, optional.ofNonZeroValue(n - 7)).hasValue()
self.?labels['app'].hasValue() && has(self.?inner.a) && !has(self.?inner.b) && {?'a': self.?missing, ?'b': self.?text}.size() == 1
[?self.?missing, ?self.?text].size() == 1 && self.numbers.first().value() == 3 && !self.none.last().hasValue()
self.text.contains('ö') && self.text.startsWith('He') && self.text.endsWith('ld') && self.text.matches('(?i)^hello')
matches('abc', 'b') && !'a\n'.matches('^a$') && 'é'.matches('^\\pL$') && 'a1'.matches('^[[:alnum:]]+$')
'ab 12 c 345'.find('[0-9]+') == '12' && 'x'.find('y') == '' && '1 2 3'.findAll('[0-9]', 2) == ['1', '2'] && 'baab'.findAll('a*') == ['', 'aa', '']
'a,b,c'.split(',') == ['a', 'b', 'c'] && 'a,b,c'.split(',', 2) == ['a', 'b,c'] && 'a,b'.split(',', 0) == [] && ''.split(',') == [''] && self.astral.split('').size() == 3
'aaa'.replace('a', '$&') == '$&$&$&' && 'aaa'.replace('a', 'b', 2) == 'bba' && 'ab'.replace('', '-') == '-a-b-'
self.text.charAt(8) == 'ö' && 'abc'.charAt(3) == '' && self.text.substring(7) == 'wörld' && 'abc'.substring(1, 2) == 'b' && 'abc'.substring(3) == ''
'abab'.indexOf('b') == 1 && 'abab'.indexOf('b', 2) == 3 && 'abab'.lastIndexOf('a') == 2 && 'abab'.lastIndexOf('a', 1) == 0 && ''.indexOf('a') == -1
'abc'.indexOf('') == 0 && 'abc'.lastIndexOf('') == 3 && ''.lastIndexOf('a') == -1 && ''.substring(0, 0) == '' && 'abc'.substring(3, 3) == ''
'abc'.indexOf('a', 3) == -1 && 'abc'.indexOf('a', 9) == -1 && 'abc'.lastIndexOf('a', 3) == -1 && ''.indexOf('a', 0) == -1
self.astral.indexOf('b') == 2 && self.astral.substring(1, 2) == '😀' && self.astral.charAt(2) == 'b'
self.text.upperAscii() == 'HELLO, WöRLD' && 'ÄB'.lowerAscii() == 'Äb' && ' \ta\n'.trim() == 'a' && strings.quote('a"') == '"a\\""'
self.words.join('-') == 'a-b-a' && self.words.join() == 'aba' && '%s has %d'.format(['x', 2]) == 'x has 2'
[1, 2, 2].isSorted() && !self.numbers.isSorted() && self.numbers.sum() == 6 && [0.5, 1.0].sum() == 1.5
self.numbers.min() == 1 && self.words.max() == 'b' && self.words.indexOf('a') == 0 && self.words.lastIndexOf('a') == 2
[duration('1s'), duration('2s')].sum() == duration('3s') && 2 in self.numbers && !('c' in self.words)
sets.contains(self.words, ['b']) && sets.equivalent(self.words, ['b', 'a']) && !sets.intersects(self.words, self.set)
isURL('https://a.example/x') && isURL('/path') && !isURL('a.example') && !isURL('https://a b/') && !isURL('') && isURL('mailto:a')
url('https://u:p@a.example:8443/a b?k=1&k=2&e#f').getHost() == 'a.example:8443' && url('HTTPS://a').getScheme() == 'https'
url('https://[::1]:80/').getHostname() == '::1' && url('https://[::1]/').getPort() == '' && url('https://a:80').getPort() == '80'
url('https://a/a b/é').getEscapedPath() == '/a%20b/%C3%A9' && url('https://a/?k=1&k=a+b&e#f').getQuery() == {'k': ['1', 'a b'], 'e': ['']}
isQuantity('1.5Gi') && !isQuantity('1GB') && !isQuantity(' 1') && !isQuantity('') && quantity('1k') == quantity('1000')
quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('500m').isLessThan(quantity('1')) && quantity('2').compareTo(quantity('2000m')) == 0
quantity('50k').asInteger() == 50000 && !quantity('1.5').isInteger() && quantity('2Ki').add(2).sub(quantity('50')).asInteger() == 2000
sign(quantity('-1')) == -1 && quantity('1500m').asApproximateFloat() == 1.5
isIP('10.0.0.1') && isIP('::1') && !isIP('010.0.0.1') && !isIP('::ffff:1.2.3.4') && !isIP('fe80::1%eth0') && !isIP('1.2.3') && !isIP('00001::')
ip('10.0.0.1').family() == 4 && ip('::').isUnspecified() && ip('127.1.2.3').isLoopback() && ip('ff02::1').isLinkLocalMulticast()
ip('169.254.0.1').isLinkLocalUnicast() && ip('10.0.0.1').isGlobalUnicast() && !ip('255.255.255.255').isGlobalUnicast()
ip.isCanonical('2001:db8::1') && !ip.isCanonical('2001:DB8::1') && string(ip('2001:0db8:0::1')) == '2001:db8::1' && ip('::1') == ip('0::1')
isCIDR('10.0.0.1/8') && !isCIDR('10.0.0.0/08') && !isCIDR('10.0.0.0/33') && !isCIDR('10.0.0.0') && cidr('::/0').prefixLength() == 0
cidr('10.0.0.0/8').containsIP('10.1.2.3') && !cidr('10.0.0.0/8').containsIP(ip('::1')) && cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16')
cidr('10.1.2.3/8').masked() == cidr('10.0.0.0/8') && cidr('10.1.2.3/8').ip() == ip('10.1.2.3') && string(cidr('10.1.2.3/8')) == '10.1.2.3/8'
!format.dns1123Label().validate('web').hasValue() && format.dns1035Label().validate('1a').hasValue() && !format.named('x').hasValue()
!format.dns1123LabelPrefix().validate('web-').hasValue() && format.named('uuid').value().validate('x').hasValue()
!format.qualifiedName().validate('a.b/c').hasValue() && format.byte().validate('a').hasValue()
isSemver('1.2.3-rc.1+b') && !isSemver('v1.2.3') && !isSemver('1.2') && !isSemver('1.02.3') && isSemver('v1.02', true) && !isSemver('1-a', true)
semver('1.2.3').minor() == 2 && semver('1.10.0').isGreaterThan(semver('1.9.0')) && semver('v1', true) == semver('1.0.0+b')
semver('1.0.0-rc.2').isLessThan(semver('1.0.0-rc.10')) && semver('1.0.0-1').compareTo(semver('1.0.0-a')) == -1 && semver('1.0.0-a').isLessThan(semver('1.0.0'))
`;

/** Each compiles, and has no value: the server refuses the object, with or without a `!` before it. */
export const FAILING = lines`
self.missing == 'x'
self.nothing == 'x'
self.missing == 'x' && true
self.labels['tier'] == 'x'
self.numbers[3] == 0
self.numbers[self.count - 8] == 0
self.count / (self.count - 7) == 0
9223372036854775807 + self.count > 0
self.percent > 5
self.target.startsWith('8')
self.numbers.exists_one(n, 1 / (n - 2) == 1)
self.none.min() == 0
self.?missing.value() == ''
int(self.text) == 0
double(self.text) == 0.0
uint(-self.count) == 0u
duration(self.text) > duration('0')
timestamp(self.text) > self.day
self.text.substring(40) == ''
self.text.substring(3, 2) == ''
self.text.charAt(-1) == ''
self.text.indexOf('a', -1) == 0
self.text.matches('(' + self.text)
url(self.text).getHost() == ''
quantity(self.text).isInteger()
quantity('1.5').asInteger() == 1
ip(self.text).family() == 4
cidr('10.0.0.0/8').containsIP(self.text)
semver(self.text).major() == 1
`;

/** The server refuses a CRD with any of these. */
export const MALFORMED = lines`
self.text ==
self.text = 'a'
(true
'a
'\d' == ''
true ? true
self.text == 'a' and true
has(self)
has(self.labels['a'])
self.words.all(1, true)
self.words.all(w)
if == 1
text == 'a'
self.txet == 'a'
has(self.txet)
has(self.free)
self.inner.c == 'a'
self.max-age == 5
self.text.length > 0
self.text
self.count + 1
self.text == 1
self.count == 1.0
self.ratio + 1 > 0.0
self.text == null
self.words == null
self.inner == self.other
self.text && true
!self.text
self.flag ? 1 : 'a'
size(self.inner) > 0
'a' in self.inner
1 in self.words
self.words['a'] == 'a'
self.inner.all(k, true)
self.words.all(w, w)
self.wait > '1h'
self.day.startsWith('2024')
self.data == 'hi'
self.?text == 'a'
self.text.hasValue()
[1, 'a'].size() == 2
{'a': 1, 'b': 'c'}.size() == 2
self.text.toLowerCase() == ''
self.text.startswith('a')
self.text.startsWith(1)
self.text.matches('(?=a)')
self.text.find('(') == ''
duration('1d') > self.wait
timestamp('2024') > self.day
self.numbers.join() == ''
self.words.sum() == ''
quantity('1') > quantity('2')
quantity('1').sign() == 1
self.numbers.sort() == [1, 2, 3]
`;
