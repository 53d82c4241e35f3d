/** Lists what a Terraform expression reads and calls. Text in strings, heredocs and comments is never taken for code. */

interface Nested {
  /** The functions among whose arguments it stands. */
  readonly inside: readonly string[];
}

export interface Traversal extends Nested {
  /** `a.b["c"][0]` is `['a', 'b', 'c', '0']`. A splat, and an index that is computed, are `*`. */
  readonly steps: string[];
}

export interface Call extends Nested {
  readonly name: string;
}

export interface Scan {
  /** Without the variables that its own `for` declares. */
  readonly traversals: readonly Traversal[];
  readonly calls: readonly Call[];
  /** The first word of each `%{…}`. */
  readonly directives: readonly string[];
}

/** A bracket or a text that is open. */
interface Frame extends Nested {
  /** For text: finds its next escape, interpolation or end. */
  readonly text?: RegExp;
  /** For an index: what goes on after it. */
  readonly indexed?: Traversal;
}

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_-]*`;
const CODE = new RegExp(
  String.raw`(?<blank>\s+|(?:#|//).*|/\*[^]*?(?:\*/|$))|<<-?(?<heredoc>${NAME})\r?\n` +
    String.raw`|for\s+(?<first>${NAME})(?:\s*,\s*(?<second>${NAME}))?\s+in\b` +
    String.raw`|(?<name>${NAME}(?:::${NAME})*)(?<call>\s*\()?` +
    String.raw`|\.(?<attribute>${NAME}|\d+|\*)|\[(?:"(?<key>[^"\\{]*)"|(?<index>\d+|\*))\]|\d[\w.]*|[^]`,
  'uy',
);
const SEQUENCE = String.raw`\$\$\{|%%\{|(?<opener>\$\{|%\{[~\s]*(?=(?<directive>\w*)))`;
const QUOTED = new RegExp(String.raw`\\.|${SEQUENCE}|(?<end>")`, 'g');
const BARE = new RegExp(SEQUENCE, 'g');
const heredocText = (marker: string): RegExp => new RegExp(String.raw`${SEQUENCE}|(?<end>^[ \t]*${marker}\r?$)`, 'gm');

class Scanner {
  private readonly traversals: Traversal[] = [];
  private readonly calls: Call[] = [];
  private readonly directives: string[] = [];
  private readonly declared = new Set<string | undefined>();
  private open: Frame[] = [];
  /** What an attribute or an index would go on from. */
  private current?: Traversal;

  get result(): Scan {
    const { calls, directives } = this;
    return { traversals: this.traversals.filter(({ steps }) => !this.declared.has(steps[0])), calls, directives };
  }

  read(source: string, text?: RegExp): this {
    const outermost = { inside: [], text };
    [this.open, this.current] = [[], undefined];
    for (let at = 0; at < source.length;) {
      const frame = this.open.at(-1) ?? outermost;
      const pattern = frame.text ?? CODE;
      pattern.lastIndex = at;
      const match = pattern.exec(source);
      if (match === null) break;
      at = pattern.lastIndex;
      if (frame.text) this.inText(match.groups ?? {}, frame);
      else this.inCode(match[0], match.groups ?? {}, frame);
    }
    return this;
  }

  private inText({ opener, directive, end }: Partial<Record<string, string>>, { inside }: Frame): void {
    if (directive !== undefined) this.directives.push(directive);
    if (opener !== undefined) this.open.push({ inside });
    else if (end !== undefined) this.open.pop();
  }

  private inCode(piece: string, groups: Partial<Record<string, string>>, { inside }: Frame): void {
    const { blank, heredoc, first, second, name, call, attribute, key, index } = groups;
    const step = attribute ?? key ?? index;
    if (step !== undefined) this.current?.steps.push(step);
    if (step !== undefined || blank !== undefined) return;
    const before = this.current;
    this.current = undefined;
    if (first !== undefined) {
      this.declared.add(first).add(second);
    } else if (name !== undefined && call !== undefined) {
      this.calls.push({ name, inside });
      this.open.push({ inside: inside.includes(name) ? inside : [...inside, name] });
    } else if (name !== undefined) {
      this.traversals.push((this.current = { steps: [name], inside }));
    } else if (heredoc !== undefined || piece === '"') {
      this.open.push({ inside, text: heredoc === undefined ? QUOTED : heredocText(heredoc) });
    } else if (piece === '(' || piece === '{' || piece === '[') {
      this.open.push({ inside, indexed: piece === '[' ? before : undefined });
    } else if (piece === ')' || piece === '}' || piece === ']') {
      this.current = this.open.pop()?.indexed;
      this.current?.steps.push('*');
    }
  }
}

export function scanExpression(hcl: string): Scan {
  return new Scanner().read(hcl).result;
}

/** Scans data in Terraform's JSON syntax, where every string and key is a template. */
export function scanTemplates(data: unknown): Scan {
  const scanner = new Scanner();
  const visit = (value: unknown): void => {
    if (typeof value === 'string') scanner.read(value, BARE);
    else if (typeof value === 'object' && value !== null) Object.entries(value).flat().forEach(visit);
  };
  visit(data);
  return scanner.result;
}

/** Every resource type has its provider's name and an underscore in front. */
export function isResource({ steps: [root = '', name] }: Traversal): boolean {
  return name !== undefined && root.includes('_');
}
