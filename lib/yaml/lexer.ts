import { once } from '../core/once';

export const yaml = once(() => require('yaml') as typeof import('yaml'));

type Lexing<Result = string> = Generator<string, Result>;

/** Members that the yaml package declares private. test/unit/yaml/syntax.test.ts fails if one of them changes. */
export declare class LexerInternals {
  indentNext: number;
  flowLevel: number;
  pos: number;
  lex(source: string): Lexing<void>;
  charAt(offset: number): string | undefined;
  parseQuotedScalar(): Lexing;
  parseFlowCollection(): Lexing;
  parsePlainScalar(): Lexing;
  pushIndicators(): Lexing<number>;
  pushUntil(isEnd: (character: string | undefined) => boolean): Lexing<number>;
}

/**
 * The package follows YAML 1.2, and kubectl an older and laxer grammar. Real files rely on the difference: inside
 * quotes and brackets indentation does not count, `[-, c:]` holds two strings, and a colon ends an alias.
 */
const LaxLexer = once(
  () =>
    class extends (yaml().Lexer as unknown as typeof LexerInternals) {
      override parseQuotedScalar(): Lexing {
        return this.atAnyIndentation(super.parseQuotedScalar());
      }

      override parseFlowCollection(): Lexing {
        return this.atAnyIndentation(super.parseFlowCollection());
      }

      override *parsePlainScalar(): Lexing {
        if (this.flowLevel === 0) return yield* super.parsePlainScalar();
        const lexemes = [...super.parsePlainScalar()];
        if (this.endsItemWith(':')) {
          lexemes.push(`${lexemes.pop()}:`);
          this.pos++;
        }
        yield* lexemes;
        return 'flow';
      }

      override *pushIndicators(): Lexing<number> {
        // The package would go on from a colon to take the dash in `{a: -}` for an indicator.
        const isColon = this.flowLevel > 0 && this.charAt(0) === ':' && this.charAt(1) === ' ';
        return isColon || this.endsItemWith('-') ? 0 : yield* super.pushIndicators();
      }

      override pushUntil(isEnd: (character: string | undefined) => boolean): Lexing<number> {
        const isAlias = this.charAt(0) === '*';
        return super.pushUntil(isAlias ? (character) => character === ':' || isEnd(character) : isEnd);
      }

      private endsItemWith(character: string): boolean {
        return this.flowLevel > 0 && this.charAt(0) === character && /[,\]}]/.test(this.charAt(1) ?? '');
      }

      private *atAnyIndentation(lexing: Lexing): Lexing {
        const { indentNext } = this;
        this.indentNext = 0;
        const next = yield* lexing;
        this.indentNext = indentNext;
        return next;
      }
    },
);

export function lex(text: string): Iterable<string> {
  return new (LaxLexer())().lex(text);
}
