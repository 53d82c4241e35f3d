import fc from 'fast-check';

/** Scalars on which YAML readers disagree. */
export const SCALARS = `
  y Y yes Yes YES yEs n N no No NO on On ON oN off Off OFF true True TRUE tRUE false ~ null Null NULL nULL
  0 -0 +0 00 0644 0o644 0O644 0888 -0644 08 0.5 .5 -.5 +.5 5. 1.0 -0.0 1e3 1E3 1e+3 1e-7 1.e3 .e3 1e 1e400 1e-400
  1_000 1__0 _1 1_ -_1 .5_0 ._5 0_7 0x1F 0X1f -0x1F +0x1F 0x 0xg 0x_1 0x1p3 0b101 0B101 -0b101 0b-101 0b+1 0b2
  12:30 1:2:3 190:20:30.15 2001-12-14 2001-12-14t21:59:43.10-05:00 2001-13-45 1.2.3 1.10 10.0.0.1 1,000 500m 1Gi
  9007199254740991 9007199254740992 9007199254740993 -9007199254740993 9223372036854775807 9223372036854775808
  -9223372036854775808 -9223372036854775809 18446744073709551615 18446744073709551616 +9223372036854775808
  0xFFFFFFFFFFFFFFFF 0x1FFFFFFFFFFFFFFFF 0777777777777777777777777 1e18 1e19 1e21 123456789012345678901234567890
  9007199254740993.0 100000.0 1000000.0 1234567.8 0.0001 0.00001 3.14159265358979 1e39
  .inf -.inf +.Inf .NaN .nan NaN inf Infinity = << __proto__ constructor
`
  .trim()
  .split(/\s+/);

export const TAGGED = [
  ...['str', 'int', 'float', 'bool', 'null', 'binary', 'timestamp', 'other'].flatMap((tag) =>
    ['1', '"1"', '1.5', 'yes', '~', '""', 'aGk=', '2001-12-14'].map((text) => `!!${tag} ${text}`),
  ),
  '! 1',
  '!Ref 1',
  '!<tag:yaml.org,2002:str> 1',
  '!!str',
  '!!binary |\n  aGVs\n  bG8=',
  '!!set {a, b}',
  '!!omap [a: 1]',
  '!thing {a: 1}',
  '!!str [1]',
];

/** Text that follows `value:` at the top level of a document. */
export const STRUCTURES = [
  ' "one\ntwo"',
  " 'one\n\ntwo'",
  '\n  a:\n    b: \'{\n  "c": 1\n}\'\n    d: 2',
  '\n  a:\n    b: [\n  one,\ntwo\nthree\n]\n    c: |\n      text',
  '\n  - {\n  a: 1\n  }\n  - 2',
  ' "it\\\'s \\\\\'"',
  ' "\\0\\a\\e\\ \\N\\_\\L\\x41\\u00e9\\U0001F600"',
  ' "\\d"',
  ' "a"#comment',
  ' "\\\n  a\\\n  \\ b"',
  '\t1',
  ' [a, b,]',
  ' {a, b: , "c":1}',
  ' [a:b, c: d]',
  ' [-f, -, c:, -]',
  ' {a: -}',
  ' |\n  no break at the end',
  ' |+\n  kept\n\n',
  ' |-\n  stripped\n\n',
  ' |2\n    indented\n  less\n',
  ' >\n  folded\n  lines\n\n    more\n  end\n',
  ' |\n  a\n  \tb\n   \n',
  ' |\r\n  a\r\n  b\r\n',
  '\r  a: 1\r  b: 2\r',
  ' "a\u0085b"',
  ' "a\u2028b"',
  ' "a\u007fb"',
  ' a\u00a0',
  '\n  ? a\n  : 1\n  ? b',
  '\n  ? [a]\n  : 1',
  '\n  a: 1\n  a: 2',
  '\n  a: {b: 1}\n  a: {c: 2}',
  '\n  a: &x {p: 1, q: 1}\n  b:\n    <<: *x\n    q: 2',
  '\n  a: &x {p: 1, q: 1}\n  b:\n    q: 2\n    <<: *x',
  '\n  a: &x {p: 1}\n  b: &z {p: 2, q: 2}\n  c:\n    <<: [*x, *z, {r: 3}]',
  '\n  a: &x {p: 1}\n  b: &z {p: 2, q: 2}\n  c:\n    <<: *x\n    <<: *z',
  '\n  a: &x [{p: 1}]\n  b:\n    <<: *x',
  '\n  <<: 1',
  '\n  <<:',
  '\n  "<<": {a: 1}',
  '\n  a: &x 1\n  b: &x 2\n  c: *x',
  '\n  a: &x [&x 1, *x]\n  b: *x',
  '\n  &k a: 1\n  b: *k',
  '\n  a: &k 1.50\n  *k : 1',
  '\n  a: &k name\n  *k: |\n    text\n  b: 1',
  ' &x [*x]',
  ' *nothing',
  ' &empty\nother: *empty',
  '\n\ta: 1',
  ' a: b',
  ' @a',
  ' {{ .Values.a }}',
  ' a-{{ .Values.a }}',
  ' 1\n...\n',
  ' 1\n...\nother: 2',
  ' 1\n--- # comment\n',
  ' 1\n---#comment\n',
  ' 1\n---\nnull\n---\n# nothing\n',
];

const text = (units: string[], maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength });

export const numberLike = text([...'0011789', ...'._-+eExob', 'F', '00000000', '92233720'], 7);

/** Mostly not valid, which is the point: what kubectl does take of it is the odd corners of its grammar. */
export const yamlSoup = text(
  [
    ...['a', 'b', 'k: ', 'j: ', '1', ' ', ' ', '\n', '\n ', '\n  ', '\n  ', '\n    ', '- ', ': ', ', ', ' #', '\t'],
    ...[
      '"',
      "'",
      '[',
      ']',
      '{',
      '}',
      '|\n  ',
      '>\n  ',
      '|+\n  ',
      '>-\n  ',
      '|1\n  ',
      '&x ',
      '*x ',
      '\\',
      '-',
      ':',
      '? ',
    ],
  ],
  10,
).map((soup) => ` ${soup}`);

const blockLine = fc
  .tuple(fc.nat(7), fc.constantFrom('', '', 'a', 'b c ', '# d', '\te', '- f', 'g: h'))
  .map(([indent, rest]) => `\n${' '.repeat(indent)}${rest}`);

/** `|` and `>` scalars at several depths, with ragged lines. */
export const blockScalar = fc
  .tuple(
    fc.constantFrom(' ', '\n  k: ', '\n- ', '\n  - ', '\n- k: ', '\n- - ', '\n  &x k: !!str ', '\n  k:\n   '),
    fc.constantFrom('|', '>'),
    fc.constantFrom('', '', '-', '+', '1', '2', '2-', '+2', ' # comment'),
    fc.array(blockLine, { maxLength: 5 }),
    fc.constantFrom('', '\n', '\nother: 1'),
  )
  .map((parts) => parts.flat().join(''));

/** The same between brackets. */
export const flowSoup = fc
  .tuple(
    fc.constantFrom('[]', '{}'),
    text(['a', '1', 'k: ', ' ', '\n', '\n  ', ', ', ',', '-', ':', '"q"', '[b]', '{c: d}', ' #e\n', '*', '%', '|'], 6),
  )
  .map(([[open, close], soup]) => `\n  k: ${open}${soup}${close}`);
