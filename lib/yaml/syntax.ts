import type { Composer, CST, Document, ErrorCode } from 'yaml';
import { LIMITS } from '../core/limits';
import { lex, yaml } from './lexer';
import { tooDeep, tooManyTokens } from './limits';
import { lineAround } from './lines';
import { YamlError } from './problems';
import { invalidYaml } from './rules';
import type { Chunk } from './split';
import { syntaxFault, templateFault, unclosedFault } from './syntax-messages';

// eslint-disable-next-line no-control-regex
const NOT_PRINTABLE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\ufffe\uffff]/;
const AFTER_QUOTES = /[ \t]*(?:[\n#,:\]}]|$)/y;

// Scalars and merge keys are left to us, and the package's own check for duplicate keys takes quadratic time.
const OPTIONS = {
  schema: 'failsafe',
  resolveKnownTags: false,
  merge: false,
  uniqueKeys: false,
  strict: false,
  keepSourceTokens: true,
};

/** Counts without building anything, so that a document past the limits costs no memory. */
export function isWithinTokenLimit(text: string): boolean {
  if (text.length <= LIMITS.documentTokens) return true;
  const { SCALAR } = yaml().CST;
  let count = 0;
  for (const lexeme of lex(text)) if (lexeme !== SCALAR && ++count > LIMITS.documentTokens) return false;
  return true;
}

function checkPrintable(text: string): void {
  const found = NOT_PRINTABLE.exec(text);
  if (found === null) return;
  const code = found[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  const fix = `remove it, or write it as \\u${code} between double quotes.`;
  if (code === '0000') {
    const message = 'This holds a zero byte: it is binary, in UTF-32, or in UTF-16 without a byte order mark.';
    throw new YamlError(invalidYaml, found.index, message, 'save it as UTF-8 text.');
  }
  throw new YamlError(invalidYaml, found.index, `YAML does not allow the control character U+${code}.`, fix);
}

/** go-yaml takes `\'` between double quotes, and the yaml package doesn't. */
const withoutEscapedApostrophes = (quoted: string): string =>
  quoted.replace(/\\./g, (escape) => (escape === "\\'" ? "'" : escape));

/** Quoted text that spans lines, and ends at a quote that was meant to open something else, or at none. */
function runsOn(quoted: string, text: string, end: number): boolean {
  AFTER_QUOTES.lastIndex = end;
  return quoted.includes('\n') && !(quoted.at(-1) === quoted[0] && AFTER_QUOTES.test(text));
}

/** Also finds the faults that the package would report far from their cause, or only after using up the stack. */
function* tokensOf(text: string): Generator<CST.Token> {
  const parser = new (yaml().Parser)();
  const { SCALAR } = yaml().CST;
  const openBrackets: number[] = [];
  let previous = '';
  for (const lexeme of lex(text)) {
    const { offset } = parser;
    const mark = previous === SCALAR ? '' : lexeme.charAt(0);
    // A map can't be a key, so this is never valid.
    if (mark === '{' && previous === '{') throw templateFault(offset);
    if (mark === '{' || mark === '[') openBrackets.push(offset);
    if (mark === '}' || mark === ']') openBrackets.pop();
    if ((mark === '"' || mark === "'") && runsOn(lexeme, text, offset + lexeme.length)) throw unclosedFault(offset);
    if (mark === '"' && lexeme.includes("\\'")) {
      yield* parser.next(withoutEscapedApostrophes(lexeme));
      parser.offset = offset + lexeme.length;
    } else {
      yield* parser.next(lexeme);
    }
    // The stack also holds the document and a scalar.
    if (parser.stack.length > LIMITS.depth + 2) throw tooDeep(offset);
    previous = lexeme;
  }
  const unclosed = openBrackets.pop();
  if (unclosed !== undefined) throw unclosedFault(unclosed);
  yield* parser.end();
}

type ErrorSource = number | readonly number[] | { readonly offset: number };

/** A composer that stops at the first error: the package would keep a stack trace for each of a million. */
function strictComposer(text: string): Composer {
  let first: YamlError | undefined;
  const onError = (source: ErrorSource, code: ErrorCode, message: string, isWarning = false): void => {
    if (isWarning) return;
    const offset = typeof source === 'number' ? source : 'offset' in source ? source.offset : (source[0] ?? 0);
    throw (first ??= faultAt(text, offset, code, message));
  };
  return Object.assign(new (yaml().Composer)(OPTIONS), { onError } as object);
}

function faultAt(text: string, at: number, code: ErrorCode, message: string): YamlError {
  const offset = Math.min(at, text.trimEnd().length);
  return syntaxFault(code, message, offset, lineAround(text, offset));
}

/** The syntax trees of a chunk. There are several only where `...` ends one. Throws a YamlError. */
export function parseChunk({ text, syntax }: Chunk): Document.Parsed[] {
  if (syntax === 'yaml') {
    if (!isWithinTokenLimit(text)) throw tooManyTokens();
    checkPrintable(text);
  }
  const documents = [...strictComposer(text).compose(tokensOf(text), true, text.length)];
  const [error] = documents.flatMap((document) => document.errors);
  if (error) throw faultAt(text, error.pos[0], error.code, error.message);
  return documents;
}
