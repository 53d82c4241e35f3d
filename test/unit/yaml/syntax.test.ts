import fc from 'fast-check';
import { stringify } from 'yaml';
import { parseYaml } from '../../../lib/yaml';
import { flowSoup, numberLike, yamlSoup } from './yaml-samples';

function values(text: string | Uint8Array) {
  const { documents, problems } = parseYaml(text, 'f.yaml');
  expect(problems).toEqual([]);
  return documents.map(({ value }) => value);
}

const problems = (text: string | Uint8Array) =>
  parseYaml(text, 'f.yaml').problems.map(({ rule, source }) => `${rule.id} ${source.file}:${source.line}`);

describe('scalars', () => {
  test.each([
    ['0644', 420],
    ['0o644', 420],
    ['0888', 888],
    ['1_000', 1000],
    ['0x1F', 31],
    ['1e3', 1000],
    ['-0.0', 0],
    ['on', true],
    ['N', false],
    ['oN', 'oN'],
    ['~', null],
    ['12:30', '12:30'],
    ['2001-12-14', '2001-12-14'],
    ['"0644"', '0644'],
    ['9007199254740991', 9007199254740991],
    ['9007199254740993', 9007199254740993n],
    ['-9223372036854775808', -9223372036854775808n],
    ['9223372036854775808', 2 ** 63],
    ['!!str 0644', '0644'],
    ['!!int "1"', 1],
    ['!!binary aGk=', 'hi'],
    ['!Ref 1', '1'],
  ])('%s', (text, value) => expect(values(`a: ${text}`)).toEqual([{ a: value }]));

  test('keys are resolved too, and __proto__ is a key like any other', () => {
    const [map] = values('on: 1\n1.50: 2\n0x10: 3\n__proto__: {polluted: 4}');
    expect(Object.keys(map).sort()).toEqual(['1.5', '16', '__proto__', 'true']);
    expect(map).not.toHaveProperty('polluted');
  });

  test('only kubectl adds a line break to a last line that has none', () => {
    expect(parseYaml('a: |\n  x', 'f').documents[0].value).toEqual({ a: 'x\n' });
    expect(parseYaml('a: |\n  x', 'f', 'helm').documents[0].value).toEqual({ a: 'x' });
  });
});

test.each([
  ['a:\n  b: "one\ntwo"\n  c: 1', { a: { b: 'one two', c: 1 } }],
  ['a:\n  b: [\none,\n]\n  c: |\n    x\n', { a: { b: ['one'], c: 'x\n' } }],
  ['a: [-f, -, c:, {d: -}]', { a: ['-f', '-', 'c:', { d: '-' }] }],
  ['a: "it\\\'s"#comment', { a: "it's" }],
  ['a: &k name\n*k: 1', { a: 'name', name: 1 }],
  ['a: |1\n  x\n  \n', { a: ' x\n \n' }],
  ['%YAML 1.1\n---\na: 1', { a: 1 }],
])('what YAML 1.2 reads otherwise: %j', (text, value) => expect(values(text)).toEqual([value]));

describe('anchors', () => {
  test('earlier maps of a merge win, and keys below it win over all', () => {
    const [{ c }] = values('a: &a {p: 1, q: 1}\nb: &b {p: 2, r: 2}\nc:\n  <<: [*a, *b]\n  q: 3');
    expect(c).toEqual({ p: 1, q: 3, r: 2 });
  });

  test('a merge replaces the keys above it, with a warning', () => {
    const text = 'a: &a {p: 1}\nb:\n  p: 2\n  <<: *a';
    expect(parseYaml(text, 'f').documents[0].value).toMatchObject({ b: { p: 1 } });
    expect(problems(text)).toEqual(['duplicate-key f.yaml:4']);
  });

  test('an alias is a copy', () => {
    const [{ a, b }] = values('a: &a {p: [1]}\nb: *a');
    expect(b).toEqual(a);
    expect(b.p).not.toBe(a.p);
  });
});

