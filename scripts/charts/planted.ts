/**
 * Measures how many mistakes in charts' values synth finds. Each line of the files is one mistake, with the verdict of
 * Helm and an API server, and a twin without the mistake. It fetches nothing.
 *
 *     npm run measure:planted -- [--verbose] FOLDER_OF_CHARTS FILE.jsonl...
 */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parseArgs } from 'node:util';
import type { Finding } from '../../lib/core/finding';
import { visitValues } from '../../lib/core/leaves';
import { formatPath, isWithin } from '../../lib/core/path';
import { fingerprint, valueAt, type ValueMap } from '../../lib/core/value';
import { checkRelease } from './check-release';

interface Planted {
  readonly chart: string;
  readonly label: 'schema' | 'template' | 'refused' | 'dropped' | 'ignored' | 'accepted';
  /** Where the right value goes. */
  readonly path: string;
  readonly values: ValueMap;
  readonly twin: ValueMap;
  readonly why: string;
}

const { values: options, positionals } = parseArgs({
  options: { verbose: { type: 'boolean' } },
  allowPositionals: true,
});
const [folder, ...files] = positionals;
if (folder === undefined || files.length === 0) {
  console.error('Give a folder of charts, and the files of mistakes.');
  process.exit(2);
}

const rows: Record<string, { of: number; met: number; percent: number }> = {};

function count(row: string, isMet: boolean, planted: Planted, findings: readonly Finding[]): void {
  const { of = 0, met = 0 } = rows[row] ?? {};
  rows[row] = {
    of: of + 1,
    met: met + Number(isMet),
    percent: Math.round((1000 * (met + Number(isMet))) / (of + 1)) / 10,
  };
  if (isMet || !options.verbose) return;
  console.log(`NOT ${row}: ${planted.chart} ${planted.label} ${JSON.stringify(planted.values)} ${planted.why}`);
  for (const { severity, rule, path: at, message } of findings)
    console.log(`    ${severity} ${rule} ${at}: ${message}`);
}

/** The finding is at or below the planted key, or at a key that only the mistake has. */
function names({ path: at }: Finding, planted: Planted): boolean {
  const dotted = at.replaceAll('[', '.').replaceAll(']', '');
  let isAtMistake = false;
  visitValues(planted.values, (leaf, leafPath) => {
    isAtMistake ||=
      formatPath(leafPath) === at && fingerprint(valueAt(planted.twin, ...leafPath)) !== fingerprint(leaf);
  });
  return isWithin(dotted, planted.path) || isAtMistake;
}

const isError = ({ severity }: Finding): boolean => severity === 'error';
const lines = files.flatMap((file) => fs.readFileSync(file, 'utf8').split('\n').filter(Boolean));
const all = lines.map((line) => JSON.parse(line) as Planted);

for (const planted of all) {
  const chart = path.join(folder, planted.chart);
  const ofTwin = checkRelease(chart, planted.twin).findings;
  const isNew = (finding: Finding): boolean =>
    !ofTwin.some(
      ({ rule, path: at, severity }) => rule === finding.rule && at === finding.path && severity === finding.severity,
    );
  const found = checkRelease(chart, planted.values).findings.filter(isNew);
  count('twins with no error', !ofTwin.some(isError), planted, ofTwin);
  if (planted.label === 'accepted') {
    count('odd values that install, with no error', !found.some(isError), planted, found);
    continue;
  }
  if (/dropped|ignored/.test(planted.label)) count('do nothing, and get a finding', found.length > 0, planted, found);
  else count('fail an install, and are errors', found.some(isError), planted, found);
  for (const finding of found)
    count('findings that name the planted value', names(finding, planted), planted, [finding]);
}
console.log(`${new Set(all.map(({ chart }) => chart)).size} charts`);
console.table(rows);
