import { isJson } from '../core/value';
import { countBreaks } from './lines';

/** The text of one document. */
export interface Chunk {
  readonly text: string;
  readonly firstLine: number;
  readonly syntax: 'yaml' | 'json';
}

const JSON_START = /[ \t\r\n]*\{/y;
// A byte order mark stands there where files were joined.
const SEPARATOR = /(?<=^|\n)\ufeff?---(?=[ \t\n]|$|#)/g;
const CONTENT = /^[ \t]*[^\s#%]/m;

/** The offset after the bracket that closes the one at `start`, where the text is JSON. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  let quoted = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') quoted = !quoted;
    else if (character === '\\') at++;
    else if (!quoted && character === '{') depth++;
    else if (!quoted && character === '}' && --depth === 0) return at + 1;
  }
  return text.length;
}

function* splitYaml(source: string, line: number): Generator<Chunk> {
  // YAML 1.1 takes CR and U+0085 for line breaks too.
  const text = source.replace(/\r\n?|\u0085/g, '\n');
  let [start, searched, firstLine] = [0, 0, line];
  const chunk = (end?: number): Chunk => ({
    text: text.slice(start, end).replace(/^(\ufeff?---.*\n)?\ufeff|^---#.*/, withoutMarks),
    firstLine,
    syntax: 'yaml',
  });
  for (const { index } of text.matchAll(SEPARATOR)) {
    const before = text.slice(searched, index);
    // Directives belong to the document that follows them.
    const directives = searched === 0 && /^%/m.test(before) && !CONTENT.test(before);
    searched = index;
    if (directives) continue;
    yield chunk(index);
    firstLine += countBreaks(text.slice(start, index));
    start = index;
  }
  yield chunk();
}

const withoutMarks = (head: string): string => head.replaceAll('\ufeff', '').replace('---#', '--- #');

/** As kubectl does: JSON objects one after another for as long as that works, and YAML from there on. */
export function* splitDocuments(text: string, isSmallEnough: (text: string) => boolean): Generator<Chunk> {
  let [start, line] = [0, 1];
  for (JSON_START.lastIndex = 0; JSON_START.test(text); JSON_START.lastIndex = start) {
    const object = text.slice(start, endOfObject(text, JSON_START.lastIndex - 1));
    if (!isSmallEnough(object) || !isJson(object)) break;
    // In JSON a tab or a CR can only be white space.
    yield { text: object.replace(/[\t\r]/g, ' '), firstLine: line, syntax: 'json' };
    line += countBreaks(object);
    start += object.length;
  }
  yield* splitYaml(text.slice(start), line);
}
