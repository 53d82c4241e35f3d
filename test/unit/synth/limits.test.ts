import * as path from 'node:path';
import { LARGE_STACKS } from '../../../scripts/bench/large-stacks';
import { run, succeeded } from '../../../scripts/cluster/run';

// They need about 225 MB. Close to its cap, V8 gives up by the share of time that it spends collecting.
test('large stacks synthesize within 384 MB of heap, and a report of 20,000 findings stays short', async () => {
  const script = path.join(__dirname, 'synth-large-stacks.ts');
  const { stdout } = succeeded(await run(process.execPath, ['--max-old-space-size=384', '--import=tsx', script]));
  const results = JSON.parse(stdout);
  expect(results.map(({ name, findings }) => [name, findings])).toEqual(
    Object.keys(LARGE_STACKS).map((name) => [name, name.includes('findings') ? 20_000 : 0]),
  );
  expect(Math.max(...results.map(({ lines }) => lines))).toBeLessThan(200);
});
