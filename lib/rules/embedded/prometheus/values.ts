/** The scalars that Prometheus and Alertmanager share. */
import type { Field } from '../../../schema/field';
import { parseRequestUri } from '../../../schema/formats/go-url';
import { isValidPattern } from '../../../schema/formats/pattern';
import type { Check } from '../../builtin/dsl/values';
import { list, map, refuse, suspect, text, TEXT, textThat } from '../config-schema';

const UNITS = /^(?:(\d+)y)?(?:(\d+)w)?(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?(?:(\d+)ms)?$/;
const SECONDS = [31_536_000, 604_800, 86_400, 3600, 60, 1, 0.001];
const LONGEST = 2 ** 63 / 1e9;

/** In seconds. Undefined for text that is no duration. */
export function parseDuration(duration: string | undefined): number | undefined {
  if (duration === '0') return 0;
  const amounts = duration ? UNITS.exec(duration)?.slice(1) : undefined;
  const seconds = amounts && SECONDS.reduce((sum, unit, index) => sum + unit * Number(amounts[index] ?? 0), 0);
  return seconds !== undefined && seconds < LONGEST ? seconds : undefined;
}

const DURATION_ADVICE = 'write whole numbers with the units y, w, d, h, m, s or ms, largest first, such as 1h30m.';

export const DURATION = textThat('a duration', DURATION_ADVICE, (value) => parseDuration(value) !== undefined);

/** The operator leaves out a duration that is empty. */
export const OPTIONAL_DURATION = text((field) => field.isFilled && DURATION.check?.(field));

export const SIZE = textThat('a size', 'write one such as 512MB.', (size) =>
  /^[-+]?(0|([\d.]+([KMGTPE]i?)?B)+)$/.test(size),
);

/** Both programs anchor a regular expression before they compile it. */
export const isRegex = (source: string): boolean => isValidPattern(`^(?:${source})$`);

export const REGEX_ADVICE = 'write it in the syntax of RE2, which has no lookahead, and has .* for "anything".';

export const REGEX = textThat('a regular expression that Go compiles', REGEX_ADVICE, isRegex);

export const URL = textThat('a URL', 'write it with a scheme, a host, and digits for a port.', (url) =>
  url.includes('://')
    ? parseRequestUri(url.replace(/#.*/s, '')) !== undefined
    : !/^(?![a-z][a-z\d+.-]*:)[^/?#]*:/i.test(url),
);

export function isHttpUrl(url: string): boolean {
  const { scheme = '', host = '' } = parseRequestUri(url.replace(/#.*/s, '')) ?? {};
  return /^https?$/.test(scheme) && host !== '';
}

export const HTTP_ADVICE = 'write it with http:// or https:// and a host.';

export const HTTP_URL = textThat('an HTTP URL', HTTP_ADVICE, isHttpUrl);

/** Newer versions take any name, and OpenTelemetry's have dots. Service discovery writes `_` for a dot. */
const USUAL_NAME = /^(?:(?!__meta_)[a-zA-Z_][\w.]*|__meta_\w*)$/;

export function checkLabelName(field: Field, name: string | undefined): void {
  if (name === '') return refuse(field, 'A label name may not be empty.', 'name the label.');
  if (name === undefined || USUAL_NAME.test(name)) return;
  const message = 'Before Prometheus 3 and Alertmanager 0.27, a label name has only letters, digits and _.';
  suspect(field, message, 'write one name, with _ for each other character, and no digit first.');
}

export const labelKeys: Check = ({ entries }) => entries.forEach((entry) => checkLabelName(entry, entry.name));

const LABEL_NAME = text((field) => checkLabelName(field, field.text));
export const LABEL_NAMES = list(LABEL_NAME);
export const LABELS = map(TEXT, labelKeys);

/** Reports a timeout that is longer than its interval, which is `inherited` seconds where none is set. */
export function checkTimeout(timeout: Field, interval: Field, inherited?: number): void {
  const own = interval.isEmpty ? 0 : parseDuration(interval.text);
  const limit = own === 0 ? inherited : own;
  if (limit === undefined || (parseDuration(timeout.text) ?? 0) <= limit) return;
  const which = own === 0 ? `${interval.name} that it inherits` : interval.name;
  refuse(timeout, `This timeout is longer than the ${which}.`, 'shorten the timeout, or lengthen the interval.');
}
