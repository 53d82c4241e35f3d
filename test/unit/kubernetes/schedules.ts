import * as fc from 'fast-check';

const rarely = (usual, odd) => fc.oneof({ arbitrary: usual, weight: 24 }, odd);
const joined = (separator, parts) => fc.tuple(separator, parts).map(([between, texts]) => texts.join(between));

const bound = rarely(
  fc.integer({ min: 1, max: 6 }).map(String),
  fc.constantFrom(...'0 7 12 13 23 24 31 32 59 60 007 +3 jan DEC Sun sat L 1.5 * ? 9223372036854775808'.split(' '), ''),
);
const span = fc.oneof(fc.constantFrom('*', '?'), bound, bound, rarely(fc.constant('2-5'), fc.constant('1-2-3')));
const anySpan = rarely(span, joined(fc.constant('-'), fc.tuple(bound, bound)));
const range = fc.oneof(anySpan, anySpan, joined(rarely(fc.constant('/'), fc.constant('//')), fc.tuple(anySpan, bound)));
const column = joined(fc.constant(','), fc.array(range, { minLength: 1, maxLength: 2 }));
const columns = rarely(fc.array(column, { minLength: 5, maxLength: 5 }), fc.array(column, { maxLength: 7 }));

const descriptor = fc.oneof(
  fc.constantFrom('@daily', '@Daily', '@daily ', ' @daily', '@midnight', '@annually', '@reboot', '@every', '@'),
  fc.stringMatching(/^@every [-+ ]?([0-9]{0,2}\.?[0-9](ns|µs|ms|s|m|h|d)?){0,2}$/),
);

/** CronJob schedules on both sides of the line between valid and invalid. */
export const schedules = fc.oneof(
  { arbitrary: joined(fc.constantFrom(' ', ' ', '  ', '\t', '\u0085', '\u00a0', '\ufeff'), columns), weight: 5 },
  descriptor,
);
