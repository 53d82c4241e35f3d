import { type IResolvable, type IResolveContext, TerraformStack, Token } from 'cdktf';
import { SILENT } from '../../core/finding';
import { toHcl } from '../../core/hcl';
import { Unknown } from '../../core/unknown';
import type { Value } from '../../core/value';
import { toTemplate } from '../encode/json';
import { EVALUATE, type Evaluable, TokenReader } from './token-reader';
import { TokenScope } from './token-scope';

/** A token whose value this library works out itself. It resolves in raw resources and functions too. */
class OwnToken implements IResolvable, Evaluable {
  readonly creationStack: string[] = [];
  readonly [EVALUATE]: (reader: TokenReader) => Value;

  constructor(
    evaluate: (reader: TokenReader) => Value,
    private readonly inRawResources?: string,
  ) {
    this[EVALUATE] = evaluate;
  }

  resolve(context: IResolveContext): unknown {
    if (this.inRawResources !== undefined) return this.inRawResources;
    const scope = new TokenScope(TerraformStack.of(context.scope), context.preparing ? 'preparing' : 'final');
    const value = this[EVALUATE](new TokenReader(scope, SILENT));
    if (context.suppressBraces) return `(${toHcl(value)})`;
    if (typeof value === 'string' && /^\w+$/.test(value)) return value;
    return value instanceof Unknown ? toTemplate(value) : `\${${toHcl(value)}}`;
  }
}

/** A string token that stands for what `evaluate` gives at synth, or in a raw resource for `inRawResources`. */
export function ownToken(evaluate: (reader: TokenReader) => Value, inRawResources?: string): string {
  return Token.asString(new OwnToken(evaluate, inRawResources));
}
