import {
  type IResolvable,
  type IResolveContext,
  type TerraformResource,
  type TerraformStack,
  Token,
  Tokenization,
} from 'cdktf';
import { type Reporter, type RuleInfo, SILENT } from '../../core/finding';
import { derive } from '../../core/hcl';
import { LIMITS } from '../../core/limits';
import type { Path } from '../../core/path';
import { joinParts, type Part, referenceIn, Unknown, unknownKey, type UnknownType } from '../../core/unknown';
import { kindOf, put, type Value, type ValueMap } from '../../core/value';
import { sharedSymbol } from '../../core/shared-symbol';
import {
  misusedToken,
  undefinedItem,
  unescapedArgument,
  unrepresentableValue,
  valueTooLarge,
} from '../../rules/props/rules';
import { isLazy, wrappedStructureOf } from '../internals/tokens';
import { jsonFormOf, refusalOf } from './foreign-values';
import { unescapedInCalls } from './function-arguments';
import { collectionToken, mayHoldMarker, splitAtTokens, tokenInNumber, type TypedToken } from './markers';
import { TokenScope } from './token-scope';

export const EVALUATE: unique symbol = sharedSymbol('evaluate') as never;

export interface Evaluable {
  readonly [EVALUATE]: (reader: TokenReader) => Value;
}

/** Stands where something was refused, so that no rule reports that field again. */
const REFUSED = new Unknown([{ hcl: 'null', sensitive: false, knownAtPlan: true }], 'any');
const STRINGIFIED_TOKEN = /"<unresolved-(token|lazy)>"/;

/** Reads what a user wrote into a Value: tokens become Unknowns, a Lazy its result, and the rest stays literal. */
export class TokenReader {
  private path: (string | number)[] = [];
  /** The objects and tokens that are being read, outermost first. */
  private readonly open: object[] = [];
  private budget: number = LIMITS.values;

  constructor(
    readonly scope: TokenScope,
    private readonly reporter: Reporter,
    /** Collects the resources that must exist before what is read. */
    readonly after = new Set<TerraformResource>(),
  ) {}

  read(input: unknown, path: Path = []): Value | undefined {
    this.path = [...path];
    this.budget = LIMITS.values;
    return this.value(input);
  }

  /** Reads what cdktf has resolved, in which every string is a template. */
  readResolved(resolved: unknown, path: Path): Value | undefined {
    this.path = [...path];
    this.budget = Infinity;
    return this.resolvedData(resolved);
  }

  /** For tokens of our own, which hold text or data of the user's. */
  readText(text: string): string | Unknown {
    return joinParts(splitAtTokens(text).flatMap((fragment) => this.partsOf(fragment)));
  }

  /** For tokens of our own: reads data as if it stood in the token's place. */
  readInPlace(input: unknown): Value | undefined {
    return this.value(input);
  }

  private key(written: string): string {
    const text = mayHoldMarker(written) ? this.readText(written) : this.literal(written);
    return typeof text === 'string' ? text : unknownKey(text);
  }

  private refuse(rule: RuleInfo, message: string, fix: string): Unknown {
    this.reporter.report(rule, this.path, message, fix);
    return REFUSED;
  }

  /** Text with no token in it. */
  private literal(text: string): string | Unknown {
    if (text.length < 19 || !STRINGIFIED_TOKEN.test(text)) return text;
    const fix = 'pass the data itself, or use stringValue or Token.asString() for the token.';
    return this.refuse(misusedToken, 'JSON.stringify has turned a token in this text into "<unresolved-token>".', fix);
  }

  private value(input: unknown): Value | undefined {
    if (--this.budget < 0) {
      const message = `This holds more than ${LIMITS.values} values, counting shared ones each time.`;
      return this.budget === -1 ? this.refuse(valueTooLarge, message, 'split it up.') : REFUSED;
    }
    switch (typeof input) {
      case 'string':
        return mayHoldMarker(input) ? this.text(input) : this.literal(input);
      case 'boolean':
      case 'undefined':
        return input;
      case 'number':
        return this.number(input);
      case 'bigint':
        return Number.isSafeInteger(Number(input)) ? Number(input) : input;
      case 'object':
        return input === null || input instanceof Unknown ? input : this.nested(input, 'any');
      default:
        return this.refuse(unrepresentableValue, `A ${typeof input} is not data.`, 'use plain data, or a Lazy.');
    }
  }

