import { formatPath } from '../../../../lib/core/path';
import { Unknown } from '../../../../lib/core/unknown';
import { checkSetEntries } from '../../../../lib/rules/audit/set-entries';

const VARIABLE = { hcl: 'var.x', sensitive: false, knownAtPlan: true };
const SERVERS = '--dns01-recursive-nameservers=192.0.2.53:53,198.51.100.53:53';

function read(entries: object[], base?) {
  const [findings, texts, unchecked] = [[], [], []];
  const reporter = {
    report(rule, path, message, fix, { severity }) {
      findings.push(`${severity} ${rule.id} ${path.at(-1)}`);
      texts.push(message, fix);
    },
    unchecked: (path) => unchecked.push(formatPath(path)),
  };
  const full = entries.map((entry, index) => ({ prop: 'set', index, name: 'x', value: 'text', ...entry }));
  return { values: checkSetEntries(full, reporter, base), findings, texts, unchecked };
}

test.each([
  ...[
    'a,b',
    'team=fruit,tier=gold',
    '^lot-\\d+$',
    'ends\\',
    '{pl,um}9!x',
    '{"a":1}',
    '{{ .Release.Name }}',
    '{}',
    '{a',
    `{--only,${SERVERS}}`,
  ].map((value) => [{ value }, 'error set-syntax value']),
  [{ prop: 'setList', value: ['--only', SERVERS] }, 'error set-syntax value'],
  [{ prop: 'setList', value: [] }, 'error set-syntax value'],
  [{ prop: 'setList', value: ['a}b'] }, 'error set-syntax value'],
  [{ value: new Unknown([VARIABLE, ',b'], 'string') }, 'error set-syntax value'],
  [{ value: 'a\\.example' }, 'warning set-syntax value'],
  [{ value: '{--config=app.yaml,serve}' }, 'warning set-syntax value'],
  [{ name: 'podAnnotations.orchard.example/scrape' }, 'error set-syntax name'],
  [{ name: 'a.b', type: 'literal' }, 'error set-syntax name'],
  [{ name: 'a[b]' }, 'error set-syntax name'],
  [{ name: 'a[999999999]' }, 'error set-syntax name'],
  [{ name: 'relabel[0].source_labels', value: '[__name__]' }, 'error list-as-string value'],
  [{ value: '["a","b"]' }, 'error list-as-string value'],
  [{ value: '[]' }, 'warning list-as-string value'],
  ...['True', '+1', '0.35'].map((value) => [{ value }, 'warning set-retyped value']),
  [{ name: 'podAnnotations.scrape', value: 'true' }, 'warning set-retyped value'],
])('%j gives %s', (entry, finding) => {
  expect(read([entry]).findings).toEqual([finding]);
});

test('sound entries amount to values', () => {
  const { values, findings } = read(
    [
      { name: 'image.tag', value: '1.25' },
      { name: 'image.pull', value: 'true' },
      { name: 'podLabels.a\\.example/on', value: 'true', type: 'string' },
      { name: 'args', value: '{a\\,b,2}' },
      { name: 'env[1].value', value: '\\{\\\\d' },
      { name: 'gone', value: 'null' },
      { name: 'mode', value: '0644' },
      { name: 'hosts', prop: 'setList', value: ['a', '9007199254740993'] },
    ],
    { env: [{ name: 'A' }, { name: 'B' }] },
  );
  expect(findings).toEqual([]);
  expect(values).toEqual({
    image: { tag: '1.25', pull: true },
    podLabels: { 'a.example/on': 'true' },
    args: ['a,b', 2],
    env: [{ name: 'A' }, { name: 'B', value: '{\\d' }],
    gone: null,
    mode: '0644',
    hosts: ['a', 9007199254740993n],
  });
});

test('a token is unchecked', () => {
  const token = new Unknown([VARIABLE], 'string');
  const { values, findings, unchecked } = read([{ value: token }, { name: token }]);
  expect([findings, unchecked, values.x]).toEqual([[], ['set[0].value'], expect.any(Unknown)]);
});

test.each(['pear,plum=1', '[pear, plum]', '{pear'])('the secret %s is in no finding, nor in the values', (value) => {
  const result = read([{ prop: 'setSensitive', value }]);
  expect(result.findings).toHaveLength(1);
  expect(JSON.stringify(result)).not.toMatch(/pear|plum/);
});
