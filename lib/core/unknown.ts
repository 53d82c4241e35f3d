import { sharedSymbol } from './shared-symbol';

/** A Terraform expression, with what synth can tell about it. */
export interface Expression {
  /** Without `${…}` around it. */
  readonly hcl: string;
  /** It reads a sensitive variable. */
  readonly sensitive: boolean;
  /** It reads no resource or module, so that Terraform has its value when it plans. */
  readonly knownAtPlan: boolean;
  /** It reads an ephemeral variable or resource, which Terraform lets only into a write-only attribute. */
  readonly ephemeral?: boolean;
  /** What it yields, where it reads back a name that the program states. */
  readonly literal?: string;
  /** The stack that evaluates it. `var.name` in one stack need not equal `var.name` in another. */
  readonly stack?: string;
}

export type Part = string | Expression;

/** How the token was declared. A cast can make this wrong, so no error may rest on it. */
export type UnknownType = 'string' | 'number' | 'boolean' | 'list' | 'map' | 'any';

/** A value that only Terraform will know: one expression, or text with expressions in it. */
class UnknownValue {
  constructor(
    readonly parts: readonly Part[],
    readonly type: UnknownType,
  ) {}

  get expressions(): Expression[] {
    return this.parts.filter((part) => typeof part !== 'string');
  }

  /** The expression, if there is nothing beside it. */
  get whole(): Expression | undefined {
    const [first] = this.parts;
    return this.parts.length === 1 && typeof first !== 'string' ? first : undefined;
  }

  get sensitive(): boolean {
    return this.expressions.some((expression) => expression.sensitive);
  }

  get knownAtPlan(): boolean {
    return this.expressions.every((expression) => expression.knownAtPlan);
  }

  /** For people: `web-<var.name>`. */
  toString(): string {
    return this.parts.map((part) => (typeof part === 'string' ? part : `<${part.hcl}>`)).join('');
  }
}

// One class for all copies of this version, so that `instanceof` holds where two are installed, or jest resets modules.
const SHARED: unique symbol = sharedSymbol('unknown') as never;
export const Unknown = ((globalThis as { [SHARED]?: typeof UnknownValue })[SHARED] ??= UnknownValue);
export type Unknown = UnknownValue;

// A key must be a string. Two lone surrogates, which no valid text holds, mark one that stands for an Unknown.
const KEY_MARK = '\udc00\udc00';

export function unknownKey(unknown: Unknown): string {
  return KEY_MARK + JSON.stringify(unknown.parts);
}

export function isUnknownKey(key: string): boolean {
  return key.charCodeAt(0) === 0xdc00 && key.startsWith(KEY_MARK);
}

/** A key as a value: its text, or the Unknown that it stands for. */
export function keyValue(key: string): string | Unknown {
  return isUnknownKey(key) ? new Unknown(JSON.parse(key.slice(KEY_MARK.length)) as Part[], 'string') : key;
}

/** Text and expressions in a row: a plain string where there is no expression among them. */
export function joinParts(parts: readonly Part[]): string | Unknown {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (typeof part === 'string' && typeof last === 'string') joined[joined.length - 1] = last + part;
    else if (part !== '') joined.push(part);
  }
  const [first = ''] = joined;
  return joined.length <= 1 && typeof first === 'string' ? first : new Unknown(joined, 'string');
}

export function isEphemeral({ expressions }: Unknown): boolean {
  return expressions.some((expression) => expression.ephemeral);
}

export function partsOf(text: string | Unknown): readonly Part[] {
  return typeof text === 'string' ? [text] : text.parts;
}

/** The text with `standIn` in the place of each expression. */
export function withStandIn(text: string | Unknown, standIn: string): string {
  return typeof text === 'string'
    ? text
    : text.parts.map((part) => (typeof part === 'string' ? part : standIn)).join('');
}

/** `<var.name>`, for a token that is just a variable or an attribute. Any other may hold a literal secret. */
export function referenceIn(token: Unknown): string | undefined {
  return /^[A-Za-z_][\w-]*(\.[\w-]+)+$/.test(token.whole?.hcl ?? '') ? token.toString() : undefined;
}
