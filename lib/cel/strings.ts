import { runeCount } from '../schema/constraints';
import { compilePattern, findMatches } from '../schema/formats/pattern';
import type { Functions } from './library';
import { standard } from './standard';
import { CelError, parsed } from './values';

const matches = (text: string, pattern: string): boolean => parsed(compilePattern(pattern), pattern, 'a pattern')(text);

const findAll = (text: string, pattern: string, limit = -1n): string[] =>
  parsed(findMatches(pattern, text, limit < 0n ? Infinity : Number(limit)), pattern, 'a pattern');

/** Go's `strings.SplitN`: the last part holds the rest. */
function split(text: string, separator: string, limit = -1n): string[] {
  const parts = separator === '' ? Array.from(text) : text.split(separator);
  if (limit < 0n || parts.length <= limit) return parts;
  const kept = Number(limit) - 1;
  return limit === 0n ? [] : [...parts.slice(0, kept), parts.slice(kept).join(separator)];
}

/** Go's `strings.Replace`. The empty string is found before each character, and at the end. */
function replace(text: string, old: string, replacement: string, limit = -1n): string {
  const parts = old === '' ? ['', ...Array.from(text), ''] : text.split(old);
  if (parts.length * replacement.length > 2 ** 24) throw new CelError('it builds too long a string', true);
  return parts.reduce((done, part, index) => done + (limit < 0n || index <= limit ? replacement : old) + part);
}

// CEL counts positions in code points, where @bufbuild/cel counts UTF-16 units.
function substring(text: string, start: bigint, end?: bigint): string {
  const runes = Array.from(text);
  const stop = end ?? runes.length;
  if (start < 0n || start > stop || stop > runes.length) throw new CelError('it reads beyond a string');
  return runes.slice(Number(start), Number(stop)).join('');
}

const charAt = (text: string, at: bigint): string => Array.from(substring(text, at))[0] ?? '';

function search(text: string, part: string, from: bigint, backwards: boolean): bigint {
  if (part === '') return from;
  if (from < 0n) throw new CelError('it searches from before the start of a string');
  if (from >= runeCount(text)) return -1n;
  const start = substring(text, 0n, from).length;
  const found = backwards ? text.lastIndexOf(part, start) : text.indexOf(part, start);
  return BigInt(found < 0 ? -1 : runeCount(text.slice(0, found)));
}

const indexOf = (text: string, part: string, from = 0n): bigint => search(text, part, from, false);

function lastIndexOf(text: string, part: string, from?: bigint): bigint {
  const last = part === '' ? runeCount(text) : Math.max(runeCount(text) - 1, 0);
  return search(text, part, from ?? BigInt(last), true);
}

export const STRINGS: Functions = {
  'string.contains(string) bool': (text: string, part: string) => text.includes(part),
  'string.startsWith(string) bool': (text: string, part: string) => text.startsWith(part),
  'string.endsWith(string) bool': (text: string, part: string) => text.endsWith(part),
  'string.matches(string) bool': matches,
  'matches(string, string) bool': matches,
  'string.find(string) string': (text: string, pattern: string) => findAll(text, pattern, 1n)[0] ?? '',
  'string.findAll(string) list<string>': findAll,
  'string.findAll(string, int) list<string>': findAll,
  'string.split(string) list<string>': split,
  'string.split(string, int) list<string>': split,
  'string.replace(string, string) string': replace,
  'string.replace(string, string, int) string': replace,
  'string.charAt(int) string': charAt,
  'string.indexOf(string) int': indexOf,
  'string.indexOf(string, int) int': indexOf,
  'string.lastIndexOf(string) int': lastIndexOf,
  'string.lastIndexOf(string, int) int': lastIndexOf,
  'string.substring(int) string': substring,
  'string.substring(int, int) string': substring,
  'string.lowerAscii() string': standard('a.lowerAscii()'),
  'string.upperAscii() string': standard('a.upperAscii()'),
  'string.trim() string': standard('a.trim()'),
  'list<string>.join() string': standard('a.join()'),
  'list<string>.join(string) string': standard('a.join(b)'),
};

export const FORMATTING: Functions = {
  'string.format(list<A>) string': standard('a.format(b)'),
  'strings::quote(string) string': standard('strings.quote(a)'),
};
