import { compilePattern, findMatches } from '../pattern';
import type { Functions, Implementation } from './library';
import { standard, standardMethod } from './standard';
import { type CelValue, Failure, parsed } from './values';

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
  if (parts.length * replacement.length > 2 ** 24) throw new Failure('it builds too long a string', true);
  return parts.reduce((done, part, index) => done + (limit < 0n || index <= limit ? replacement : old) + part);
}

/** CEL counts positions in code points, and @bufbuild/cel in UTF-16 units. */
function positional(name: string): Implementation {
  const run = standardMethod(name) as (...args: CelValue[]) => CelValue;
  return (text: string, ...args: CelValue[]) => {
    if (/[\ud800-\udbff]/.test(text)) throw new Failure('it counts positions past an astral character', true);
    return run(text, ...args);
  };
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
  'string.charAt(int) string': positional('charAt'),
  'string.indexOf(string) int': positional('indexOf'),
  'string.indexOf(string, int) int': positional('indexOf'),
  'string.lastIndexOf(string) int': positional('lastIndexOf'),
  'string.lastIndexOf(string, int) int': positional('lastIndexOf'),
  'string.substring(int) string': positional('substring'),
  'string.substring(int, int) string': positional('substring'),
  'string.lowerAscii() string': standardMethod('lowerAscii'),
  'string.upperAscii() string': standardMethod('upperAscii'),
  'string.trim() string': standardMethod('trim'),
  'string.format(list<A>) string': standardMethod('format'),
  'list<string>.join() string': standardMethod('join'),
  'list<string>.join(string) string': standardMethod('join'),
  'strings::quote(string) string': standard('strings.quote'),
};
