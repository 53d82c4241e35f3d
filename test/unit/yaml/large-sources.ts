import { LIMITS } from '../../../lib/core/limits';

const MIB = 1024 ** 2;
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
const bomb = (levels: number) =>
  `a0: &a0 x\n${lines(levels, (n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`).join(', ')}]`)}`;

export const PAST_THE_LIMITS = {
  bytes: () => 'a'.repeat(LIMITS.sourceBytes + 1),
  'items in brackets': () => `[${'1,'.repeat(8 * MIB)}]`,
  'items in JSON': () => `{"a":[${'{},'.repeat(4 * MIB)}1]}`,
  'comment lines': () => `a: 1\n${'#\n'.repeat(8 * MIB)}`,
  'nested brackets': () => '['.repeat(MIB),
  'nested JSON': () => `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}`,
  'nested dashes': () => '- '.repeat(MIB / 2),
  'nested maps': () => lines(2000, (n) => `${' '.repeat(n)}a:`),
  'nesting by aliases': () => `a0: &a0 x\n${lines(500, (n) => `a${n + 1}: &a${n + 1} [*a${n}]`)}`,
  'aliases of aliases': () => bomb(12),
  'aliases over many documents': () => `${bomb(5)}---\n`.repeat(10_000),
  'aliases of a long string': () => `a: &a ${'x'.repeat(MIB)}\nb: [${'*a, '.repeat(10_000)}]`,
  'merges of merges': () => `a0: &a0 {k: 1}\n${lines(60, (n) => `a${n + 1}: &a${n + 1} {<<: [*a${n}, *a${n}]}`)}`,
};

/** Quadratic time would take minutes on each of these. */
export const WITHIN_THE_LIMITS = {
  keys: () => lines(40_000, (n) => `key${n}: value`),
  'keys in JSON': () => `{${lines(40_000, (n) => `"key${n}":1,`).replaceAll('\n', '')}"last":1}`,
  'duplicate keys': () => 'key: value\n'.repeat(40_000),
  aliases: () => lines(20_000, (n) => `a${n}: &a${n} x\nb${n}: *a${n}`),
  tags: () => '- !tag x\n'.repeat(40_000),
  documents: () => '---\na: 1\n'.repeat(20_000),
  'empty documents': () => `${'---\n'.repeat(200_000)}a: 1`,
  'JSON objects': () => '{"a":1}'.repeat(20_000),
  digits: () => `a: ${'1'.repeat(MIB)}\nb: ${'0'.repeat(MIB)}9x\nc: 0x${'0'.repeat(MIB)}g\nd: .${'1'.repeat(MIB)}_`,
  'template openers': () => `a: "${'${'.repeat(MIB)}"`,
  spaces: () => `a: "x${' '.repeat(MIB)}y\n z"\nb: x${' '.repeat(MIB)}y\n z\nc: 'x${' '.repeat(MIB)}y'`,
  backslashes: () => `a: "${'\\\\'.repeat(MIB)}\\'"`,
  'lines of text': () => `a: |\n${'  x\n'.repeat(MIB / 4)}b: "${'x\n'.repeat(MIB / 4)}"`,
  'blank lines': () => `a: |\n  x\n${'\n'.repeat(MIB / 4)}b: 1\n${' \n'.repeat(MIB / 8)}`,
};
