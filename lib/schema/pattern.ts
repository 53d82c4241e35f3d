import { once } from '../core/once';

type Matcher = (text: string) => boolean;

const re2 = once(() => (require('re2js') as typeof import('re2js')).RE2JS);
const compiled = new Map<string, Matcher | undefined>();

function compile(source: string): Matcher | undefined {
  try {
    const expression = re2().compile(source);
    return (text) => expression.test(text);
  } catch {
    return undefined;
  }
}

/** Go's `regexp.MatchString`: a search, in linear time. Undefined where Go would not compile the pattern. */
export function compilePattern(source: string): Matcher | undefined {
  if (!compiled.has(source)) compiled.set(source, compile(source));
  return compiled.get(source);
}
