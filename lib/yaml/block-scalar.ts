const HEADER = /([|>])([-+1-9]*)[^\n]*\n?/y;
const LINE = /( *)([^\n]*)(\n?)/y;

function* linesFrom(text: string, start: number): Generator<[indent: number, rest: string, lineBreak: string]> {
  for (let at = start; at < text.length;) {
    LINE.lastIndex = at;
    const [line = '', spaces = '', rest = '', lineBreak = ''] = LINE.exec(text) ?? [];
    at += line.length;
    yield [spaces.length, rest, lineBreak];
  }
}

function detectIndent(text: string, start: number, least: number): number {
  let indent = least;
  for (const [spaces, rest] of linesFrom(text, start)) {
    indent = Math.max(indent, spaces);
    if (rest !== '') break;
  }
  return indent;
}

/**
 * The `|` or `>` scalar at an offset. The yaml package differs from go-yaml at its end: it drops lines of spaces
 * that are content, and adds a line break where the file has none.
 */
export function readBlockScalar(text: string, offset: number, parentIndent: number): string {
  HEADER.lastIndex = offset;
  const [header = '', style, indicators = ''] = HEADER.exec(text) ?? [];
  const start = offset + header.length;
  const stated = Number(indicators.replace(/\D/g, ''));
  const indent = stated > 0 ? parentIndent + stated : detectIndent(text, start, parentIndent + 1);

  const parts: string[] = [];
  let [lastBreak, emptyLines, lastFolds] = ['', '', false];
  for (const [spaces, rest, lineBreak] of linesFrom(text, start)) {
    if (rest === '' && spaces <= indent) {
      emptyLines += lineBreak;
      continue;
    }
    if (spaces < indent) break;
    const folds = style === '>' && spaces === indent && !rest.startsWith('\t');
    parts.push(folds && lastFolds ? emptyLines || ' ' : lastBreak + emptyLines, ' '.repeat(spaces - indent), rest);
    [lastBreak, emptyLines, lastFolds] = [lineBreak, '', folds];
  }
  if (!indicators.includes('-')) parts.push(lastBreak, indicators.includes('+') ? emptyLines : '');
  return parts.join('');
}
