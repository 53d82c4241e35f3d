import { CelError, type CelValue, Tagged } from './values';

export interface Token {
  readonly kind: 'literal' | 'word' | 'sign' | 'end';
  readonly text: string;
  readonly value?: CelValue;
}

const SPACE = /(?:[\t\n\f\r ]+|\/\/[^\n]*)*/y;
const QUOTE = /([bB]?)([rR]?)("""|'''|"|')/y;
const DOUBLE = /\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+/y;
const INTEGER = /(0x[\da-fA-F]+|\d+)([uU]?)/y;
const WORD = /[A-Za-z_]\w*/y;
const SIGN = /[=!<>]=|&&|\|\||[-+*/%!<>?:.,()[\]{}]/y;
const ESCAPE = /\\(?:([abfnrtv"'\\?`])|([0-3][0-7]{2})|[xX]([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8}))/y;
const CONTROLS: Readonly<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const CONSTANTS = new Map<string, CelValue>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

class Lexer {
  private at = 0;

  constructor(private readonly source: string) {}

  next(): Token {
    this.take(SPACE);
    if (this.at >= this.source.length) return { kind: 'end', text: '' };
    const start = this.at;
    const value = this.quoted() ?? this.number();
    if (value !== undefined) return { kind: 'literal', text: this.source.slice(start, this.at), value };
    const word = this.take(WORD)?.[0];
    if (word !== undefined) {
      if (CONSTANTS.has(word)) return { kind: 'literal', text: word, value: CONSTANTS.get(word) };
      return { kind: word === 'in' ? 'sign' : 'word', text: word };
    }
    const sign = this.take(SIGN)?.[0];
    if (sign === undefined) throw new CelError(`${JSON.stringify(this.source[start])} has no meaning in CEL`);
    return { kind: 'sign', text: sign };
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.source) ?? undefined;
    if (match !== undefined) this.at = pattern.lastIndex;
    return match;
  }

  private number(): CelValue | undefined {
    const double = this.take(DOUBLE);
    if (double !== undefined) return Number(double[0]);
    const [, digits, unsigned] = this.take(INTEGER) ?? [];
    if (digits === undefined) return undefined;
    const value = BigInt(digits);
    if (unsigned ? value >= 2n ** 64n : value > 2n ** 63n) throw new CelError('a number is too large');
    return unsigned ? new Tagged('uint', value) : value;
  }

  private quoted(): CelValue | undefined {
    const [, bytes, raw, quote] = this.take(QUOTE) ?? [];
    if (quote === undefined) return undefined;
    // Bytes are gathered as one character each.
    let text = '';
    while (!this.source.startsWith(quote, this.at)) {
      const character = String.fromCodePoint(this.source.codePointAt(this.at) ?? 10);
      if (this.at >= this.source.length || (quote.length === 1 && /[\n\r]/.test(character))) {
        throw new CelError('a string is not closed');
      }
      if (character === '\\' && !raw) {
        text += this.escape();
      } else {
        text += bytes ? Buffer.from(character).toString('latin1') : character;
        this.at += character.length;
      }
    }
    this.at += quote.length;
    return bytes ? Buffer.from(text, 'latin1') : text;
  }

  private escape(): string {
    const [, letter, octal, byte, short, long] = this.take(ESCAPE) ?? [];
    if (letter !== undefined) return CONTROLS[letter] ?? letter;
    const code = octal === undefined ? parseInt(byte ?? short ?? long ?? '', 16) : parseInt(octal, 8);
    if (code <= 0x10ffff) return String.fromCodePoint(code);
    throw new CelError(`${this.source.slice(this.at, this.at + 2)} is not an escape: double the backslash`);
  }
}

/** Ends with a token of kind `end`. */
export function tokenize(source: string): Token[] {
  const lexer = new Lexer(source);
  const tokens = [lexer.next()];
  while (tokens.at(-1)?.kind !== 'end') tokens.push(lexer.next());
  return tokens;
}
