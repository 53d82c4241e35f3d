/** The grammar of `--set`, which the provider takes from Helm 2 for `set`, `set_list` and `set_sensitive`. */
import { LIMITS } from '../../core/limits';
import type { Path } from '../../core/path';
import type { Value } from '../../core/value';

/** Helm's own limit on a list position. */
const MOST_ITEMS = 65_536;

/** Splits at each separator that no backslash escapes. The escapes stay. */
export function splitUnescaped(text: string, separator: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === separator) {
      pieces.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return [...pieces, text.slice(start)];
}

export const unescape = (text: string): string => text.replace(/\\(.?)/gs, '$1');

/** `a.b\.c[0]` is `['a', 'b.c', 0]`. Undefined where Helm would not read it as one path. */
export function parseName(name: string): Path | undefined {
  if (splitUnescaped(name, ',').length > 1 || splitUnescaped(name, '=').length > 1) return undefined;
  const path: (string | number)[] = [];
  for (const segment of splitUnescaped(name, '.')) {
    const [key = '', ...positions] = splitUnescaped(segment, '[');
    const numbers = positions.map((position) => Number(/^(\d+)\]$/.exec(position)?.[1] ?? Infinity));
    if (key === '' || path.length + numbers.length > LIMITS.depth || numbers.some((number) => number > MOST_ITEMS))
      return undefined;
    path.push(unescape(key), ...numbers);
  }
  return path;
}

/** What the type `auto` makes of text. */
export function autoTyped(text: string): Value {
  const word = text.toLowerCase();
  if (word === 'true' || word === 'false') return word === 'true';
  if (word === 'null') return null;
  if (!/^(?:0|[-+]\d{1,19}|[1-9]\d{0,18})$/.test(text)) return text;
  const integer = BigInt(text);
  if (integer !== BigInt.asIntN(64, integer)) return text;
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
}
