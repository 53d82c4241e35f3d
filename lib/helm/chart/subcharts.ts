import type { Chart, Dependency } from './index';
import { isInRange } from './version';

/** A subchart under the key that its values go under. */
export interface Subchart {
  readonly key: string;
  /** Undefined where Chart.yaml lists it and charts/ lacks it. */
  readonly chart: Chart | undefined;
}

/** A chart in charts/ that no dependency matches, by name and version, is installed under its own name. */
export function subchartsOf({ dependencies = [], subcharts }: Chart): Subchart[] {
  const matches = (dependency: Dependency, chart: Chart): boolean =>
    dependency.name === chart.name && isInRange(chart.version, dependency.version);
  const unlisted = subcharts.filter((chart) => !dependencies.some((dependency) => matches(dependency, chart)));
  const listed = dependencies.flatMap((dependency) => {
    const chart = subcharts.find((candidate) => matches(dependency, candidate));
    const isUnlisted = chart === undefined && subcharts.some(({ name }) => name === dependency.name);
    return isUnlisted ? [] : [{ key: dependency.key, chart }];
  });
  return [...unlisted.map((chart) => ({ key: chart.name, chart })), ...listed];
}
