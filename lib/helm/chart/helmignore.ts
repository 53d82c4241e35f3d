import { compilePattern } from '../../schema/formats/pattern';
import { ChartError } from './chart-error';

/** Takes a path from the top of the chart, with `/` between its parts. */
export type Ignore = (name: string, isFolder: boolean) => boolean;

/** Go's `filepath.Match`. */
function globMatcher(glob: string): ((name: string) => boolean) | undefined {
  if (glob.includes('**')) return undefined;
  // Nearly every line is a name with at most one `*`, which needs no regex engine.
  const [head = '', tail, ...more] = glob.split('*');
  if (!/[?[\\]/.test(glob) && more.length === 0) {
    if (tail === undefined) return (name) => name === head;
    return (name) =>
      name.startsWith(head) &&
      name.slice(head.length).endsWith(tail) &&
      !name.slice(head.length, name.length - tail.length).includes('/');
  }
  const source = glob.replace(/\[(?:\\.|[^\]\\[])+\]|\\?[^[]/gu, (part) => {
    if (part.startsWith('[')) return part;
    if (part === '*' || part === '?') return part === '*' ? '[^/]*' : '[^/]';
    return `\\x{${part.codePointAt(part.startsWith('\\') && part.length > 1 ? 1 : 0)?.toString(16)}}`;
  });
  return compilePattern(`^${source}$`);
}

function parseLine(line: string): Ignore {
  const negated = line.startsWith('!');
  const foldersOnly = line.endsWith('/');
  const glob = line.slice(negated ? 1 : 0, foldersOnly ? -1 : undefined);
  const matches = globMatcher(glob.replace(/^\//, ''));
  if (matches === undefined) {
    throw new ChartError(`Helm can't read the line ${line} of .helmignore.`, 'use only *, ? and […] there, and no **.');
  }
  // Unlike git, Helm reads `!x` as "ignore all but x".
  return (name, isFolder) =>
    negated !== ((isFolder || !foldersOnly) && matches(glob.includes('/') ? name : name.replace(/^.*\//, '')));
}

/** What Helm leaves out of a chart's folder, given the text of its .helmignore. */
export function parseHelmignore(text: string): Ignore {
  const lines = [...text.split('\n').map((line) => line.trim()), 'templates/.*'];
  const rules = lines.filter((line) => line !== '' && !line.startsWith('#')).map(parseLine);
  return (name, isFolder) => rules.some((ignores) => ignores(name, isFolder));
}
