import { describeChart, remoteChartOf } from '../helm/chart/remote-chart';
import { isBuiltinGroup } from '../kubernetes/kind';
import type { CheckedObject } from '../rules/checked-object';
import type { CheckedInput } from './check-resource';
import { objectsOf } from './objects-of';

/** What went unchecked for want of something that `pull` can fetch. What depends on a token is not among it. */
export interface Skipped {
  /** Such as `redis 23.1.1`. */
  readonly charts: readonly string[];
  /** Such as `Certificate.cert-manager.io`. */
  readonly kinds: readonly string[];
  /** A chart at hand may bring the CRDs of those kinds, but there was no helm to render it. */
  readonly needsHelm?: true;
  /** The charts at hand that were not rendered, since SAFE_K8S_HELM is off. Their objects give no order then. */
  readonly unrendered?: readonly string[];
  readonly clusters: readonly string[];
  /** The types of the resources that an audit can't read as objects. No `pull` helps there. */
  readonly resourceTypes?: readonly string[];
  /** The folders of those that `check` could not build from the repository alone. */
  readonly kustomizations?: readonly string[];
}

function kindWithoutCrd({ kind: { origin }, identity, context }: CheckedObject): string | never[] {
  const { apiVersion, group, kind } = identity;
  if (origin !== 'unknown' || group === undefined || kind === undefined || isBuiltinGroup(group)) return [];
  return context.target.cluster?.withoutCrd.has(`${apiVersion}/${kind}`) ? [] : `${kind}.${group}`;
}

function chartNotPulled({ release }: CheckedInput): string | never[] {
  const chart = release && (release.chartCopy ?? release.pulledChart) === undefined && remoteChartOf(release);
  return chart ? describeChart(chart) : [];
}

function lacksHelm({ chart }: CheckedInput): boolean {
  const outcome = chart?.renderer.first().outcome;
  return outcome === 'off' || outcome === 'no-helm';
}

export function skippedIn(inputs: readonly CheckedInput[]): Skipped {
  const sorted = (names: string[]): string[] => [...new Set(names)].sort();
  const unread = inputs.flatMap(({ input: { resource, objects, release } }) =>
    resource?.raw && !objects?.length && !release ? resource.type : [],
  );
  const kinds = sorted(inputs.flatMap(objectsOf).flatMap(kindWithoutCrd));
  const unrendered = inputs.flatMap(({ chart }) =>
    chart?.renderer.first().outcome === 'off' ? chart.renderer.chart.name : [],
  );
  return {
    ...(unrendered.length > 0 && { unrendered: sorted(unrendered) }),
    ...(unread.length > 0 && { resourceTypes: sorted(unread) }),
    charts: sorted(inputs.flatMap(chartNotPulled)),
    kinds,
    ...(kinds.length > 0 && inputs.some(lacksHelm) && { needsHelm: true }),
    clusters: sorted(inputs.flatMap(({ input }) => input.origin.settings.target.clusterNotPulled ?? [])),
  };
}
