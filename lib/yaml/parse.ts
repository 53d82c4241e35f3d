import type { Document } from 'yaml';
import type { Locator } from '../core/finding';
import { LIMITS } from '../core/limits';
import { once } from '../core/once';
import type { Value } from '../core/value';
import { Builder, type PositionNode } from './build';
import { decode } from './decode';
import { yaml } from './lexer';
import { AliasBudget, tooManyBytes } from './limits';
import { lineFinder } from './lines';
import { YamlError, type YamlProblem } from './problems';
import { repeatErrors } from './repeats';
import { invalidYaml, missingSeparator, sourceTooLarge } from './rules';
import { type Chunk, splitDocuments } from './split';
import { isWithinTokenLimit, parseChunk } from './syntax';

export interface YamlDocument {
  readonly value: Value;
  readonly locate: Locator;
}

/** Empty and comment-only documents are left out. */
export interface Parsed {
  readonly documents: readonly YamlDocument[];
  readonly problems: readonly YamlProblem[];
}

/** They differ in one thing: kubectl ends a file's last line, and so a `|` scalar there, with a line break. */
export type YamlDialect = 'kubectl' | 'helm';

export const failed = (problem: YamlProblem): Parsed => ({ documents: [], problems: [problem] });

export function problemOf({ rule, message, fix, cause }: YamlError, file: string, line = 1): YamlProblem {
  return { rule, message, fix, source: { file, line }, ...(cause && { cause }) };
}

function isEmpty({ contents }: Document.Parsed): boolean {
  return contents === null || (yaml().isScalar(contents) && contents.source === '');
}

/** Positions cost more memory than the values do, so the chunk is parsed again for the first finding in it. */
function locator(chunk: Chunk, file: string, start: number, lineAt: (offset: number) => number): Locator {
  const root = once(() => {
    const place: PositionNode = { offset: start };
    new Builder(chunk.text, new AliasBudget()).build(parseChunk(chunk)[0]?.contents ?? null, 0, place);
    return place;
  });
  return (path) => {
    let place: PositionNode = path.length === 0 ? { offset: start } : root();
    for (const step of path) {
      const child = place.children?.get(step);
      if (child === undefined) break;
      place = child;
    }
    return { file, line: lineAt(place.offset), ...(place.scalar && { scalar: place.scalar }) };
  };
}

function readChunk(chunk: Chunk, file: string, budget: AliasBudget): Parsed {
  const lineAt = lineFinder(chunk.text, chunk.firstLine);
  const located = (fault: YamlError): YamlProblem => problemOf(fault, file, lineAt(fault.offset));
  try {
    const [first, ...rest] = parseChunk(chunk);
    const contents = first?.contents ?? null;
    const builder = new Builder(chunk.text, budget);
    const value = builder.build(contents, 0);
    const faults = repeatErrors(builder.repeats, lineAt);
    const lost = rest.find((document) => !isEmpty(document));
    if (lost) {
      const message = 'This follows the end marker `...` with no `---`, so it would be lost, as it is with kubectl.';
      faults.push(new YamlError(missingSeparator, lost.range[0], message, 'put a line `---` above it.'));
    }
    const documents = value === null ? [] : [{ value, locate: locator(chunk, file, contents?.range[0] ?? 0, lineAt) }];
    return { documents, problems: faults.map(located) };
  } catch (error) {
    if (error instanceof YamlError) return failed(located(error));
    return failed(located(new YamlError(invalidYaml, 0, 'The YAML parser gave up on this document.', 'simplify it.')));
  }
}

/** Reads YAML or JSON as kubectl and Helm do. `file` names it in findings. Never throws. */
export function parseYaml(content: string | Uint8Array, file: string, dialect: YamlDialect = 'kubectl'): Parsed {
  if (Buffer.byteLength(content) > LIMITS.sourceBytes) return failed(problemOf(tooManyBytes(), file));
  const decoded = typeof content === 'string' ? content.replace(/^\ufeff/, '') : decode(content, file);
  if (typeof decoded !== 'string') return failed(decoded);
  const text = dialect === 'kubectl' && !/[\r\n]/.test(decoded.slice(-1)) ? `${decoded}\n` : decoded;

  const budget = new AliasBudget();
  const parts: Parsed[] = [];
  for (const chunk of splitDocuments(text, isWithinTokenLimit)) {
    if (/^(---)?\s*$/.test(chunk.text)) continue;
    const part = readChunk(chunk, file, budget);
    parts.push(part);
    if (part.problems[0]?.rule === sourceTooLarge) break;
  }
  return joined(parts);
}

export function joined(parts: readonly Parsed[]): Parsed {
  return { documents: parts.flatMap((part) => part.documents), problems: parts.flatMap((part) => part.problems) };
}
