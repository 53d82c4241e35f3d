import { parseGoDuration, parseTimestamp, SECOND } from '../schema/formats/go-time';
import type { Functions, Implementation } from './library';
import { standard } from './standard';
import { checkedInt, CelError, parsed, Tagged } from './values';

type Time = Tagged<bigint>;

const duration = (nanos: bigint): Time => new Tagged('duration', checkedInt(nanos));

function timestamp(nanos: bigint): Time {
  // The years 1 to 9999.
  if (nanos < -62135596800n * SECOND || nanos >= 253402300800n * SECOND) throw new CelError('a timestamp overflows');
  return new Tagged('timestamp', nanos);
}

const PARTS = 'FullYear Month Date DayOfMonth DayOfWeek DayOfYear Hours Minutes Seconds Milliseconds'.split(' ');

const accessors = PARTS.flatMap((part) =>
  ['', 'string'].map((zone): [string, Implementation] => [
    `timestamp.get${part}(${zone}) int`,
    standard(`a.get${part}(${zone && 'b'})`),
  ]),
);

export const TIME: Functions = {
  ...Object.fromEntries(accessors),
  'duration(string) duration': (text: string) => duration(parsed(parseGoDuration(text), text, 'a duration')),
  'duration(int) duration': duration,
  'duration(duration) duration': (value: Time) => value,
  'timestamp(string) timestamp': (text: string) => timestamp(parsed(parseTimestamp(text), text, 'a timestamp')),
  'timestamp(int) timestamp': (seconds: bigint) => timestamp(seconds * SECOND),
  'timestamp(timestamp) timestamp': (value: Time) => value,
  'duration.getHours() int': ({ value }: Time) => value / (3600n * SECOND),
  'duration.getMinutes() int': ({ value }: Time) => value / (60n * SECOND),
  'duration.getSeconds() int': ({ value }: Time) => value / SECOND,
  'duration.getMilliseconds() int': ({ value }: Time) => value / 1_000_000n,
  '+(duration, duration) duration': (a: Time, b: Time) => duration(a.value + b.value),
  '+(timestamp, duration) timestamp': (a: Time, b: Time) => timestamp(a.value + b.value),
  '+(duration, timestamp) timestamp': (a: Time, b: Time) => timestamp(a.value + b.value),
  '-(duration|timestamp, $) duration': (a: Time, b: Time) => duration(a.value - b.value),
  '-(timestamp, duration) timestamp': (a: Time, b: Time) => timestamp(a.value - b.value),
};
