/** The text of a file in an object, and what in it something else fills in later. */
import { isUtf8 } from 'node:buffer';
import { Unknown, withStandIn } from '../../core/unknown';
import { type Value, valueAt, type ValueMap } from '../../core/value';
import { EncodedText } from '../../helm/render/placeholders';

/** Stands for a token. As digits it parses both as a value and within a string, in each format. */
export const STAND_IN = '739182645081726';

function decoded(base64: Value | undefined): Value | undefined {
  if (base64 instanceof EncodedText) return base64.decoded;
  const bytes = typeof base64 === 'string' ? Buffer.from(base64, 'base64') : undefined;
  return bytes && isUtf8(bytes) ? bytes.toString() : undefined;
}

/** The file under a key of a ConfigMap or Secret. Undefined for bytes that are no text, and where a token hides it. */
export function textAt(object: ValueMap, field: string, key: string): string | undefined {
  const entry = valueAt(object, field, key);
  const content = field === 'binaryData' || (field === 'data' && object.kind === 'Secret') ? decoded(entry) : entry;
  if (typeof content !== 'string' && (!(content instanceof Unknown) || content.whole)) return undefined;
  return withStandIn(content, STAND_IN).replace(/^\ufeff/, '');
}

/** `${NAME}`, `$(NAME)`, `%{NAME}`, `$NAME`, `__NAME__`, `@NAME@` and `%NAME%`, as envsubst, sed and their kin replace. */
export const VARIABLE = /[$%]\{[A-Za-z_]|\$\([A-Za-z_]|\$_*[A-Z][A-Z\d_]+|(__|[@%])[A-Z][A-Z\d_]+\1/;

/** The actions of Go templates, Jinja and ERB. */
export const ACTION = /\{\{|\{%|<%|\[\[-? *[.$]/;

/** A whole value such as `<webhook-url>` or `SLACK_URL`, which a script may replace before the program starts. */
export const PLACEHOLDER = /[:-] +["']?(<[^<>]+>|[A-Z]+(_[A-Z\d]+)+)["']?\s*$/;

const QUOTED = /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'/g;

const isMarked = (text: string): boolean => ACTION.test(text) || VARIABLE.test(text);

/**
 * Whether text that fails to parse at this line is a template for another program.
 * `ownActions` matches the actions that the file's own program takes, in a file that may be full of them.
 */
export function isTemplate(text: string, line: number, ownActions?: RegExp): boolean {
  const lines = text.split('\n');
  const failing = lines[line - 1] ?? '';
  if (ownActions) return isMarked(failing) && !ownActions.test(failing);
  // Quotes within an action end the string around it early.
  if (/\{\{[^}\n]*["']/.test(failing)) return true;
  // An action may open a block anywhere. A variable breaks only its own line, or the one beside it.
  const unquoted = lines.map((each) => each.replace(QUOTED, ''));
  return unquoted.some((each, index) => ACTION.test(each) || (Math.abs(index + 1 - line) <= 1 && VARIABLE.test(each)));
}
