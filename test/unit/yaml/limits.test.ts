import * as path from 'node:path';
import { LIMITS } from '../../../lib/core/limits';
import { parseYaml } from '../../../lib/yaml';
import { run, succeeded } from '../../../scripts/cluster/run';
import { PAST_THE_LIMITS, WITHIN_THE_LIMITS } from './large-sources';

async function expectUnderHeapCap(sources: object, errors: string[]) {
  const names = Object.keys(sources);
  const script = path.join(__dirname, 'read-large-source.ts');
  const { stdout } = succeeded(
    await run(process.execPath, ['--max-old-space-size=256', '--import=tsx', script, ...names]),
  );
  expect(JSON.parse(stdout)).toEqual(Object.fromEntries(names.map((name) => [name, errors])));
}

test('past a limit comes one finding, within 256 MB of heap', () =>
  expectUnderHeapCap(PAST_THE_LIMITS, ['source-too-large']));

test('large sources within the limits are read, within 256 MB of heap', () =>
  expectUnderHeapCap(WITHIN_THE_LIMITS, []));

test.each([
  ['brackets', (levels) => `${'['.repeat(levels)}1${']'.repeat(levels)}`],
  ['maps', (levels) => Array.from({ length: levels }, (_, n) => `${' '.repeat(n)}a:`).join('\n') + ' 1'],
])('%s nest exactly as deep as the limit says', (_, nested) => {
  expect(parseYaml(nested(LIMITS.depth), 'f').problems).toEqual([]);
  expect(parseYaml(nested(LIMITS.depth + 1), 'f').problems).toMatchObject([{ rule: { id: 'source-too-large' } }]);
});
