import type { Reporter } from '../../core/finding';
import type { Target } from '../../core/target';
import { fingerprint } from '../../core/value';
import { ChartError } from '../../helm/chart/chart-error';
import type { ReleaseSpec } from '../../helm/release';
import { ChartValueInfo } from '../../helm/usage/chart-value-info';
import { resolveValues } from '../../helm/values/resolve';
import { providerHasFault } from '../../providers/versions';
import { Field } from '../../schema/field';
import { checkAgainstSchemas } from './against-schema';
import { findChart, reportChartError } from './find-chart';
import { checkProps } from './props';
import { duplicateRelease, invalidChart } from './rules';
import { SuppliedValues } from './supplied-values';
import { checkAgainstTemplates, checkWithoutChart } from './values';

export interface CheckedRelease extends ReleaseSpec {
  /** Releases can clash only where this is the same: it stands for their provider. */
  readonly cluster: string;
  /** It has `count` or `forEach`, so it may not exist at all. */
  readonly conditional: boolean;
  readonly construct: string;
  readonly target: Target;
  /** A value's path starts at the top of the values; a prop's path is its name. */
  readonly reporter: Reporter;
}

/** Checks a release's props and values, against its chart where that is at hand. */
export function checkRelease(release: CheckedRelease): void {
  const { reporter, target } = release;
  const props = Field.root(release.props, undefined, { reporter, target, confidential: false });
  checkProps(props);
  const chart = findChart(props, release);
  const values = new SuppliedValues(release.layers, reporter);
  if (chart === undefined) {
    reporter.unchecked([], 'The chart is not at hand, so the values are not checked against it. Give chartCopy.');
    return checkWithoutChart(values);
  }
  const resolved = resolveValues(
    chart,
    release.layers.map((layer) => layer.values),
  );
  for (const { schema } of resolved.charts.map((installed) => installed.chart)) {
    const field = props.get(release.localChart ? 'chart' : 'chartCopy');
    if (schema instanceof ChartError) reportChartError(field, schema);
    else if (schema?.httpReference && providerHasFault(target, 'httpSchemaRefFails')) {
      const message = `The chart's values.schema.json refers to ${schema.httpReference}, which Helm provider ${target.providers.helm} fails to fetch.`;
      field.report(invalidChart, message, 'use another version of the provider, such as 3.1.1.');
    }
  }
  checkAgainstSchemas(resolved, values);
  checkAgainstTemplates(ChartValueInfo.top(chart), values);
}

/** Takes all releases of one stack. */
export function checkAcrossReleases(releases: readonly CheckedRelease[]): void {
  const first = new Map<string, CheckedRelease>();
  for (const release of releases) {
    const { name, namespace } = release.props;
    if (release.conditional || !name) continue;
    const key = fingerprint([release.cluster, name, namespace ?? 'default']);
    const other = first.get(key);
    if (other === undefined) first.set(key, release);
    else {
      const message = `${other.construct} installs a release of this name in this namespace too.`;
      release.reporter.report(duplicateRelease, ['name'], message, 'give one of them another name or namespace.');
    }
  }
}
