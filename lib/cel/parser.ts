import { type Token, tokenize } from './lexer';
import { type Entry, type Expr, MACROS } from './syntax';
import { CelError } from './values';

/** From the loosest to the tightest. */
const OPERATORS = [['||'], ['&&'], ['==', '!=', '<', '<=', '>', '>=', 'in'], ['+', '-'], ['*', '/', '%']];
const RESERVED =
  /^(as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;
// Beyond what the server takes, and within what the stack holds.
const DEEPEST = 260;
const END: Token = { kind: 'end', text: '' };

const call = (name: string, ...args: Expr[]): Expr => ({ kind: 'call', name, method: false, args });

function presenceTest(tested: Expr | undefined): Expr {
  if (tested?.kind !== 'select' || tested.mode === 'optional') {
    throw new CelError('has() takes a field, as in has(self.name)');
  }
  return { ...tested, mode: 'test' };
}

function loop(macro: string, range: Expr, args: readonly Expr[], roles: string): Expr {
  const variables = args.slice(0, roles.lastIndexOf('v') + 1).map((variable) => {
    if (variable.kind !== 'name') throw new CelError(`${macro}() must start with the name of a variable`);
    return variable.name;
  });
  return {
    kind: 'loop',
    macro,
    range,
    variables,
    condition: args[roles.indexOf('c')],
    result: args[roles.indexOf('r')],
  };
}

class Parser {
  private at = 0;
  private depth = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly isFunction: (name: string) => boolean,
  ) {}

  whole(): Expr {
    const expression = this.expression();
    return this.peek().kind === 'end' ? expression : this.unexpected();
  }

  private peek(): Token {
    return this.tokens[this.at] ?? END;
  }

  private unexpected(): never {
    const { kind, text } = this.peek();
    throw new CelError(kind === 'end' ? 'it ends too early' : `${text.slice(0, 40)} is out of place`);
  }

  private accept(...signs: string[]): string | undefined {
    const { kind, text } = this.peek();
    if (kind !== 'sign' || !signs.includes(text)) return undefined;
    this.at++;
    return text;
  }

  private expect(sign: string): void {
    if (this.accept(sign) === undefined) this.unexpected();
  }

  private word(): string {
    const { kind, text } = this.peek();
    if (kind !== 'word') this.unexpected();
    this.at++;
    return text;
  }

  private deeper(): void {
    if (++this.depth > DEEPEST) throw new CelError('it is nested too deeply', true);
  }

  private expression(): Expr {
    const { depth } = this;
    this.deeper();
    let expression = this.binary(0);
    if (this.accept('?')) {
      const chosen = this.binary(0);
      this.expect(':');
      expression = call('?:', expression, chosen, this.expression());
    }
    this.depth = depth;
    return expression;
  }

  private binary(level: number): Expr {
    const signs = OPERATORS[level];
    if (signs === undefined) return this.unary();
    const { depth } = this;
    let operands = [this.binary(level + 1)];
    const [logical = ''] = level < 2 ? signs : [];
    for (let sign = this.accept(...signs); sign !== undefined; sign = this.accept(...signs)) {
      operands.push(this.binary(level + 1));
      // A chain of && or || stays one call, however long it is.
      if (sign === logical) continue;
      this.deeper();
      operands = [call(sign, ...operands)];
    }
    this.depth = depth;
    const [first] = operands;
    return first !== undefined && operands.length === 1
      ? first
      : { kind: 'call', name: logical, method: false, args: operands };
  }

  private unary(): Expr {
    const sign = this.accept('!', '-');
    if (sign === undefined) return this.member(this.primary());
    let count = 1;
    while (this.accept(sign)) count++;
    const { value } = this.peek();
    if (sign === '-' && count === 1 && (typeof value === 'bigint' || typeof value === 'number')) {
      this.at++;
      return this.member({ kind: 'literal', value: -value });
    }
    const operand = this.member(this.primary());
    return count % 2 === 0 ? operand : call(sign, operand);
  }

  private member(first: Expr): Expr {
    const { depth } = this;
    let operand = first;
    for (let sign = this.accept('.', '['); sign !== undefined; sign = this.accept('.', '[')) {
      this.deeper();
      const optional = this.accept('?') !== undefined;
      if (sign === '[') {
        operand = call(optional ? '[?]' : '[]', operand, this.expression());
        this.expect(']');
      } else {
        const field = this.word();
        if (!optional && this.accept('(')) operand = this.method(operand, field, this.arguments());
        else operand = { kind: 'select', operand, field, mode: optional ? 'optional' : 'plain' };
      }
    }
    this.depth = depth;
    return operand;
  }

  private method(target: Expr, name: string, args: Expr[]): Expr {
    const roles = MACROS[`${name}/${args.length}`];
    if (roles !== undefined) return loop(name, target, args, roles);
    const qualified = target.kind === 'name' ? `${target.name}.${name}` : undefined;
    if (qualified !== undefined && this.isFunction(qualified)) return call(qualified, ...args);
    return { kind: 'call', name, method: true, args: [target, ...args] };
  }

  private arguments(): Expr[] {
    if (this.accept(')')) return [];
    const args = [this.expression()];
    while (this.accept(',')) args.push(this.expression());
    this.expect(')');
    return args;
  }

  private entries(close: ']' | '}'): Entry[] {
    const entries: Entry[] = [];
    while (!this.accept(close)) {
      if (entries.length > 0) this.expect(',');
      if (entries.length > 0 && this.accept(close)) break;
      const optional = this.accept('?') !== undefined;
      const key = close === '}' ? this.expression() : undefined;
      if (key !== undefined) this.expect(':');
      entries.push({ key, value: this.expression(), optional });
    }
    return entries;
  }

  private primary(): Expr {
    const { kind, value = null } = this.peek();
    if (kind === 'literal') {
      this.at++;
      return { kind, value };
    }
    if (this.accept('[')) return { kind: 'list', entries: this.entries(']') };
    if (this.accept('{')) return { kind: 'map', entries: this.entries('}') };
    if (this.accept('(')) {
      const inner = this.expression();
      this.expect(')');
      return inner;
    }
    if (this.peek().text === '-') return this.unary();
    this.accept('.');
    const name = this.word();
    if (RESERVED.test(name)) throw new CelError(`${name} is a reserved word`);
    if (!this.accept('(')) return { kind: 'name', name };
    const args = this.arguments();
    return name === 'has' && args.length === 1 ? presenceTest(args[0]) : call(name, ...args);
  }
}

/** Kubernetes' CEL, with the optional syntax and two-variable macros that @bufbuild/cel does not parse. */
export function parse(source: string, isFunction: (name: string) => boolean): Expr {
  return new Parser(tokenize(source), isFunction).whole();
}
