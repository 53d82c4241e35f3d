/** The text of a file in an object, and what in it something else fills in later. */
import { isUtf8 } from 'node:buffer';
import { partsOf, Unknown } from '../../core/unknown';
import type { Value } from '../../core/value';

/** Stands for a token. As digits it parses both as a value and within a string, in each format. */
export const STAND_IN = '739182645081726';

/** Undefined for bytes that are no text, and for a token that hides the whole file. */
export function textOf(content: Value | undefined, isBase64: boolean): string | undefined {
  if (typeof content === 'string' && isBase64) {
    const bytes = Buffer.from(content, 'base64');
    return isUtf8(bytes) ? textOf(bytes.toString(), false) : undefined;
  }
  const hasText = typeof content === 'string' || (content instanceof Unknown && !isBase64 && !content.whole);
  if (!hasText) return undefined;
  const parts = partsOf(content).map((part) => (typeof part === 'string' ? part : STAND_IN));
  return parts.join('').replace(/^\ufeff/, '');
}

/** `${NAME}`, `$(NAME)`, `%{NAME}`, `$NAME`, `__NAME__`, `@NAME@` and `%NAME%`, as envsubst, sed and their kin replace. */
export const VARIABLE = /[$%]\{[A-Za-z_]|\$\([A-Za-z_]|\$_*[A-Z][A-Z\d_]+|(__|[@%])[A-Z][A-Z\d_]+\1/;

/** The actions of Go templates, Jinja and ERB. */
const ACTION = /\{\{|\{%|<%|\[\[-? *[.$]/;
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
  return /\{\{[^}\n]*["']/.test(failing) || lines.some((each) => isMarked(each.replace(QUOTED, '')));
}
