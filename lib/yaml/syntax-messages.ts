import type { ErrorCode } from 'yaml';
import { YamlError } from './problems';
import { invalidYaml, unrenderedTemplate } from './rules';

type Wording = readonly [message: string, fix: string];

// The package's own messages quote the file, which may hold a secret, so none of them is passed on.
const TABS: Wording = ['This line is indented with a tab, which YAML does not allow.', 'indent with spaces.'];
const NO_BREAK_SPACE: Wording = [
  'This line holds a no-break space, as text copied from a web page may. To YAML that is no space.',
  'type the spaces of this line again.',
];
const FENCE: Wording = ['This line is the fence of a Markdown code block.', 'remove it.'];
const MISALIGNED: Wording = [
  'This line does not fit the lines around it: it is indented wrongly, or lacks its colon or dash.',
  'line it up with its siblings, and write `key: value` or `- item`, with the space.',
];
const NESTED_KEY: Wording = [
  'A key or list item starts inside a value: the value holds `: `, or the next line is indented too far.',
  'put the value in quotes, or line up the next line with its siblings.',
];
const UNCLOSED: Wording = ['A quote or bracket that opens here is never closed.', 'close it, or quote the value.'];
const BRACKETS: Wording = [
  'Between these brackets a comma, a colon or the closing bracket is missing or out of place.',
  'put one comma between items and close each bracket, or quote the value if it is text.',
];
const BAD_PROPERTY: Wording = [
  'An anchor (&), alias (*) or tag (!) is malformed or out of place.',
  'if the value is text, put it in quotes.',
];
const UNEXPECTED: Wording = [
  'YAML does not expect this text here.',
  'check the indentation, and put the whole value in quotes if it is text.',
];

const BY_CODE: Partial<Record<ErrorCode, Wording>> = {
  ALIAS_PROPS: BAD_PROPERTY,
  BAD_ALIAS: BAD_PROPERTY,
  BAD_DIRECTIVE: ['A line that starts with % is a directive, and this one is not valid.', 'remove the line.'],
  BAD_DQ_ESCAPE: [
    'Between double quotes a backslash starts an escape, and this one is not valid.',
    'double the backslash, or use single quotes.',
  ],
  BAD_INDENT: MISALIGNED,
  BAD_PROP_ORDER: BAD_PROPERTY,
  BAD_SCALAR_START: ['A value with no quotes cannot start with this character.', 'put the value in quotes.'],
  BLOCK_AS_IMPLICIT_KEY: NESTED_KEY,
  BLOCK_IN_FLOW: BRACKETS,
  MISSING_CHAR: MISALIGNED,
  MULTILINE_IMPLICIT_KEY: MISALIGNED,
  MULTIPLE_ANCHORS: BAD_PROPERTY,
  MULTIPLE_TAGS: BAD_PROPERTY,
  TAB_AS_INDENT: TABS,
  TAG_RESOLVE_FAILED: BAD_PROPERTY,
};

export function templateFault(offset: number): YamlError {
  return new YamlError(
    unrenderedTemplate,
    offset,
    'This line holds {{ … }}, so the file looks like a template that has not been rendered.',
    'install a chart with SafeHelmRelease, or render the file first. If the braces are text, put the value in quotes.',
  );
}

export const unclosedFault = (offset: number): YamlError => new YamlError(invalidYaml, offset, ...UNCLOSED);

function wordingOf(code: ErrorCode, message: string, line: string): Wording {
  if (/^ *\t/.test(line) && !/flow/i.test(message)) return TABS;
  if (/(^ *|[:-])\u00a0/.test(line)) return NO_BREAK_SPACE;
  if (line.startsWith('```')) return FENCE;
  if (message.startsWith('Missing closing')) return UNCLOSED;
  if (/^[^:]*\bflow (map|seq)/i.test(message)) return BRACKETS;
  return BY_CODE[code] ?? UNEXPECTED;
}

/** Our wording for an error of the yaml package on this line. */
export function syntaxFault(code: ErrorCode, message: string, offset: number, line: string): YamlError {
  if (line.includes('{{') && code !== 'BAD_DQ_ESCAPE') return templateFault(offset);
  return new YamlError(invalidYaml, offset, ...wordingOf(code, message, line));
}
