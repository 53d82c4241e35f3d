/** Answers the command line, which runs the app to learn what it holds. */
import type { App, TerraformStack } from 'cdktf';
import { skippedIn } from '../../check/skipped';
import { shownPath } from '../../core/files';
import { oncePer } from '../../core/once';
import { remoteChartOf } from '../../helm/chart/remote-chart';
import { type KnownChart, type ReportRequest, toJson, writeReport } from '../../project/app-report';
import type { Crd } from '../../schema/crd';
import type { StackResult } from '../check-app';
import type { CheckedResource } from '../checked-resource';
import { StackClusters } from '../read/clusters';
import { chartToPull } from './chart-to-pull';
import { providersUsedBy } from './providers';

function knownChart({ release }: CheckedResource): KnownChart | never[] {
  const location = release?.localChart ?? release?.chartCopy ?? release?.pulledChart;
  if (release === undefined || location === undefined) return [];
  const relative = shownPath(location);
  return {
    location,
    names: release.localChart ? [relative, `./${relative}`] : [remoteChartOf(release)?.chart ?? []].flat(),
  };
}

const distinct = <T>(items: readonly T[]): T[] => [
  ...new Map([...new Set(items)].map((item) => [toJson(item), item])).values(),
];

function knownCrds(results: readonly StackResult[], resources: readonly CheckedResource[]): Crd[] {
  const given = [...new Set(resources.map(({ input }) => input.origin.settings))].flatMap(({ crds }) => crds);
  return distinct([...(results[0]?.app.crds() ?? []), ...given]);
}

/** Writes the report. Unless it is to synthesize, the process ends, so that nothing after `app.synth()` touches the real output. */
export function answerCommandLine(app: App, request: ReportRequest, checkAll: () => StackResult[]): StackResult[] {
  // The App was given a scratch folder, and the path of a chart may lead out of the real one.
  if (!request.synthesizes && app.outdir === process.env.CDKTF_OUTDIR) Object.assign(app, { outdir: request.outdir });
  const results = checkAll();
  const resources = results.flatMap((result) => [...result.resources, ...result.audited]);
  const clustersOf = oncePer((stack: TerraformStack) => new StackClusters(stack));
  const clustersIn = ({ resource }: CheckedResource): StackClusters => clustersOf(resource.cdktfStack);
  const withoutCopy = resources.filter(({ release }) => release && !release.localChart && !release.chartCopy);
  writeReport(request, {
    stacks: results.length,
    findings: results.flatMap((result) => result.findings),
    acknowledged: results.flatMap((result) => result.acknowledged),
    unchecked: results.flatMap((result) => result.unchecked),
    skipped: skippedIn(resources),
    chartsToPull: withoutCopy.flatMap((each) => chartToPull(each, clustersIn(each).providerOf(each.resource)) ?? []),
    unresolvedCharts: withoutCopy.flatMap(({ release }) =>
      release && !remoteChartOf(release) ? release.construct : [],
    ),
    charts: distinct(resources.flatMap(knownChart)),
    crds: request.withCrds ? knownCrds(results, resources) : [],
    providers: results.flatMap((result) => providersUsedBy(result.resources, clustersIn)),
  });
  return request.synthesizes ? results : process.exit(0);
}
