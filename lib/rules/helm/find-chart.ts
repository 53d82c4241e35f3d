import * as path from 'node:path';
import { type Chart, loadChart } from '../../helm/chart';
import { ChartError } from '../../helm/chart/chart-error';
import { localDependenciesOf } from '../../helm/chart/local-chart';
import { subchartsOf } from '../../helm/chart/subcharts';
import { isExactVersion, isSameVersion } from '../../helm/chart/version';
import type { ReleaseSpec } from '../../helm/release';
import type { Field } from '../../schema/field';
import { conflictingFields } from '../builtin/rules';
import { chartVersion, invalidChart, wrongChartCopy } from './rules';
import { checkRemoteSource, readReference } from './source';

export function reportChartError(field: Field, { message, fix, source }: ChartError): void {
  field.report(invalidChart, message, fix, { source });
}

function open(field: Field, location: string): Chart | undefined {
  const chart = loadChart(location);
  if (chart instanceof ChartError) reportChartError(field, chart);
  else if (!chart.isLibrary) return chart;
  else
    field.report(
      invalidChart,
      `${chart.name} is a library chart, which Helm does not install.`,
      'install a chart that depends on it.',
    );
  return undefined;
}

function checkLocal(props: Field, chart: Chart, location: string): void {
  const [version, verify] = [props.get('version'), props.get('verify')];
  if (version.text !== undefined && !isSameVersion(version.text, chart.version)) {
    const message = `The local chart has the version ${chart.version}, and the provider refuses to plan any other.`;
    version.report(chartVersion, message, 'leave version out.');
  }
  if (verify.boolean === true && !location.endsWith('.tgz')) {
    verify.report(
      conflictingFields,
      'Helm verifies only a packaged chart.',
      'leave verify out, or give the signed .tgz.',
    );
  }
  const missing = subchartsOf(chart).filter((sub) => sub.chart === undefined);
  if (missing.length === 0) return;
  if (!props.get('dependencyUpdate').isEmpty) {
    // Helm now fetches every dependency.
    for (const folder of localDependenciesOf(location)) {
      const dependency = loadChart(path.resolve(location, folder));
      if (!(dependency instanceof ChartError)) continue;
      const message = `Helm can't read the dependency at file://${folder}. ${dependency.message}`;
      const fix = 'correct that chart, or its repository in Chart.yaml.';
      props.get('chart').report(invalidChart, message, fix, { source: dependency.source });
    }
  } else {
    const message = `The chart depends on ${missing.map(({ key }) => key).join(', ')}, which its charts/ folder lacks.`;
    props
      .get('chart')
      .report(invalidChart, message, 'run `helm dependency build` on the chart, or set dependencyUpdate: true.');
  }
}

/** Reports a copy of another chart or version. */
function isTrueCopy(props: Field, copy: Chart): boolean {
  const [field, chart, version] = [props.get('chartCopy'), props.get('chart').text ?? '', props.get('version')];
  const { name, tag } = readReference(chart);
  const wanted = [version.text, tag].find((text) => text !== undefined && isExactVersion(text));
  if ((name && name !== copy.name) || (wanted !== undefined && !isSameVersion(wanted, copy.version))) {
    const message = `The copy is ${copy.name} ${copy.version}, and the release installs ${[name, wanted].join(' ').trim()}.`;
    field.report(wrongChartCopy, message, 'fetch the copy again with `helm pull`, at the version of the release.');
    return false;
  }
  if (!name || wanted === undefined) field.unchecked('The copy is taken to be the chart that the release installs.');
  if (
    version.text === wanted &&
    wanted !== undefined &&
    wanted !== copy.version &&
    `${props.get('repository').text ?? chart}`.startsWith('oci://')
  ) {
    const message = `A registry's tags are exact, and this chart calls itself ${copy.version}.`;
    version.report(chartVersion, message, `write '${copy.version}'.`, { severity: 'warning' });
  }
  return true;
}

/** Checks where the chart comes from, and gives the chart if values can be checked against it. */
export function findChart(props: Field, { localChart, chartCopy, pulledChart }: ReleaseSpec): Chart | undefined {
  if (localChart !== undefined) {
    const chart = open(props.get('chart'), localChart);
    if (chart !== undefined) checkLocal(props, chart, localChart);
    if (chartCopy !== undefined) {
      const message = 'The chart is local, so the values are checked against it and not against this copy.';
      props.get('chartCopy').report(conflictingFields, message, 'leave chartCopy out.', { severity: 'warning' });
    }
    return chart;
  }
  if (pulledChart !== undefined) {
    const chart = open(props.get('chart'), pulledChart);
    checkRemoteSource(props, chart?.version);
    return chart;
  }
  const copy = chartCopy === undefined ? undefined : open(props.get('chartCopy'), chartCopy);
  checkRemoteSource(props, copy?.version);
  return copy && isTrueCopy(props, copy) ? copy : undefined;
}
