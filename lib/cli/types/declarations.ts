/** The parts of a TypeScript declaration file. Text from a CRD or a chart only ever lands in a string or a comment. */

export interface Member {
  readonly key: string;
  readonly type: string;
  readonly description?: unknown;
}

export const literal = (text: string): string =>
  JSON.stringify(text).replace(/[\u2028\u2029]/g, (separator) => `\\u${separator.charCodeAt(0).toString(16)}`);

export const union = (types: readonly string[]): string => [...new Set(types)].join(' | ');

/** `cert-manager.io` is `CertManagerIo`. */
export function pascalCase(text: string): string {
  const words = text.split(/[^A-Za-z\d]+/).map((word) => word.charAt(0).toUpperCase() + word.slice(1));
  return words.join('').replace(/^(?![A-Z])/, '_');
}

function docComment(description: unknown): string[] {
  if (typeof description !== 'string' || description.trim() === '') return [];
  const lines = description
    .trim()
    .replaceAll('*/', '*\\/')
    .split(/\r\n|[\n\r\u2028\u2029]/);
  if (lines.length === 1) return [`/** ${lines[0]} */`];
  return ['/**', ...lines.map((line) => ` * ${line}`.trimEnd()), ' */'];
}

export function memberLines({ key, type, description }: Member): string[] {
  return [...docComment(description), `${/^[A-Za-z_$][\w$]*$/.test(key) ? key : literal(key)}?: ${type};`];
}

export const block = (head: string, lines: readonly string[]): string[] => [
  `${head} {`,
  ...lines.map((line) => `  ${line}`),
  '}',
];

/** The interfaces of one namespace. */
export class Interfaces {
  private readonly names = new Set<string>();
  private readonly byBody = new Map<string, string>();
  private readonly declared: string[][] = [];

  constructor(private readonly heritage = '') {}

  /** A name that no other interface here has. */
  reserve(wanted: string): string {
    let name = wanted;
    for (let count = 2; this.names.has(name); count++) name = `${wanted}_${count}`;
    this.names.add(name);
    return name;
  }

  declare(name: string, body: readonly string[], description?: unknown): string {
    this.declared.push([...docComment(description), ...block(`interface ${name}${this.heritage}`, body)]);
    return name;
  }

  /** CRDs spell out a probe or a selector wherever it occurs. Declaring each once keeps the compiler quick. */
  share(wanted: string, body: readonly string[]): string {
    const text = body.join('\n');
    const name = this.byBody.get(text) ?? this.declare(this.reserve(wanted), body);
    this.byBody.set(text, name);
    return name;
  }

  get lines(): string[] {
    return this.declared.flat();
  }
}
