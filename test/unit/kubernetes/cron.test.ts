import * as fc from 'fast-check';
import { scheduleFault } from '../../../lib/kubernetes/formats/cron';
import { schedules } from './schedules';

test.each(['* * * * *', ' 0 0 1 JAN sun ', '*/5 1-5/2 ? 1,,2 mon-fri', '59/99 23 31 12 6', '@hourly', '@every 1h30m'])(
  'takes %j',
  (schedule) => expect(scheduleFault(schedule)).toBeUndefined(),
);

test.each([
  ['* * * *', /has 4/],
  ['60 * * * *', /"60".*minute/],
  ['* 5-1 * * *', /"5-1".*hour/],
  ['* * L * *', /"L".*day of the month/],
  ['* * * 0 *', /"0".*month/],
  ['* * * * 1,7', /"7".*day of the week/],
  ['*/0 * * * *', /minute/],
  ['@reboot', /not a schedule/],
  ['@every 1d', /not a schedule/],
  ['TZ=UTC * * * * *', /time zone/],
])('says what is wrong with %j', (schedule, message) => expect(scheduleFault(schedule).message).toMatch(message));

test('any text gets a verdict, and a fault has a fix', () => {
  const anyText = fc.oneof(schedules, fc.string({ unit: 'binary' }));
  fc.assert(
    fc.property(anyText, (text) => scheduleFault(text)?.fix !== ''),
    { seed: 1, numRuns: 2000 },
  );
});