  private number(input: number): Value | undefined {
    if (!Number.isFinite(input)) {
      return this.refuse(unrepresentableValue, `JSON has no ${input}: it would become null.`, 'use a finite number.');
    }
    const token = tokenInNumber(input);
    if (token === undefined) return input === 0 ? 0 : input;
    return token.type === 'number' ? this.nested(token.token, token.type) : this.refuseCollection(token);
  }

  private text(input: string): Value | undefined {
    const fragments = splitAtTokens(input);
    const [first] = fragments;
    if (fragments.length === 1 && typeof first === 'object' && first.type === 'string') {
      return this.nested(first.token, first.type);
    }
    const text = joinParts(fragments.flatMap((fragment) => this.partsOf(fragment)));
    // Alone in a template, a number would stay a number.
    return typeof text === 'string' || !text.whole ? text : derive(text, 'string', (hcl) => `tostring(${hcl})`);
  }

  private partsOf(fragment: string | TypedToken): readonly Part[] {
    let value: Value | undefined;
    if (typeof fragment === 'string') value = this.literal(fragment);
    else if (fragment.type === 'list' || fragment.type === 'map') value = this.refuseCollection(fragment);
    else value = this.nested(fragment.token, fragment.type);

    if (value instanceof Unknown) return value.parts;
    if (typeof value !== 'object') return [String(value ?? '')];
    return this.refuse(misusedToken, `A token inside this text yields ${kindOf(value)}.`, 'make it yield text.').parts;
  }

  private refuseCollection({ type }: TypedToken): Unknown {
    const message = `A ${type} token stands for the whole ${type}: JavaScript can't add to it or take it apart.`;
    const fix = type === 'list' ? 'use Fn.concat, Fn.element or Fn.join.' : 'use Fn.merge or Fn.lookup.';
    return this.refuse(misusedToken, message, fix);
  }

  private nested(input: object, type: UnknownType): Value | undefined {
    if (this.open.includes(input)) {
      return this.refuse(unrepresentableValue, 'This value holds itself.', 'break the cycle.');
    }
    if (this.open.length >= LIMITS.depth) {
      return this.refuse(valueTooLarge, `This is nested more than ${LIMITS.depth} levels deep.`, 'flatten it.');
    }
    this.open.push(input);
    let value: Value | undefined;
    if (Array.isArray(input)) value = this.list(input);
    else value = Tokenization.isResolvable(input) ? this.token(input, type) : this.map(input);
    this.open.pop();
    return value;
  }

  private list(input: readonly unknown[]): Value | undefined {
    const token = input.length === 1 ? collectionToken(input[0], 'list') : undefined;
    if (token) return this.nested(token.token, token.type);
    const items: Value[] = [];
    for (let index = 0; index < input.length && this.budget >= 0; index++) {
      this.path.push(index);
      const item = this.value(input[index]);
      if (item !== undefined) items.push(item);
      if (input[index] === undefined) {
        const message = 'This item is undefined. Leaving it out would move the items after it.';
        this.refuse(undefinedItem, message, 'give it a value, or filter it out.');
      }
      this.path.pop();
    }
    // A list that has grown keeps room for more, and this one stays until the end of synth.
    return items.slice();
  }

