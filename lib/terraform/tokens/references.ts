import { DefaultTokenResolver, StringConcat, type TerraformElement, TerraformStack, Tokenization } from 'cdktf';
import { once } from '../../core/once';
import type { Expression, UnknownType } from '../../core/unknown';
import { crossStackOutputsOf, elementTypeOf, localExpressionOf } from '../internals/elements';

const RESOLVER = new DefaultTokenResolver(new StringConcat());

/** cdktf's own resolution. While `preparing`, a reference to another stack gets its output and remote state. */
export function resolveIn(stack: TerraformStack, value: unknown, preparing: boolean): unknown {
  return Tokenization.resolve(value, { scope: stack, resolver: RESOLVER, preparing });
}

/** A TerraformVariable or a TerraformLocal. */
interface Named extends TerraformElement {
  readonly sensitive?: boolean;
  readonly type?: string;
}

const REFERENCE = /(?<![\w.\]-])([a-zA-Z_][\w-]*)\.([a-zA-Z_][\w-]*)/g;
const CROSS_STACK_OUTPUT = /\.outputs\.([\w-]+)/g;
const SECRET_SOURCE =
  /\bsensitive\(|\brandom_password\.[\w-]+\.(result|bcrypt_hash)|\btls_private_key\.[\w-]+\.private_key|\bkubernetes_secret(_v1)?\.[\w-]+\.(binary_)?data\b/;
const CHANGES_AT_APPLY = /\b(timestamp|uuid|bcrypt)\(/;
const DECLARED_TYPES: readonly [RegExp, UnknownType][] = [
  [/^string$/, 'string'],
  [/^number$/, 'number'],
  [/^bool$/, 'boolean'],
  [/^(list|set|tuple)/, 'list'],
  [/^(map|object)/, 'map'],
];

/** An expression without its calls of `nonsensitive`. */
function withoutDeclassified(hcl: string): string {
  if (!hcl.includes('nonsensitive(')) return hcl;
  let depth = 0;
  return hcl.replace(/\bnonsensitive\(|[()]|\w+|[^\w()]+/g, (piece) => {
    if (piece === 'nonsensitive(' || (depth > 0 && piece === '(')) depth++;
    else if (depth === 0) return piece;
    else if (piece === ')') depth--;
    return '';
  });
}

/** Tells what an expression depends on, from the variables, locals and outputs of the App. */
export class References {
  private readonly described = new Map<string, Expression>();

  /** By `var.name` or `local.name`. This stack's own win over those of others, which an unprepared token names. */
  private readonly named = once(() => {
    const named = new Map<string, Named>();
    for (const element of [...this.stack.node.root.node.findAll(), ...this.stack.node.findAll()] as Named[]) {
      const prefix = elementTypeOf(element);
      if (prefix === 'var' || prefix === 'local') named.set(`${prefix}.${element.friendlyUniqueId}`, element);
    }
    return named;
  });

  constructor(private readonly stack: TerraformStack) {}

  describe(hcl: string): Expression {
    const known = this.described.get(hcl);
    if (known) return known;
    // Holds the place, should a local refer to itself.
    this.described.set(hcl, { hcl, sensitive: false, knownAtPlan: true });
    const exposed = withoutDeclassified(hcl);
    const sources = this.sourcesOf(hcl);
    const exposedSources = exposed === hcl ? sources : this.sourcesOf(exposed);
    const sensitive =
      SECRET_SOURCE.test(exposed) ||
      exposedSources.some((source) => source.sensitive) ||
      this.readsSensitiveOutput(exposed);
    const knownAtPlan = !CHANGES_AT_APPLY.test(hcl) && sources.every((source) => source.knownAtPlan);
    const expression = { hcl, sensitive, knownAtPlan };
    this.described.set(hcl, expression);
    return expression;
  }

  /** The type of the variable, where the expression is just that and it declares one. */
  declaredType(hcl: string): UnknownType | undefined {
    const type = hcl.startsWith('var.') ? this.named().get(hcl)?.type : undefined;
    return type === undefined ? undefined : DECLARED_TYPES.find(([pattern]) => pattern.test(type))?.[1];
  }

  private sourcesOf(hcl: string): Omit<Expression, 'hcl'>[] {
    return [...hcl.matchAll(REFERENCE)].map(([, root = '', name = '']) => this.source(root, name));
  }

  private source(root: string, name: string): Omit<Expression, 'hcl'> {
    if (root === 'var') return { sensitive: this.named().get(`var.${name}`)?.sensitive === true, knownAtPlan: true };
    const local = root === 'local' ? this.named().get(`local.${name}`) : undefined;
    if (local)
      return this.describe(String(JSON.stringify(resolveIn(local.cdktfStack, localExpressionOf(local), false))));
    // Every resource type has its provider's name and an underscore in front.
    return { sensitive: false, knownAtPlan: root !== 'module' && !root.includes('_') };
  }

  private readsSensitiveOutput(hcl: string): boolean {
    return [...hcl.matchAll(CROSS_STACK_OUTPUT)].some(([, outputId]) =>
      this.stack.dependencies.filter(TerraformStack.isStack).some((origin) => {
        const exported = Object.entries(crossStackOutputsOf(origin)).find(
          ([, output]) => output.friendlyUniqueId === outputId,
        );
        return exported !== undefined && new References(origin).describe(exported[0]).sensitive;
      }),
    );
  }
}
