import { Fn, TerraformVariable } from 'cdktf';
import { ConfigMapVolume, inspect, SafeManifest, SafeSecret, SecretVolume } from 'cdktf-safe-k8s';
import { findingsOf, folderWith, stackOf } from '../../../support/stack';
import { configMap } from './objects';

const messagesFor = (name, text) => findingsOf(configMap({ [name]: text })).map(({ message }) => message);

const BROKEN = [
  ['a.json', '{\n  "port": 8080\n  "debug": false\n}\n', 3],
  ['a.json', '{\n  "hosts": ["a", "b",]\n}\n', 2],
  ['a.json', '{\n  // the port\n  "port": 1\n}\n', 2],
  ['a.JSON', '{\n  "port": 1\n', 2],
  ['a.yaml', 'server:\n  port: 1\n host: a\n', 3],
  ['a.yml', 'a: 1\n---\nb:\n\tc: 2\n', 4],
  ['a.yaml', 'url: ${URL}\nname: shop\nport: 1\ntitle: a: b\n', 4],
  ['a.toml', '[server]\nport = 1\nport = 2\n', 3],
  ['a.toml', 'title = "a"\nhost = shop\n', 2],
] as const;

const AS_SAVED = {
  'as it is': (text) => text,
  'with CRLF and a byte order mark': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
};

describe.each(Object.entries(AS_SAVED))('a file %s', (_, saved) => {
  test.each(BROKEN)('%s with %j fails at line %d', (name, text, line) => {
    expect(messagesFor(name, saved(text))).toEqual([expect.stringMatching(`^Line ${line} of ${name} is not valid`)]);
  });

  test.each([
    ['a.json', '{\n  "port": 8080\n}\n'],
    ['empty.json', ''],
    ['events.json', '{"a": 1}\n{"a": 2}\n'],
    ['appsettings.json', '{\n  // the port\n  "port": 1,\n}\n'],
    ['a.yaml', 'password: !secret db\nroutes: !include routes.yaml\nlimit: .inf\n? [a, b]\n: c\n'],
    ['a.yaml', 'a: 1\na: 2\n'],
    ['a.toml', '[[inputs.cpu]]\nbig = 9223372036854775807\nat = 1979-05-27T07:32:00Z\n'],
    ['a.json.tmpl', '{ "port": }'],
    ['udev.rules', 'KERNEL=="sda": a: b\n'],
  ])('%s with %j passes', (name, text) => {
    expect(messagesFor(name, saved(text))).toEqual([]);
  });
});

test.each([
  ['a.json', '{ "port": ${PORT} }'],
  ['a.json', '{ "port": __PORT__ }'],
  ['a.json', '{ "name": "{{ env "NAME" }}" }'],
  ['a.yaml', '{{- range .hosts }}\n- {{ . }}\n{{- end }}\n'],
  ['a.yaml', '{% if debug %}\nlevel: debug\n{% endif %}\n'],
  ['a.yaml', 'a: 1\n${EXTRA}\nb: 2\n'],
  ['a.toml', 'port = $PORT\n'],
  ['a.toml', 'port = <%= port %>\n'],
])('%s with %j is a template for another program, and is listed as unchecked', (name, text) => {
  const { findings, unchecked } = inspect(stackOf(configMap({ [name]: text })));
  expect(findings).toEqual([]);
  expect(unchecked).toEqual([expect.objectContaining({ path: `data[${name}]` })]);
});

test('a token is no fault, and the text before it is still checked', () => {
  const { findings, unchecked } = inspect(
    stackOf((stack) => {
      const token = new TerraformVariable(stack, 'token', {}).stringValue;
      const files = {
        'value.json': `{ "port": ${token}, "host": "${token}" }`,
        'entries.json': `{ ${token} }`,
        'whole.yaml': Fn.yamlencode({ a: token }),
        'before.json': `{ "a": 1 "b": 2,\n "c": ${token} }`,
      };
      new ConfigMapVolume(stack, 'files', { name: 'files', namespace: 'default', files });
    }),
  );
  expect(findings.map(({ path }) => path)).toEqual(['data[before.json]']);
  expect(unchecked.filter(({ reason }) => reason.includes('parses'))).toMatchObject([{ path: 'data[entries.json]' }]);
});

test('files are checked in each construct that holds them, as text or as base64', () => {
  const [text, named] = ['{ "a" }', { name: 'files', namespace: 'default' }];
  const encoded = { 'a.json': Buffer.from(text).toString('base64') };
  const inputs = [
    (stack) => new ConfigMapVolume(stack, 'a', { ...named, directory: folderWith({ 'deep/a.json': text }) }),
    (stack) => new SecretVolume(stack, 'a', { ...named, files: { 'a.json': Buffer.from(text) } }),
    (stack) => new SafeSecret(stack, 'a', { ...named, data: { 'a.json': text } }),
    (stack) => new SafeManifest(stack, 'a', { manifest: { ...configMap({}), metadata: named, binaryData: encoded } }),
    { ...configMap(encoded), kind: 'Secret' },
  ];
  for (const input of inputs) {
    const findings = findingsOf(input).filter(({ rule }) => rule === 'unparsable-file');
    expect(findings.map(({ message }) => message)).toEqual([expect.stringMatching(/^Line 1 of \S*a\.json is/)]);
  }
});

test.each([
  ['aws-auth', 'mapRoles', '- rolearn: a\n username: b\n', 'invalid-aws-auth'],
  ['aws-auth', 'mapUsers', '- username: b\n', 'invalid-aws-auth'],
  ['aws-auth', 'mapRoles', 'rolearn: a\n', 'invalid-aws-auth'],
  ['aws-auth', 'mapRoles', '- roleARN: a\n  username: system:node:{{EC2PrivateDNSName}}\n', undefined],
  ['aws-auth', 'mapAccounts', '- 111122223333\n', undefined],
  ['kube-dns', 'stubDomains', '{ corp: [10.0.0.1] }', 'unparsable-file'],
  ['other', 'mapRoles', 'a: b: c', undefined],
])('in %s, %s with %j gives %s', (name, key, text, rule) => {
  expect(findingsOf(configMap({ [key]: text }, name)).map((finding) => finding.rule)).toEqual(rule ? [rule] : []);
});
