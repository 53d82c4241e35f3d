import { unicodeEscape } from '../core/hcl';

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Control characters, and those that reorder a line. */
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Users' text as one line that neither a terminal nor a GitHub runner takes for a command. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, unicodeEscape).replace(/(?<=^\s*):(?=:)|#(?=#\[)/g, unicodeEscape);
}
