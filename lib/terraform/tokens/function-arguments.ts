/** cdktf puts the text in the arguments of `Fn.*` between quotes, and escapes only line feeds and `${`. */
import { Tokenization } from 'cdktf';
import { isRecord } from '../../core/value';
import { functionCallOf } from '../internals/tokens';
import { splitAtTokens } from './markers';

const ESCAPE = /\\([nrt"\\]|u[\da-fA-F]{4}|U[\da-fA-F]{8})|%%\{|%\{(?=[~\s]*(if|for|else|endif|endfor)\b)/g;
const UNESCAPED = { '\\': 'a backslash', '"': 'a double quote', '\r': 'a carriage return', '%{': '%{' };

function inText(text: string): string[] {
  // cdktf takes quotes at both ends for the ones that it would add.
  const fragments = splitAtTokens(/^"[^]*"$/.test(text) ? text.slice(1, -1) : text);
  const literal = fragments.filter((fragment) => typeof fragment === 'string').join(' ');
  // Beside a token, cdktf lets an expression through, in which quotes are in order.
  const rest = fragments.length > 1 && literal.includes('${') ? '' : literal.replace(ESCAPE, ' ');
  return [
    ...Object.entries(UNESCAPED).flatMap(([characters, name]) => (rest.includes(characters) ? name : [])),
    ...fragments.flatMap((fragment) => (typeof fragment === 'string' ? [] : unescapedInCalls(fragment.token))),
  ];
}

/** What Terraform could not parse, or would take for syntax, in the text that a token's function calls were given. */
export function unescapedInCalls(value: unknown): string[] {
  if (typeof value === 'string') return inText(value);
  if (Tokenization.isResolvable(value)) return unescapedInCalls(functionCallOf(value).args);
  if (Array.isArray(value)) return value.flatMap(unescapedInCalls);
  return isRecord(value) ? Object.entries(value).flatMap(unescapedInCalls) : [];
}
