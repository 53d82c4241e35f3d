/** Reads Terraform's template syntax: what cdktf resolves a token to, and what raw resources hold. */

export type TemplatePart = string | { readonly hcl: string; readonly directive: boolean };

/** Follows quotes and braces through an expression. */
export class Nesting {
  private readonly open: string[] = [];

  get inString(): boolean {
    return this.open.at(-1) === '"';
  }

  /** Reads on from `start`. Returns the position of the first `}` that closes nothing, or -1. */
  scan(text: string, start = 0): number {
    for (let index = start; index < text.length; index++) {
      const character = text[index];
      if (!this.inString) {
        if (character === '"' || character === '{') this.open.push(character);
        else if (character === '}' && this.open.pop() === undefined) return index;
      } else if (character === '\\') {
        index++;
      } else if (character === '"') {
        this.open.pop();
      } else if (character === '{' && opensSequence(text, index)) {
        this.open.push(character);
      }
    }
    return -1;
  }
}

function opensSequence(text: string, brace: number): boolean {
  const sigil = text[brace - 1];
  return (sigil === '$' || sigil === '%') && text[brace - 2] !== sigil;
}

/** Literal text, unescaped, and what stands in `${…}` or `%{…}`. Undefined where one of those is never closed. */
export function parseTemplate(text: string): TemplatePart[] | undefined {
  const parts: TemplatePart[] = [];
  const opener = /\$\$\{|%%\{|\$\{|%\{/g;
  let end = 0;
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    parts.push(text.slice(end, match.index));
    if (match[0].length === 3) {
      parts.push(match[0].slice(1));
    } else {
      const close = new Nesting().scan(text, opener.lastIndex);
      if (close < 0) return undefined;
      parts.push({ hcl: text.slice(opener.lastIndex, close).trim(), directive: match[0] === '%{' });
      opener.lastIndex = close + 1;
    }
    end = opener.lastIndex;
  }
  return [...parts, text.slice(end)].filter((part) => part !== '');
}
