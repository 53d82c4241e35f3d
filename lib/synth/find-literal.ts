/** Follows a finding's path through the literals of a constructor call, with the user's own TypeScript. */
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import type * as TypeScript from 'typescript';
import { once, oncePer } from '../core/once';
import type { Path } from '../core/path';

type Compiler = typeof TypeScript;
type Expression = TypeScript.Expression;

/** A place in a file, counted from 1. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** Where a finding may be written: at `path` below the prop `root`. */
export interface Candidate {
  readonly root: Path;
  readonly path: Path;
}

/** A key or an item as it is written. */
interface Entry {
  readonly place: TypeScript.Node;
  readonly value: Expression;
}

/** Something that only running the program would tell, such as what a function's result spreads. */
const UNSURE = 'unsure';
const MOST_REFERENCES = 20;

class ParsedFile {
  private readonly source: TypeScript.SourceFile;
  private readonly checker: TypeScript.TypeChecker;

  constructor(
    private readonly ts: Compiler,
    file: string,
    text: string,
  ) {
    this.source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
    // With this file alone, the checker only has to tell which declaration a name refers to.
    const options = { noLib: true, noResolve: true, types: [], allowJs: true };
    const host = { ...ts.createCompilerHost(options), getSourceFile: () => this.source };
    this.checker = ts.createProgram([file], options, host).getTypeChecker();
  }

  lineOf(node: TypeScript.Node): number {
    return this.source.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  }

  /** The props of the `new` or `super` call at a position, or the last argument of a method. */
  propsAt({ line, column }: Position): Expression | undefined {
    const offset = (this.source.getLineStarts()[line - 1] ?? Infinity) + column - 1;
    let props: Expression | undefined;
    const visit = (node: TypeScript.Node): void => {
      if (offset < node.pos || offset >= node.end) return;
      const isSuper = this.ts.isCallExpression(node) && node.expression.kind === this.ts.SyntaxKind.SuperKeyword;
      if ((this.ts.isCallExpression(node) || this.ts.isNewExpression(node)) && offset < (node.arguments?.pos ?? 0))
        props = node.arguments?.at(isSuper || this.ts.isNewExpression(node) ? 2 : -1);
      node.forEachChild(visit);
    };
    visit(this.source);
    return props;
  }

  /** The entries along a path, as far as they are written out. */
  follow(start: Expression, path: Path, budget = MOST_REFERENCES): Entry[] {
    const entries: Entry[] = [];
    for (const step of path) {
      const entry = this.child(entries.at(-1)?.value ?? start, step, budget);
      if (typeof entry !== 'object') break;
      entries.push(entry);
    }
    return entries;
  }

  /** What an expression stands for, through brackets, casts and the constants of this file. */
  resolve(node: Expression, budget = MOST_REFERENCES): Expression {
    const { ts } = this;
    if (ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node) || ts.isSatisfiesExpression(node)) {
      return this.resolve(node.expression, budget);
    }
    if (budget === 0) return node;
    let next: Expression | undefined;
    if (ts.isPropertyAccessExpression(node))
      next = this.follow(node.expression, [node.name.text], budget - 1)[0]?.value;
    if (ts.isIdentifier(node)) {
      const symbol =
        this.checker.getShorthandAssignmentValueSymbol(node.parent) ?? this.checker.getSymbolAtLocation(node);
      const declaration = symbol?.valueDeclaration;
      const isConstant = declaration && ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const;
      if (isConstant && ts.isVariableDeclaration(declaration)) next = declaration.initializer;
    }
    return next ? this.resolve(next, budget - 1) : node;
  }

  isScalar(node: Expression): boolean {
    return this.ts.isLiteralExpression(node) || /^(true|false|-[\d.]+)$/.test(node.getText());
  }

  private child(parent: Expression, step: string | number, budget: number): Entry | typeof UNSURE | undefined {
    const { ts } = this;
    const node = this.resolve(parent, budget);
    if (typeof step === 'number' && ts.isArrayLiteralExpression(node)) {
      const item = this.itemsOf(node, budget)[step];
      return item && { place: item, value: item };
    }
    if (!ts.isObjectLiteralExpression(node) || budget === 0) return UNSURE;
    // The last one wins.
    for (const property of node.properties.toReversed()) {
      if (ts.isSpreadAssignment(property)) {
        const spread = this.child(property.expression, step, budget - 1);
        if (spread !== undefined) return spread;
      } else if ('text' in property.name && property.name.text === String(step)) {
        if (ts.isPropertyAssignment(property)) return { place: property, value: property.initializer };
        return ts.isShorthandPropertyAssignment(property) ? { place: property, value: property.name } : UNSURE;
      }
    }
    return undefined;
  }

  /** The items up to the first spread whose length is not known. */
  private itemsOf(list: TypeScript.ArrayLiteralExpression, budget: number): Expression[] {
    const items: Expression[] = [];
    for (const element of list.elements) {
      const spread = this.ts.isSpreadElement(element) ? this.resolve(element.expression, budget) : undefined;
      if (spread === undefined) items.push(element);
      else if (!this.ts.isArrayLiteralExpression(spread) || spread.elements.some(this.ts.isSpreadElement)) break;
      else items.push(...spread.elements);
    }
    return items;
  }
}

/** Undefined where the project has no TypeScript, or one without the compiler's API. */
function parse(file: string, text: string): ParsedFile | undefined {
  try {
    return new ParsedFile(createRequire(file)('typescript') as Compiler, file, text);
  } catch {
    return undefined;
  }
}

const readSource = oncePer((file: string) => {
  const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  return { text, parsed: once(() => parse(file, text)) };
});

/** The compiler takes a while to load, so a file is not parsed unless it holds the first key of some path. */
function parsedIfHolding(file: string, candidates: readonly Candidate[]): ParsedFile | undefined {
  const { text, parsed } = readSource(file);
  return candidates.some(({ path: [key = ''] }) => text.includes(String(key))) ? parsed() : undefined;
}

/**
 * The line of the candidate that is written out the furthest in the call's props.
 * With `inValue`, a constant that holds the faulty text or number counts before the key that refers to it.
 */
export function findLiteral(call: Position, candidates: readonly Candidate[], inValue: boolean): number | undefined {
  const parsed = parsedIfHolding(call.file, candidates);
  const props = parsed?.propsAt(call);
  if (parsed === undefined || props === undefined) return undefined;
  const [found] = candidates
    .map(({ root, path }) => {
      const entries = parsed.follow(props, [...root, ...path]);
      const depth = entries.length - root.length;
      return { last: entries.at(-1), depth, stepsLeft: path.length - depth };
    })
    // One of several is only a guess until a step of its path is found.
    .filter(({ depth }) => depth >= (candidates.length > 1 ? 1 : 0))
    .sort((a, b) => a.stepsLeft - b.stepsLeft);
  if (found?.last === undefined) return undefined;
  const value = parsed.resolve(found.last.value);
  return parsed.lineOf(inValue && found.stepsLeft === 0 && parsed.isScalar(value) ? value : found.last.place);
}
