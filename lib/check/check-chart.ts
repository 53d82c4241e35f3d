import { SILENT } from '../core/finding';
import type { ReleaseInCluster } from '../helm/render/renderer';
import type { CheckedChart, CheckedRelease } from '../rules/helm';
import { helmChecks } from '../rules/helm/lazy';
import type { Crd } from '../schema/crd';
import { checkObject, type ObjectContext } from './check-object';
import type { CheckedInput } from './check-resource';
import type { Input } from './input';
import { withLiteralValues } from './literal-names';

const releasesOf = ({ release, origin: { settings } }: Input): ReleaseInCluster[] =>
  release ? [{ ...release, target: settings.target, crds: settings.crds }] : [];

/** The CRDs that an input's chart installs, from crds/ and from its templates. */
export function crdsOfChart(input: Input): Crd[] {
  return releasesOf(input).flatMap((release) => helmChecks().crdsOfRelease(withLiteralValues(release)));
}

/** One chart alone gains nothing from a render in the background. */
export function startRenders(inputs: readonly Input[]): void {
  const releases = inputs
    .flatMap(releasesOf)
    .filter((release) => release.localChart ?? release.chartCopy ?? release.pulledChart)
    .flatMap((release) => [...new Set([withLiteralValues(release), release])]);
  if (releases.length > 1) helmChecks().startRenders(releases);
}

/** Checks a release, and each object that its chart renders as any other. */
function checkChart(release: CheckedRelease, around: ObjectContext): CheckedChart | undefined {
  const defaultNamespace = release.props.namespace || 'default';
  return helmChecks().checkRelease(release, ({ mayBeAbsent, ...rendered }, reporter) => {
    const conditional = around.conditional || mayBeAbsent;
    return checkObject({ ...rendered, delivery: 'rendered', defaultNamespace }, reporter, { ...around, conditional });
  });
}

/** The findings come from the render with the stated names. Only the output needs the one with their references. */
export function checkCharts(
  release: CheckedRelease,
  around: ObjectContext,
): Pick<CheckedInput, 'chart' | 'namedChart'> {
  const named = withLiteralValues(release);
  const namedChart = checkChart(named, around);
  return { namedChart, chart: named === release ? namedChart : checkChart({ ...release, reporter: SILENT }, around) };
}
