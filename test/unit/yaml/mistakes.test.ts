import { SafeHelmRelease, SafeManifestSet } from 'cdktf-safe-k8s';
import * as path from 'node:path';
import { parseYaml } from '../../../lib/yaml';
import { chartFolder } from '../../support/charts';
import { configMap, deployment } from '../../support/objects';
import { findingsOf, folderWith } from '../../support/stack';

const head = (kind, name = 'a') => `apiVersion: v1\nkind: ${kind}\nmetadata: {name: ${name}, namespace: default}\n`;
const inSet = (yaml, props = {}) =>
  findingsOf((stack) => new SafeManifestSet(stack, 'set', { sources: [{ yaml }], ...props }));

describe('a value that needs quotes', () => {
  const WRITTEN = ['NO', 'on', '1.10', '0022', '0x1F', '1e3', '1_000', '8080', 'true', '12345678901234567890'];
  const chart = chartFolder({ schema: { properties: { tag: { type: 'string' } } }, defaults: { tag: 'a' } });
  const inRelease = (props) => findingsOf((stack) => new SafeHelmRelease(stack, 'r', { name: 'r', chart, ...props }));

  test.each(WRITTEN)('is quoted as it was written: %s', (text) => {
    const file = path.join(folderWith({ 'values.yaml': `tag: ${text}\n` }), 'values.yaml');
    const findings = [...inSet(`${head('ConfigMap')}data: {a: ${text}}`), ...inRelease({ valuesFiles: [file] })];
    const fixes = findings.filter(({ rule }) => rule === 'wrong-type').map(({ fix }) => fix);
    expect(fixes).toEqual(Array(2).fill(`put it in quotes: '${text}'.`));
  });

  test('says how YAML read it, also through an alias', () => {
    const [, second] = inSet(`${head('ConfigMap')}data: {a: &country NO, b: *country}`);
    expect(second).toMatchObject({ path: 'data.b', fix: "put it in quotes: 'NO'." });
    expect(second.message).toContain('YAML reads NO as false.');
  });

  test('is not named where its text is unknown', () => {
    const transform = (object) => ({ ...object, data: { a: 2.5 } });
    const findings = [
      ...findingsOf(configMap('a', { a: 1.1 })),
      ...inRelease({ values: { tag: 1.1 } }),
      ...inSet(`${head('ConfigMap')}data: {a: 1.10}`, { transform }),
    ];
    expect(findings.map(({ fix }) => fix)).toEqual(Array(3).fill('put it in quotes.'));
  });

  test('is not shown in a Secret', () => {
    const findings = inSet(`${head('Secret')}stringData: {pin: 0077123}`);
    expect(findings.map(({ rule }) => rule)).toContain('wrong-type');
    expect(JSON.stringify(findings)).not.toMatch(/77123|32339/);
  });
});

test('digits that lose their quotes do not turn octal', () => {
  const findings = findingsOf(deployment('web', {}, { terminationGracePeriodSeconds: '010000' }));
  expect(findings.map(({ fix }) => fix)).toEqual(['write 10000, unquoted.']);
});

test.each([
  ['two objects', head('ConfigMap') + head('Service', 'b'), ['missing-separator 4']],
  ['three objects', head('A') + head('B') + head('C'), ['missing-separator 4']],
  ['two lists', 'kind: List\nitems: [a]\nkind: List\nitems: [b]', ['missing-separator 3']],
  ['an object after the end marker', `${head('A')}...\n${head('B')}`, ['missing-separator 5']],
  ['two variables in one item', 'env:\n- name: A\n  value: a\n  name: B\n  value: b', ['missing-separator 4']],
  ['one name twice in an item', 'env:\n- name: A\n  value: a\n  name: A', ['duplicate-key 4']],
  ['two names outside a list', 'metadata: {name: a, name: b}', ['duplicate-key 1']],
  ['one object with its kind twice', `${head('A')}kind: A`, ['duplicate-key 4']],
])('a repeated key: %s', (_, text, expected) => {
  expect(parseYaml(text, 'a.yaml').problems.map(({ rule, source }) => `${rule.id} ${source.line}`)).toEqual(expected);
});

test.each([
  ['a no-break space', head('ConfigMap').replace(': ', ':\u00a0')],
  ['the fence of a Markdown code block', `\`\`\`yaml\n${head('ConfigMap')}\`\`\`\n`],
])('text that was copied with %s is refused by that cause', (cause, yaml) => {
  expect(inSet(yaml)[0]).toMatchObject({ rule: 'invalid-yaml', message: expect.stringContaining(cause) });
});