  private map(input: object): Value | undefined {
    const json = jsonFormOf(input, this.path.at(-1));
    if (json !== input) return this.value(json);
    const refusal = refusalOf(input);
    if (refusal) return this.refuse(unrepresentableValue, `${refusal.what} has no JSON form.`, refusal.fix);

    const keys = Object.keys(input);
    const token = keys.length === 1 ? collectionToken(keys[0], 'map') : undefined;
    if (token) return this.nested(token.token, token.type);
    const map: ValueMap = {};
    for (let index = 0; index < keys.length; index++) {
      const written = keys[index] as string;
      const key = this.key(written);
      this.path.push(key);
      if (key !== written && (Object.hasOwn(map, key) || Object.hasOwn(input, key))) {
        this.refuse(misusedToken, 'Once its tokens are resolved, this map has this key twice.', 'remove one.');
      }
      const item = this.value((input as Record<string, unknown>)[written]);
      if (item !== undefined) put(map, key, item);
      this.path.pop();
    }
    return map;
  }

  private token(token: IResolvable, type: UnknownType): Value | undefined {
    const [pathLength, openLength] = [this.path.length, this.open.length];
    try {
      const value = this.evaluate(token, type);
      if (value instanceof Unknown && value !== REFUSED && value.whole?.literal === undefined)
        this.reporter.unchecked(this.path, `${referenceIn(value) ?? 'This'} is a token.`);
      return value;
    } catch (error) {
      [this.path.length, this.open.length] = [pathLength, openLength];
      const [cause] = String(error instanceof Object && 'message' in error ? error.message : error).split('\n');
      return this.refuse(misusedToken, `This token fails to resolve: ${cause}`, 'correct the code that makes it.');
    }
  }

  private evaluate(token: IResolvable, type: UnknownType): Value | undefined {
    if (EVALUATE in token) return (token as Evaluable)[EVALUATE](this);
    // What a Lazy produces, and a structure given to Token.asAny, are the user's data like any other.
    if (isLazy(token)) return this.value(token.resolve(this.lazyContext()));
    const structure = wrappedStructureOf(token);
    if (structure !== undefined) return this.value(structure);
    const resolved = this.scope.resolve(token);
    const [unescaped] = unescapedInCalls(token);
    if (unescaped !== undefined) {
      const message = `Text that is given to a function of Fn here holds ${unescaped}, which cdktf does not escape for Terraform.`;
      const fix = 'work the value out in JavaScript, or escape it yourself: \\\\, \\", \\r and %%{.';
      this.reporter.report(unescapedArgument, this.path, message, fix);
    }
    if (typeof resolved !== 'string') return this.resolvedData(resolved);
    return this.template(resolved, type);
  }

  private template(text: string, type: UnknownType): string | Unknown {
    const message = 'Terraform reads the ${ or %{ in this as the start of an expression, which is never closed.';
    return (
      this.scope.fromTemplate(text, type) ??
      this.refuse(misusedToken, message, 'close it, or write $${ or %%{ for text.')
    );
  }

  private resolvedData(resolved: unknown): Value | undefined {
    if (typeof resolved === 'string') return this.template(resolved, 'any');
    if (typeof resolved !== 'object' || resolved === null) return this.value(resolved);
    const below = (step: string | number, item: unknown): Value => {
      this.path.push(step);
      const value = this.resolvedData(item) ?? null;
      this.path.pop();
      return value;
    };
    if (Array.isArray(resolved)) return resolved.map((item, index) => below(index, item));
    const entries = Object.entries(resolved).map(([written, item]) => {
      const text = this.template(written, 'string');
      const key = typeof text === 'string' ? text : unknownKey(text);
      return [key, below(key, item)];
    });
    return Object.fromEntries(entries) as ValueMap;
  }

  private lazyContext(): IResolveContext {
    return {
      scope: this.scope.stack,
      preparing: this.scope.phase === 'preparing',
      // The result is read as data, where `${x}` is text: so what a producer resolves must stay a token.
      resolve: (input: unknown) => asTokens(this.value(input)),
      registerPostProcessor: () => undefined,
    };
  }
}

/** For a look at a value: it reports nothing, and links no stacks. */
export function silentReader(stack: TerraformStack): TokenReader {
  return new TokenReader(new TokenScope(stack, 'final'), SILENT);
}

function asTokens(value: Value | undefined): unknown {
  if (value instanceof Unknown)
    return Token.asString({ creationStack: [], resolve: () => '', [EVALUATE]: () => value });
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(asTokens);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asTokens(item)]));
}
