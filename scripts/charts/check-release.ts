import * as path from 'node:path';
import { check, type CheckResult } from '../../lib/check';
import type { ValueMap } from '../../lib/core/value';
import { loadChart } from '../../lib/helm/chart';
import { ChartError } from '../../lib/helm/chart/chart-error';
import { DEFAULT_TARGET } from '../../lib/providers/versions';

/** Checks a release of a public chart as synth does, with the folder as its copy. */
export function checkRelease(folder: string, values: ValueMap): CheckResult {
  const chart = loadChart(path.resolve(folder));
  const { name = 'unreadable', version = '1.0.0' } = chart instanceof ChartError ? {} : chart;
  const props = { name: 'rel', namespace: 'default', repository: 'https://charts.example', chart: name, version };
  const settings = { target: DEFAULT_TARGET, crds: [], acknowledgements: [], rules: [] };
  const release = { props, layers: [{ values, sensitive: false }], chartCopy: path.resolve(folder) };
  return check([{ origin: { owner: path.basename(folder), settings }, release }]);
}
