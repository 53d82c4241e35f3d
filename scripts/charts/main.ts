/**
 * Measures the checks of Helm values on charts that come with test values in ci/: the errors on those files as they
 * are, and how many planted slips are errors. It fetches nothing.
 *
 *     npm run measure:charts -- [--verbose] CHART_FOLDER...
 */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parseArgs } from 'node:util';
import type { Reporter, Severity } from '../../lib/core/finding';
import { formatPath } from '../../lib/core/path';
import { isMap, valueAt, type ValueMap } from '../../lib/core/value';
import { type Chart, loadChart } from '../../lib/helm/chart';
import { ChartError } from '../../lib/helm/chart/chart-error';
import { ChartValueInfo } from '../../lib/helm/usage/chart-value-info';
import { DEFAULT_TARGET } from '../../lib/providers/versions';
import { checkRelease } from '../../lib/rules/helm';
import { parseYaml } from '../../lib/yaml';
import { type Slip, SLIP_KINDS, slipsIn } from './slips';

interface Found {
  readonly severity: Severity;
  readonly path: string;
  readonly text: string;
}

interface Planted {
  readonly kind: Slip['kind'];
  /** The chart's values.yaml has a default there. Elsewhere the keys are mostly the user's own. */
  readonly declared: boolean;
  /** It is among the values of a subchart that the folder lacks, which are not checked. */
  readonly uncharted: boolean;
  readonly severity: Severity | undefined;
}

const { values: options, positionals: folders } = parseArgs({
  options: { verbose: { type: 'boolean' } },
  allowPositionals: true,
});
const totals = { charts: 0, files: 0, error: 0, warning: 0 };
const planted: Planted[] = [];

/** As a copy, since a chart's source folder lacks the subcharts that packaging adds. */
function check(folder: string, chart: Chart, values: ValueMap): Found[] {
  const found: Found[] = [];
  const reporter: Reporter = {
    report: (rule, at, message, fix, { severity = rule.severity } = {}) =>
      found.push({ severity, path: formatPath(at), text: `[${rule.id}] ${message} Fix: ${fix}` }),
    unchecked: () => undefined,
  };
  const props = { name: 'test', chart: chart.name, repository: 'https://charts.example', version: chart.version };
  const layers = [{ values, sensitive: false }];
  checkRelease({
    props,
    layers,
    chartCopy: folder,
    cluster: '',
    conditional: false,
    construct: '',
    target: DEFAULT_TARGET,
    reporter,
  });
  return found;
}

function testValues(folder: string): [file: string, values: ValueMap][] {
  const ci = path.join(folder, 'ci');
  const names = fs.existsSync(ci) ? fs.readdirSync(ci).filter((name) => /^[^.].*\.ya?ml$/.test(name)) : [];
  return names.sort().flatMap((name) => {
    const file = path.join(ci, name);
    const value = parseYaml(fs.readFileSync(file), file, 'helm').documents[0]?.value ?? {};
    return isMap(value) ? [[file, value]] : [];
  });
}

function measure(folder: string, chart: Chart): void {
  const tried = new Set<string>();
  for (const [file, values] of testValues(folder)) {
    totals.files++;
    const before = check(folder, chart, values);
    for (const { severity, path: at, text } of before) {
      totals[severity]++;
      if (severity === 'error' || options.verbose) console.log(`${severity} ${file} ${at} ${text}`);
    }
    for (const slip of slipsIn(values)) {
      const [at, place] = [formatPath(slip.at), formatPath(slip.path)];
      const id = `${slip.kind} ${place.replace(/\[\d+\]/g, '[]')}`;
      if (tried.has(id) || before.some((finding) => finding.path === at)) continue;
      tried.add(id);
      // Without its key a value may be missing, and that error points to the slip as well.
      const found = check(folder, chart, slip.values).filter((finding) => [at, place].includes(finding.path));
      const severity = found.some((finding) => finding.severity === 'error') ? 'error' : found[0]?.severity;
      const declared =
        slip.path.every((step) => typeof step === 'string') && valueAt(chart.defaults, ...slip.path) !== undefined;
      const uncharted = slip.path
        .slice(0, -1)
        .reduce((above, key) => above.child(key), ChartValueInfo.top(chart)).isUncharted;
      planted.push({ kind: slip.kind, declared, uncharted, severity });
      if (options.verbose && severity !== 'error') {
        console.log(`missed ${declared ? 'declared' : 'other'} ${chart.name} ${slip.kind} ${at} ${severity ?? ''}`);
      }
    }
  }
}

function row(slips: readonly Planted[]): Record<string, number> {
  const count = (severity: Severity): number => slips.filter((slip) => slip.severity === severity).length;
  const share = Number(((100 * count('error')) / (slips.length || 1)).toFixed(1));
  return { planted: slips.length, errors: count('error'), warnings: count('warning'), '% errors': share };
}

for (const folder of folders.map((given) => path.resolve(given)).filter((given) => testValues(given).length > 0)) {
  const chart = loadChart(folder);
  if (chart instanceof ChartError) console.log(`left out ${folder}: ${chart.message}`);
  else measure(folder, chart);
  totals.charts += chart instanceof ChartError ? 0 : 1;
}
if (totals.charts === 0) {
  console.error('Give the folders of charts that have values files in ci/.');
  process.exit(2);
}
const declared = planted.filter((slip) => slip.declared);
console.log(
  `${totals.charts} charts, ${totals.files} files as they are: ${totals.error} errors, ${totals.warning} warnings`,
);
console.table({
  ...Object.fromEntries(SLIP_KINDS.map((kind) => [kind, row(declared.filter((slip) => slip.kind === kind))])),
  'all, at keys of values.yaml': row(declared),
  'of those, outside missing subcharts': row(declared.filter((slip) => !slip.uncharted)),
  'all, elsewhere': row(planted.filter((slip) => !slip.declared)),
});
