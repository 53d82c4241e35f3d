import { assertArgument, assertOptions } from '../../core/arguments';
import { isRecord, type ValueMap } from '../../core/value';
import { loadChart } from '../../helm/chart';
import { ChartError } from '../../helm/chart/chart-error';
import { DEFAULT_TARGET } from '../../providers/versions';
import { crdsRenderedBy } from '../../rules/helm/rendered';
import { INSTALL_HELM } from '../../helm/render/helm-template';
import { Renderer } from '../../helm/render/renderer';
import { helmMissing } from '../../rules/helm/rendered/rules';
import { invalidChart } from '../../rules/helm/rules';
import { noCrdFound } from '../../rules/props/rules';
import type { Crd } from '../../schema/crd';
import type { ConstructOrigin } from '../construct-origin';
import { deferFinding } from '../emit/register';
import { resolvePath } from '../stack-tree';

/** A chart whose CRDs {@link Checks.addCrds} takes, from its crds/ folder and from its templates. */
export interface ChartSource {
  /** A folder or a .tgz. */
  readonly chart: string;
  /**
   * Literal values that make the chart render its CRDs. By default, none.
   * @example `{ crds: { enabled: true } }`
   */
  readonly values?: Readonly<Record<string, unknown>>;
}

/** What goes wrong becomes a finding of the origin's construct. */
export function loadChartCrds(source: ChartSource, origin: ConstructOrigin): Crd[] {
  assertOptions('addCrds', source, { chart: 'string', values: 'object' });
  assertArgument(Boolean(source.chart), 'addCrds takes the path of a chart as chart', source.chart);
  assertArgument(isRecord(source.values ?? {}), 'addCrds takes a map as values', source.values);
  const chart = loadChart(resolvePath(origin.owner, source.chart));
  if (chart instanceof ChartError) {
    deferFinding(origin, { rule: invalidChart, message: chart.message, fix: chart.fix, source: chart.source });
    return [];
  }
  const layers = [{ values: JSON.parse(JSON.stringify(source.values ?? {})) as ValueMap, sensitive: false }];
  const props = { name: 'crds', namespace: 'default' };
  const renderer = new Renderer(chart, { props, layers, target: DEFAULT_TARGET });
  const [crds, render] = [crdsRenderedBy(renderer), renderer.first()];
  if (render.outcome === 'no-helm') {
    const message = `Synth can't render ${chart.name}: ${render.reason}. So it knows only the CRDs in its crds/ folder.`;
    deferFinding(origin, { rule: helmMissing, message, fix: INSTALL_HELM });
  } else if (crds.length === 0 && render.outcome !== 'off') {
    const outcome = render.outcome === 'failed' ? 'fails to render' : 'renders none';
    const why = 'reason' in render ? `was not rendered: ${render.reason}` : `${outcome} with these values`;
    const fix = 'give the values that it needs, such as values: { crds: { enabled: true } }.';
    deferFinding(origin, { rule: noCrdFound, message: `${chart.name} has no CRD in crds/, and ${why}.`, fix });
  }
  return crds;
}
