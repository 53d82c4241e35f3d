/** Interpolation gone wrong: what JavaScript writes for a value that is missing or is no text, and needless escapes. */
import type { Locator, Reporter } from '../../core/finding';
import { visitLeaves } from '../../core/leaves';
import type { Path } from '../../core/path';
import { Unknown, withStandIn } from '../../core/unknown';
import type { Value } from '../../core/value';
import { handEscaped } from '../props/rules';
import { brokenInterpolation } from './rules';

const SUSPECT = /undefined|null|NaN|\[object /;

/** Each word, as it stands in text without spaces, such as a name or an address, and what leaves it there. */
const WORDS: readonly (readonly [word: string, pattern: RegExp, cause: string])[] = [
  ['undefined', /(?<![a-z\d])undefined(?![a-z\d_]|-behavio|-var)/i, 'a variable or a property that is not set'],
  ['null', /(?<!\bdev)(?:[:./@-]null(?=$|[:./@])|^null(?=\.[\w-]+\.|:\d))/, 'a value that is null'],
  ['NaN', /(?:^|[=:-]|-Xm[sx])NaN(?:[KMGT]i?B?|ms|[smhg%])?(?![\w+/=])/, 'arithmetic on what is no number'],
];
const OBJECT = /(?<!['"`])\[object (?:Object|Promise)\]|^\[object \w+\]$/;

/** A line of a file that sets one value. Code ends such a line with a comma or a semicolon. */
const SETTING = /^[ \t]*(?:- |export )?[\w.-]+[ \t]*[:=][ \t]*["']?([^\s"',;]{1,300})["']?[ \t]*\r?$/gm;
const URL_IN_TEXT = /\b[a-z]{1,20}:\/\/[^\s"'`]{1,300}/g;
const IS_CODE = /\.([cm]?[jt]sx?|html?|md|vue)$/;
/** Programs have keys such as `allow-undefined`, so a key counts only where it starts so. */
const BROKEN_KEY = /^(?:undefined(?:[./]|$)|\[object )/;

/** These fields name something that can't be called so. */
const NAMES = /^(image|namespace|hosts?|hostnames?|dnsNames)$/;

/** The parts of a text in which such a word would be no prose and no code. */
function valuesIn(text: string): string[] {
  // The name of a flag is the program's own.
  if (!/[\s"{]/.test(text)) return [text.replace(/(^|,)--[\w.-]+/g, '')];
  return [...[...text.matchAll(SETTING)].map(([, value = '']) => value), ...(text.match(URL_IN_TEXT) ?? [])];
}

function checkText(text: string, path: Path, reporter: Pick<Reporter, 'report'>): void {
  const key = String(path.findLast((step) => typeof step === 'string'));
  if (IS_CODE.test(key)) return;
  if (OBJECT.test(text)) {
    const message = 'This holds "[object …]", which JavaScript writes for an object or a promise in text.';
    const severity = text.includes('\n') ? 'warning' : 'error';
    const fix = 'put in one of its properties, or its JSON.';
    return reporter.report(brokenInterpolation, path, message, fix, { severity });
  }
  const values = valuesIn(text);
  const [word, , cause] =
    WORDS.find(([word, pattern]) => values.some((each) => each.includes(word) && pattern.test(each))) ?? [];
  if (word === undefined) return;
  const isName = NAMES.test(key) || path.join('.') === 'metadata.name';
  const severity = isName && /(?:^|[:./])undefined(?:$|[:./])/.test(text) ? 'error' : 'warning';
  const message = `This holds "${word}", which JavaScript writes for ${cause}.`;
  reporter.report(brokenInterpolation, path, message, 'check what is put into this text.', { severity });
}

/** With a letter for each token. */
const textOf = (leaf: Value): string =>
  typeof leaf === 'string' || leaf instanceof Unknown ? withStandIn(leaf, 'x') : '';

/**
 * In a raw resource `$${` stands for `${`, and in a safe construct for itself. Only text that is written in code
 * counts: in files, Flux, Grafana and make have the same escape.
 */
export function checkHandEscapes(value: Value, locate: Locator | undefined, reporter: Reporter): void {
  visitLeaves(value, (leaf, path) => {
    const text = textOf(leaf);
    const escape = text.includes('{') ? ['$${', '%%{'].find((each) => text.includes(each)) : undefined;
    if (escape === undefined || locate?.(path)?.exactLine === undefined) return;
    const message = `Text is literal here, so ${escape} arrives as it is, and not as ${escape.slice(1)}.`;
    const fix = `write ${escape.slice(1)}. If the program that reads it wants the escape, acknowledge this.`;
    reporter.report(handEscaped, path, message, fix);
  });
}

/** For an object or a release's values. A message never quotes the text, which may be secret. */
export function checkInterpolation(value: Value | undefined, reporter: Pick<Reporter, 'report'>): void {
  visitLeaves(value ?? null, (leaf, path, isKey) => {
    const text = isKey ? String(path[path.length - 1]) : textOf(leaf);
    if ((isKey ? BROKEN_KEY : SUSPECT).test(text)) checkText(text, [...path], reporter);
  });
}