describe('documents', () => {
  const clean = '# head\n---\na: |\n  é\n  x\n--- # next\n\n---\nnull\n---\nb: 1\n...\n';
  const utf16 = (text: string) => Buffer.from(text, 'utf16le');

  test.each([
    ['as it is', clean],
    ['with a BOM', Buffer.from(`\ufeff${clean}`)],
    ['with CRLF', clean.replaceAll('\n', '\r\n')],
    ['with CR', clean.replaceAll('\n', '\r')],
    ['in UTF-16LE', utf16(`\ufeff${clean}`)],
    ['in UTF-16BE', utf16(`\ufeff${clean}`).swap16()],
    ['joined from files with BOMs', '\ufeffa: "é\\nx\\n"\n\ufeff---\n\ufeffb: 1'],
    ['as JSON objects', '{\r\n\t"a": "\\u00e9\\nx\\n"\r\n}{"b": 1.0}\n'],
    ['as JSON, then YAML', '{"a": "é\\nx\\n"}\n---\n{b: 1}'],
  ])('a file %s', (_, content) => expect(values(content)).toEqual([{ a: 'é\nx\n' }, { b: 1 }]));

  test('JSON keeps what YAML would change or refuse', () => {
    expect(values('{"a":"\\ud83d\\ude00\\/\u007f\u0085}","<<":9223372036854775807}')).toEqual([
      { a: '😀/\u007f\u0085}', '<<': 9223372036854775807n },
    ]);
  });

  test('a broken document does not hide the others', () => {
    const text = 'a: "x\n---\nb: 1\n---\nc: [';
    expect(parseYaml(text, 'f').documents.map(({ value }) => value)).toEqual([{ b: 1 }]);
    expect(problems(text)).toEqual(['invalid-yaml f.yaml:1', 'invalid-yaml f.yaml:5']);
  });

  test('the last of a duplicate key wins', () => {
    expect(parseYaml('a: {b: 1}\na: {c: 2}', 'f').documents[0].value).toEqual({ a: { c: 2 } });
  });
});

test('a path leads to its line, or to that of its nearest ancestor', () => {
  const text = 'first: 1\n---\n# comment\nbase: &base\n  p: 1\nlist:\n  - one\n  - <<: *base\n    q: 2\ncopy: *base\n';
  const { locate } = parseYaml(text.replaceAll('\n', '\r\n'), 'f.yaml').documents[1];
  const paths = [[], ['list'], ['list', 0], ['list', 1, 'q'], ['list', 1, 'p'], ['list', 1, 'x', 0], ['copy', 'p']];
  expect(paths.map((path) => locate(path).line)).toEqual([4, 6, 7, 9, 5, 8, 5]);
  expect(parseYaml('{"a":1}\n{\n"b":[\n1]}', 'f.json').documents[1].locate(['b', 0])).toMatchObject({
    file: 'f.json',
    line: 4,
  });
});

