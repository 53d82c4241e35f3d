import type { Check } from '../../builtin/dsl/values';
import { type ConfigSchema, list, needs, refuse, struct, TEXT, textThat, words } from '../config-schema';

const DAYS = words('sunday monday tuesday wednesday thursday friday saturday');
const MONTHS = words('january february march april may june july august september october november december');

const integer = (text: string): number => (/^[-+]?\d+$/.test(text) ? Number(text) : NaN);

/** Each item is one member, or two with a colon between them. `position` gives NaN for what is no member. */
function ranges(what: string, example: string, position: (member: string) => number): ConfigSchema {
  const isRange = (range: string): boolean => {
    const [start = NaN, end = start, ...rest] = range.toLowerCase().split(':').map(position);
    return rest.length === 0 && start <= end;
  };
  return list(textThat(`${what} or a rising range of them`, `write one such as ${example}.`, isRange));
}

/** A negative day counts from the end of the month. */
function dayOfMonth(text: string): number {
  const day = integer(text);
  return day === 0 || Math.abs(day) > 31 ? NaN : day < 0 ? day + 63 : day;
}

const TIME = textThat('a time of day', 'write one such as 09:30.', (time) =>
  /^(([01]\d|2[0-3]):[0-5]\d|24:00)$/.test(time),
);

const startsFirst: Check = (times) => {
  const [start, end] = [times.get('start_time'), times.get('end_time')];
  if (!start.text || !end.text || start.text < end.text) return;
  refuse(end, 'This range does not end after it starts.', 'to span midnight, write two ranges that meet at 24:00.');
};

const INTERVAL = struct({
  times: list(struct({ 'start_time end_time': TIME }, needs('start_time end_time'), startsFirst)),
  weekdays: ranges('a weekday, from Sunday on,', 'monday:friday', (day) => DAYS.indexOf(day) + 1 || NaN),
  days_of_month: ranges('a day of the month', '1:5', dayOfMonth),
  months: ranges('a month', 'may:august', (month) => MONTHS.indexOf(month) + 1 || integer(month)),
  years: ranges('a year', '2030:2032', integer),
  location: TEXT,
});

export const TIME_INTERVALS = list(struct({ name: TEXT, time_intervals: list(INTERVAL) }, needs('name')));
