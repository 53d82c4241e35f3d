import { type Reporter, SILENT } from '../../core/finding';
import { fingerprint, quote } from '../../core/value';
import { ChartError } from '../../helm/chart/chart-error';
import { remoteChartOf } from '../../helm/chart/remote-chart';
import { isInRange } from '../../helm/chart/version';
import { kubeVersionFor } from '../../helm/render/capabilities';
import { INSTALL_HELM } from '../../helm/render/helm-template';
import { ChartValueInfo } from '../../helm/usage/chart-value-info';
import { providerHasFault } from '../../providers/versions';
import type { Crd } from '../../schema/crd';
import { Field } from '../../schema/field';
import { checkInterpolation } from '../operation/interpolation';
import { checkAgainstSchemas, schemaOf } from './against-schema';
import { findChart, reportChartError } from './find-chart';
import { checkProps } from './props';
import { type CheckedChart, checkRendered, crdsRenderedBy, type ObjectCheck } from './rendered';
import { RenderComparison } from '../../helm/render/comparison';
import { RenderFindings } from './rendered/findings';
import { helmMissing } from './rendered/rules';
import { type ReleaseInCluster, Renderer } from '../../helm/render/renderer';
import { duplicateRelease, invalidChart } from './rules';
import { SuppliedValues } from './supplied-values';
import { checkTemplated } from './templated';
import { checkUnusedValues } from './unused-values';
import { checkKeysAndStrings, checkWithoutChart } from './values';

export interface CheckedRelease extends ReleaseInCluster {
  /** It has `count` or `forEach`, so it may not exist at all. */
  readonly conditional: boolean;
  readonly construct: string;
  /** A value's path starts at the top of the values; a prop's path is its name. */
  readonly reporter: Reporter;
}

/** Checks a release's props and values, and what its chart renders where that is available. */
export function checkRelease(release: CheckedRelease, checkObject: ObjectCheck): CheckedChart | undefined {
  const { reporter, target } = release;
  const props = Field.root(release.props, undefined, { reporter, target, confidential: false });
  checkProps(props);
  const chart = findChart(props, release);
  const values = new SuppliedValues(release.layers, reporter);
  checkInterpolation(values.merged, {
    report: (rule, path, message, fix, options) => values.report(rule, path, message, fix, options?.severity),
  });
  if (chart === undefined) {
    const cure = remoteChartOf(release) ? 'Run "npx cdktf-safe-k8s pull".' : 'Give chartCopy.';
    reporter.unchecked([], `Synth has no copy of the chart, so the values are not checked against it. ${cure}`);
    checkWithoutChart(values);
    return undefined;
  }
  const renderer = new Renderer(chart, release);
  const { resolved } = renderer;
  if (kubeVersionFor(chart, target) === undefined) {
    const version = target.cluster?.version ?? `1.${target.kubernetes}`;
    const message = `The chart's kubeVersion is ${quote(chart.kubeVersion)}, so Helm refuses to install it on Kubernetes ${version}.`;
    const fix = isInRange(version.replace(/-.*/, ''), chart.kubeVersion)
      ? 'end each version in that range with -0: Helm takes a version with a suffix for a pre-release.'
      : "use another version of the chart, or name your cluster's version with Checks.of(app).targetKubernetes().";
    props.get('chart').report(invalidChart, message, fix);
  }
  for (const schema of resolved.charts.map((installed) => schemaOf(installed.chart, target))) {
    const field = props.get(release.localChart ? 'chart' : 'chartCopy');
    if (schema instanceof ChartError) reportChartError(field, schema);
    else if (schema?.httpReference && providerHasFault(target, 'httpSchemaRefFails')) {
      const message = `The chart's values.schema.json refers to ${schema.httpReference}, which Helm provider ${target.providers.helm} fails to fetch.`;
      field.report(invalidChart, message, 'use another version of the provider, such as 3.1.1.');
    }
  }
  return values.withErrorsFirst(() => {
    checkAgainstSchemas(resolved, values, target);
    const renders = RenderComparison.of(renderer);
    const top = ChartValueInfo.top(chart);
    const unknownKeys = checkKeysAndStrings(top, values, renders);
    checkTemplated(top, values, renderer);
    const checked = checkRendered(renderer, new RenderFindings(values, release.layers, reporter), checkObject);
    checkUnusedValues(unknownKeys, values, renders);
    return checked;
  });
}

/** It reports nothing. */
function rendererOf(release: ReleaseInCluster): Renderer | undefined {
  const context = { reporter: SILENT, target: release.target, confidential: false };
  const chart = findChart(Field.root(release.props, undefined, context), release);
  return chart && new Renderer(chart, release);
}

/** The CRDs that a release installs. */
export function crdsOfRelease(release: ReleaseInCluster): Crd[] {
  const renderer = rendererOf(release);
  return renderer ? crdsRenderedBy(renderer) : [];
}

/** Has Helm render the releases side by side, so that their checks find the renders done or under way. */
export function startRenders(releases: readonly ReleaseInCluster[]): void {
  const started = releases.flatMap((release) => rendererOf(release)?.start() ?? []);
  for (const renderer of started) renderer.upgrade()?.start();
}

/** Takes all releases of one cluster. */
export function checkAcrossReleases(releases: readonly CheckedRelease[]): void {
  const first = new Map<string, CheckedRelease>();
  for (const release of releases) {
    const { name, namespace } = release.props;
    if (release.conditional || !name) continue;
    const key = fingerprint([name, namespace ?? 'default']);
    const other = first.get(key);
    if (other === undefined) first.set(key, release);
    else {
      const message = `${other.construct} installs a release of this name in this namespace too.`;
      release.reporter.report(duplicateRelease, ['name'], message, 'give one of them another name or namespace.');
    }
  }
}

/** Takes all releases of one stack, and warns once for them all. */
export function checkHelmPresent(inputs: readonly { release?: CheckedRelease; chart?: CheckedChart }[]): void {
  const unrendered = inputs.flatMap(({ release, chart }) => {
    const render = chart?.renderer.first();
    return release && render?.outcome === 'no-helm' ? [{ release, reason: render.reason }] : [];
  });
  const [first] = unrendered;
  const names = unrendered.map(({ release }) => String(release.props.name)).join(', ');
  first?.release.reporter.report(
    helmMissing,
    [],
    `Synth can't render charts: ${first.reason}. So it has not checked the objects that these releases install, ` +
      `nor found the CRDs and the data in their templates: ${names}. ` +
      'Nor can it tell what they wait for or what waits for them, so the order of resources and stacks may differ where helm is.',
    INSTALL_HELM,
  );
}