test.each([
  ['a:\n\tb: hunter2', 'invalid-yaml f.yaml:2', /tab/],
  ['a:\n  b: 1\n \tc: hunter2', 'invalid-yaml f.yaml:3', /tab/],
  ['a: 1\nb: "hunter2\nc: 1\nd: 1', 'invalid-yaml f.yaml:2', /never closed/],
  ['a: 1\nb: "hunter2\nc: 1\nd: "x"', 'invalid-yaml f.yaml:2', /never closed/],
  ['a: 1\nb: [hunter2\nc: 1\nd: 1', 'invalid-yaml f.yaml:2', /bracket/],
  ['a: 1\nb: hunter2: x', 'invalid-yaml f.yaml:2', /inside a value/],
  ['a:\n    b: 1\n  c: hunter2', 'invalid-yaml f.yaml:3', /indented/],
  ['a: 1\nb: "\\hunter2"', 'invalid-yaml f.yaml:2', /backslash/],
  ['a: 1\nb: *hunter2', 'invalid-yaml f.yaml:2', /alias/],
  ['a: 1\nb: &hunter2 [*hunter2]', 'invalid-yaml f.yaml:2', /inside/],
  ['a: 1\nb: @hunter2', 'invalid-yaml f.yaml:2', /cannot start/],
  ['a: 1\nb: |hunter2', 'invalid-yaml f.yaml:2', /does not expect/],
  ['a: 1\nb: !!int hunter2', 'invalid-yaml f.yaml:2', /tag/],
  ['a: 1\nb: .inf', 'invalid-yaml f.yaml:2', /infinity/],
  ['a: 1\n~: hunter2', 'invalid-yaml f.yaml:2', /key/],
  ['a: 1\n<<: hunter2', 'invalid-yaml f.yaml:2', /merge/],
  ['a: 1\nb: hunter2\u001b', 'invalid-yaml f.yaml:2', /U\+001B/],
  ['{\n"a": "hunter2"\n"b": 1}', 'invalid-yaml f.yaml:3', /comma/],
  ['a: 1\nb: {{ .Values.hunter2 }}', 'unrendered-template f.yaml:2', /template/],
  ['{{- if .Values.hunter2 }}\na: 1\n{{- end }}', 'unrendered-template f.yaml:1', /template/],
  ['a: 1\nb: "{{ include "hunter2" . }}"', 'unrendered-template f.yaml:2', /template/],
  ['hunter2: 1\nhunter2: 2', 'duplicate-key f.yaml:2', /line 1/],
  ['{"a": 1,\n"a": "hunter2"}', 'duplicate-key f.yaml:2', /line 1/],
  ['a: 1\n...\nb: hunter2', 'missing-separator f.yaml:3', /end marker/],
  [Buffer.from('a: 1\nb: hunter2\xe9\n', 'latin1'), 'unreadable-source f.yaml:1', /UTF-8/],
  [Buffer.from('a: 1\n', 'utf16le'), 'invalid-yaml f.yaml:1', /UTF-16/],
  [Buffer.from([0xff, 0xfe, 0, 0, 97, 0, 0, 0]), 'invalid-yaml f.yaml:1', /UTF-32/],
  [Buffer.from([0xff, 0xfe, 97, 0, 97]), 'unreadable-source f.yaml:1', /UTF-16/],
])('%j gives %s, with its cause and none of its content', (text, problem, cause) => {
  expect(problems(text)).toEqual([problem]);
  const [{ message, fix }] = parseYaml(text, 'f.yaml').problems;
  expect(message).toMatch(cause);
  expect(message + fix).not.toContain('hunter2');
});

describe('fuzz', () => {
  const seeded = { seed: 1, numRuns: 500 };

  test('any input gives documents or problems, and the parser never gives up', () => {
    const input = fc.oneof(yamlSoup, flowSoup, numberLike, fc.uint8Array());
    const property = fc.property(input, (content) => {
      const parsed = parseYaml(typeof content === 'string' ? `a:${content}` : content, 'f');
      for (const { locate } of parsed.documents) expect(locate(['a', 0]).line).toBeGreaterThan(0);
      for (const { message } of parsed.problems) expect(message).not.toMatch(/gave up/);
    });
    fc.assert(property, { ...seeded, numRuns: 2000 });
  });

  test('JSON, and YAML 1.1 from another writer, come back as they were', () => {
    const leaf = fc.oneof(fc.string({ unit: fc.constantFrom(...'ay0 \n:#-"\'\\é') }), fc.integer(), fc.boolean());
    const property = fc.property(fc.dictionary(fc.string(), fc.oneof(leaf, fc.array(leaf))), (data) => {
      expect(values(JSON.stringify(data))).toEqual([data]);
      expect(values(stringify(data, { version: '1.1', blockQuote: false, lineWidth: 0 }))).toEqual([data]);
    });
    fc.assert(property, seeded);
  });
});
