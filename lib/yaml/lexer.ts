import { once } from '../core/once';

export const yaml = once(() => require('yaml') as typeof import('yaml'));

type Lexing<Result = string> = Generator<string, Result>;

/** Members that the yaml package declares private. test/yaml/syntax.test.ts fails if one of them changes. */
declare class LexerInternals {
  indentNext: number;
  lex(source: string): Lexing<void>;
  charAt(offset: number): string | undefined;
  parseQuotedScalar(): Lexing;
  parseFlowCollection(): Lexing;
  pushUntil(isEnd: (character: string | undefined) => boolean): Lexing<number>;
}

/**
 * The package follows YAML 1.2, and kubectl an older and laxer grammar. Real files rely on the difference: inside
 * quotes and brackets indentation does not count, and a colon ends an alias.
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

      override pushUntil(isEnd: (character: string | undefined) => boolean): Lexing<number> {
        const isAlias = this.charAt(0) === '*';
        return super.pushUntil(isAlias ? (character) => character === ':' || isEnd(character) : isEnd);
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
