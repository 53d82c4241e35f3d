import type { IResolvable, TerraformStack } from 'cdktf';
import { toHcl } from '../../core/hcl';
import { parseTemplate, type TemplatePart } from '../../core/hcl-lexer';
import { scanExpression } from '../../core/hcl-scanner';
import { oncePer } from '../../core/once';
import { type Expression, joinParts, type Part, Unknown, type UnknownType } from '../../core/unknown';
import { isMap, unknownsIn, type Value, valueAt } from '../../core/value';
import { References, resolveIn, traitsOf } from './references';

/** From a list, a token or a computed key on, any part may be read. */
function partAt(value: Value | undefined, [key, ...rest]: readonly string[]): Value | undefined {
  return isMap(value) && key !== undefined && key !== '*' ? partAt(valueAt(value, key), rest) : value;
}

/** An expression that reads `each.value` is sensitive, or unknown at plan, if what it reads in the `for_each` map is. */
function withinIteration(expression: Expression, forEach: Value | undefined): Expression {
  if (!isMap(forEach)) return expression;
  const { sensitive, knownAtPlan } = traitsOf(scanExpression(expression.hcl), ({ steps: [root, name, ...path] }) => {
    const items = root === 'each' && name === 'value' ? Object.values(forEach) : [];
    const read = items.flatMap((item) => unknownsIn(partAt(item, path)));
    return { sensitive: read.some((each) => each.sensitive), knownAtPlan: read.every((each) => each.knownAtPlan) };
  });
  return {
    ...expression,
    sensitive: expression.sensitive || sensitive,
    knownAtPlan: expression.knownAtPlan && knownAtPlan,
  };
}

/**
 * `preparing`: cdktf's first pass, which links the stacks. `linked`: after that pass. `final`: a pass that must link
 * nothing, since the stack was never prepared (as in Testing.synth) or is only being looked at.
 */
export type Phase = 'preparing' | 'linked' | 'final';

/** Turns tokens into expressions, as one stack sees them. */
export class TokenScope {
  /** Many resources read the same variable. */
  private readonly parsed = oncePer(parseTemplate);

  constructor(
    readonly stack: TerraformStack,
    readonly phase: Phase,
    private readonly references = new References(stack),
    private readonly forEach?: Value,
  ) {}

  /** The scope inside a resource with this `for_each`. */
  iterating(forEach: Value | undefined): TokenScope {
    return new TokenScope(this.stack, this.phase, this.references, forEach);
  }

  describe(hcl: string): Expression {
    return withinIteration(this.references.describe(hcl), this.forEach);
  }

  /**
   * Once the stack is linked, this still resolves as if preparing: a reference that a Lazy makes anew in each pass
   * would otherwise not learn that it crosses stacks.
   */
  resolve(token: IResolvable): unknown {
    return resolveIn(this.stack, token, this.phase !== 'final');
  }

  /** What a Terraform template stands for. Undefined where it is malformed. */
  fromTemplate(template: string, type: UnknownType): string | Unknown | undefined {
    const parts = this.parsed(template);
    if (parts === undefined) return undefined;
    if (parts.some((part) => typeof part !== 'string' && part.directive)) {
      return new Unknown([this.describe(`"${parts.map(inQuotes).join('')}"`)], 'string');
    }
    const text = joinParts(parts.map((part): Part => (typeof part === 'string' ? part : this.describe(part.hcl))));
    if (typeof text === 'string' || text.whole === undefined) return text;
    // A variable's own type counts for more than the getter through which it was read, but for `stringValue`.
    const declared = this.references.declaredType(text.whole.hcl);
    const asText = type === 'string' && (declared === 'number' || declared === 'boolean');
    return new Unknown(text.parts, asText ? type : (declared ?? type));
  }
}

function inQuotes(part: TemplatePart): string {
  if (typeof part === 'string') return toHcl(part).slice(1, -1);
  return `${part.directive ? '%' : '$'}{${part.hcl}}`;
}
