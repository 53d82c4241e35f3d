import { once, oncePer } from '../../core/once';

type Expression = import('re2js').RE2JS;

const re2 = once(() => (require('re2js') as typeof import('re2js')).RE2JS);
const SHORT_ASCII = /^[ -~]{0,4}$/;

const compile = oncePer((source: string): Expression | undefined => {
  const engine = re2();
  try {
    return engine.compile(source);
  } catch {
    return undefined;
  }
});

/** Go's `regexp.MatchString`: a search, in linear time. Undefined where Go would not compile the pattern. */
export function compilePattern(source: string): ((text: string) => boolean) | undefined {
  if (!isValidPattern(source)) return undefined;
  return (text) => {
    // On this little text the two dialects agree and backtracking is harmless, which saves loading the engine.
    const isQuick = SHORT_ASCII.test(text) && !source.includes('(?i)') && isPlainlyValid(source);
    return (isQuick ? new RegExp(source) : compile(source))?.test(text) === true;
  };
}

/** Go's `FindAllString`. Undefined where Go would not compile the pattern. */
export function findMatches(source: string, text: string, limit: number): string[] | undefined {
  const matcher = compile(source)?.matcher(text);
  if (matcher === undefined) return undefined;
  const found: string[] = [];
  for (let end = -1; found.length < limit && matcher.find(); end = matcher.end()) {
    // Go passes over an empty match right after another match.
    if (matcher.end() !== end) found.push(matcher.group() ?? '');
  }
  return found;
}

// Escapes of letters, groups with flags or names, and classes that are empty, named or end a range in a class.
const DIALECT = /\\[^dDsSwW!-/:-@[-`{-~]|\(\?(?!:)|\[\^?\]|\[:|-\\[a-z]|[^ -~]/i;
const MOST_REPEATS = 1000;

/** Whether a pattern keeps to what Go and JavaScript share, and JavaScript compiles it. */
function isPlainlyValid(source: string): boolean {
  const plain = source.replace(/(?<=^|[(^|])\(\?i\)(?![-*+?{])/g, '');
  const repeats = [...plain.matchAll(/\{[\d,]+\}/g)].map(([counts]) => Math.max(1, ...counts.split(/\D/).map(Number)));
  if (plain.length > 500 || DIALECT.test(plain) || repeats.reduce((a, b) => a * b, 1) > MOST_REPEATS) return false;
  try {
    new RegExp(plain);
    return true;
  } catch {
    return false;
  }
}

/** Whether Go compiles the pattern. For most this needs no engine loaded. */
export const isValidPattern = oncePer((source: string) => isPlainlyValid(source) || compile(source) !== undefined);
