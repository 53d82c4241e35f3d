import { TerraformVariable } from 'cdktf';
import { inspect } from 'cdktf-safe-k8s';
import { CHART_VERDICTS, NEWER_CHART_VERDICTS, onHelmProvider, rowsOf } from './chart-verdicts';
import { localRelease } from '../../../support/charts';
import { errorsOf, newStack } from '../../../support/stack';

const rows = CHART_VERDICTS.flatMap((entry) => rowsOf(entry).map((row) => ({ ...row, chart: entry.chart })));

test.each(rows)('$title', ({ chart, values, isTaken }) => {
  expect(errorsOf(localRelease(chart, { values })).length === 0).toBe(isTaken);
});

test.each(NEWER_CHART_VERDICTS)('on the Helm provider 3.1.2, $title', (entry) => {
  const isTaken = ({ values }) => errorsOf(onHelmProvider('3.1.2', localRelease(entry.chart, { values }))).length === 0;
  expect(rowsOf(entry).map((row) => ({ ...row, isTaken: isTaken(row) }))).toEqual(rowsOf(entry));
});

/** Each way to put the token in place of one value or key. */
function withToken(value, token): unknown[] {
  if (typeof value !== 'object' || value === null) return [token];
  const entries = Object.entries(value);
  const rebuilt = (at: number, entry) => {
    const changed = entries.with(at, entry);
    return Array.isArray(value) ? changed.map(([, item]) => item) : Object.fromEntries(changed);
  };
  return entries
    .flatMap(([key, item], at) => [
      ...withToken(item, token).map((changed) => rebuilt(at, [key, changed])),
      ...(Array.isArray(value) ? [] : [rebuilt(at, [token, item])]),
    ])
    .concat(token);
}

test.each(rows.filter(({ isTaken }) => isTaken))('a token anywhere is no error in $title', ({ chart, values }) => {
  const count = withToken(values, 'token').length;
  for (let index = 0; index < count; index++) {
    const stack = newStack();
    const changed = withToken(values, new TerraformVariable(stack, 'token', {}).stringValue)[index];
    localRelease(chart, { values: changed })(stack);
    const errors = inspect(stack).findings.filter(({ severity }) => severity === 'error');
    expect({ changed, errors }).toEqual({ changed, errors: [] });
  }
});
