/** Dates and durations as Go and the API server's formats read them. Amounts are in nanoseconds. */

export const SECOND = 1_000_000_000n;
const HOUR = 3600n * SECOND;
const UNITS = new Map([
  ['ns', 1n],
  ['us', 1000n],
  ['µs', 1000n],
  ['μs', 1000n],
  ['ms', 1_000_000n],
  ['s', SECOND],
  ['m', 60n * SECOND],
  ['h', HOUR],
]);

/** Go's `time.ParseDuration`. */
export function parseGoDuration(text: string): bigint | undefined {
  const body = text.replace(/^[+-]/, '');
  if (body === '0') return 0n;
  const term = /(\d*)(?:\.(\d*))?([^\d.]+)/y;
  let total = 0n;
  do {
    const [, whole = '', fraction = '', name = ''] = term.exec(body) ?? [];
    const unit = UNITS.get(name);
    if (unit === undefined || whole + fraction === '' || Number(whole) > 2 ** 63) return undefined;
    const digits = fraction.slice(0, 30);
    total += (BigInt(`0${whole}${digits}`) * unit) / 10n ** BigInt(digits.length);
  } while (term.lastIndex < body.length);
  const nanos = text.startsWith('-') ? -total : total;
  return BigInt.asIntN(64, nanos) === nanos ? nanos : undefined;
}

const WORDS: readonly (readonly [RegExp, bigint])[] = [
  [/^(ns$|nano)/, 1n],
  [/^([uµ]s$|micro)/, 1000n],
  [/^(ms$|milli)/, 1_000_000n],
  [/^(s$|sec)/, SECOND],
  [/^(m$|min)/, 60n * SECOND],
  [/^(hr?$|hour)/, HOUR],
  [/^(d$|day)/, 24n * HOUR],
  [/^(wk?$|week)/, 168n * HOUR],
];

/** OpenAPI's `duration`: one of Go's, or any text with amounts such as `3 days` in it. */
export function parseLooseDuration(text: string): bigint | undefined {
  let total = parseGoDuration(text);
  if (total !== undefined) return total;
  for (const [, amount = '', word = ''] of text.matchAll(/(?<!\d)(\d+)[\t\n\f\r ]*([A-Za-zµ]+)/g)) {
    if (Number(amount) >= 2 ** 63) return undefined;
    const unit = WORDS.find(([spelling]) => spelling.test(word.toLowerCase()))?.[1];
    if (unit !== undefined) total = BigInt.asIntN(64, (total ?? 0n) + BigInt(amount) * unit);
  }
  return total;
}

/** `2006-01-02`, as the time since 1970. */
export function parseDate(text: string): bigint | undefined {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return undefined;
  const date = new Date(`${text}T00:00:00Z`);
  return date.getUTCDate() === Number(text.slice(8)) ? BigInt(date.getTime()) * 1_000_000n : undefined;
}

const RFC_3339 = /^(.{10})T([01]?\d|2[0-3]):([0-5]\d):([0-5]\d)(?:[.,](\d+))?(?:Z|([+-])([01]\d|2[0-4]):([0-5]\d|60))$/;

/** Go's reading of RFC 3339, as the time since 1970. */
export function parseTimestamp(text: string): bigint | undefined {
  const [, day = '', hours, minutes, seconds, fraction = '', sign, zoneHours = 0, zoneMinutes = 0] =
    RFC_3339.exec(text) ?? [];
  const date = parseDate(day);
  if (date === undefined) return undefined;
  const offset = (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const elapsed = (Number(hours) * 60 + Number(minutes) - offset) * 60 + Number(seconds);
  return date + BigInt(elapsed) * SECOND + BigInt(fraction.slice(0, 9).padEnd(9, '0'));
}

/** OpenAPI's `date-time`, which the server reads more loosely than RFC 3339. */
export function isLooseDateTime(text: string): boolean {
  const [day = '', time = ''] = text.toLowerCase().split('t');
  return parseDate(day) !== undefined && /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d([^\n]\d+)?(z|[+-]\d\d:\d\d)$/u.test(time);
}
