/**
 * The CPU time that a chart adds to a synth, against one `helm template` of it. Both count helm's own time.
 *
 *     npm run bench:chart -- [--rounds 7] CHART_FOLDER...
 */
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parseArgs } from 'node:util';
import { loadChart } from '../../lib/helm/chart';
import { ChartError } from '../../lib/helm/chart/chart-error';
import { ROOT, tool } from '../cluster/tools';
import { wholeNumber } from '../conformance/arguments';
import { median } from './median';

const OUTDIR = '.tools/bench/chart';

/** One release of a remote chart. Its arguments are the name, the version and perhaps the copy. */
const SYNTH = `
const { App, TerraformStack } = require('cdktf');
const { HelmProvider } = require('@cdktf/provider-helm/lib/provider');
const { SafeHelmRelease } = require('cdktf-safe-k8s');
const [chart, version, chartCopy] = process.argv.slice(1);
const app = new App({ outdir: '${OUTDIR}' });
const stack = new TerraformStack(app, 'main');
new HelmProvider(stack, 'helm');
const values = { fullnameOverride: 'bench' };
new SafeHelmRelease(stack, 'release', { name: 'bench', repository: 'https://charts.example', chart, version, chartCopy, values });
app.synth();`;

const helm = process.env.SAFE_K8S_HELM ?? tool('helm');

/** The shell's `times` counts a program's children too. */
function cpuSeconds(...command: string[]): number {
  const env = { ...process.env, SAFE_K8S_HELM: helm };
  const args = ['-ec', '"$@" >/dev/null; times', 'sh', ...command];
  const [, children = ''] = execFileSync('sh', args, { cwd: ROOT, env, encoding: 'utf8', stdio: 'pipe' }).split('\n');
  return [...children.matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, m, s]) => sum + 60 * Number(m) + Number(s), 0);
}

function measure(folder: string, rounds: number): Record<string, string> {
  const chart = loadChart(path.resolve(folder));
  if (chart instanceof ChartError) throw chart;
  const synth = [process.execPath, '-e', SYNTH, chart.name, chart.version];
  const samples = Array.from({ length: rounds }, () => ({
    helm: cpuSeconds(helm, 'template', 'bench', chart.location, '--kube-version=1.34.0', '--skip-schema-validation'),
    added: cpuSeconds(...synth, chart.location) - cpuSeconds(...synth),
  }));
  return {
    chart: `${chart.name} ${chart.version}`,
    'helm template': `${median(samples.map((sample) => sample.helm)).toFixed(2)} s`,
    'added to a synth': `${median(samples.map(({ added }) => added)).toFixed(2)} s`,
    ratio: `${median(samples.map((sample) => sample.added / sample.helm)).toFixed(1)}×`,
  };
}

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '7' } },
  allowPositionals: true,
});
if (positionals.length === 0) {
  console.error('Give the folder of a chart.');
  process.exit(2);
}
fs.mkdirSync(path.join(ROOT, OUTDIR), { recursive: true });
console.table(positionals.map((folder) => measure(folder, wholeNumber('rounds', values.rounds))));
