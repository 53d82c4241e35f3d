/** Compares the library with promtool and amtool, on mutants of the configuration that lies below some folders. */
import { parseArgs } from 'node:util';
import { wholeNumber } from '../conformance/arguments';
import { compare } from './compare';
import { FILE_KINDS } from './judges';
import { configsBelow } from './originals';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { count: { type: 'string', default: '1000' }, seed: { type: 'string', default: '1' } },
});
if (positionals.length === 0) throw new Error('Usage: npm run measure:monitoring -- [--count N] [--seed N] FOLDER…');

const configs = configsBelow(positionals);
for (const kind of FILE_KINDS) {
  const comparison = compare(kind, configs, wholeNumber('count', values.count), wholeNumber('seed', values.seed));
  const { originals, errors, warned, missed, outdated, falseErrors, falseWarnings, clean } = comparison;
  const refused = errors.length + warned.length + missed.length + outdated.length;
  const taken = falseErrors.length + falseWarnings.length + clean.length;
  console.log(`${kind}: ${refused + taken} mutants of ${originals} originals`);
  console.log(`  refused ${refused}: ${errors.length} errors, ${warned.length} warnings, ${missed.length} missed`);
  console.log(`    and ${outdated.length} with no finding that newer versions take`);
  console.log(`  taken ${taken}: ${falseErrors.length} errors, ${falseWarnings.length} warnings`);
  for (const { change, refusal } of missed) console.log(`  missed: ${change}: ${refusal?.slice(0, 220)}`);
  for (const { change, findings } of [...falseErrors, ...falseWarnings]) {
    console.log(`  false ${findings[0]?.severity}: ${change}: ${findings[0]?.message}`);
  }
  if (falseErrors.length > 0) process.exitCode = 1;
}
