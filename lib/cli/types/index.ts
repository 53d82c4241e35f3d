import { shownPath } from '../../core/files';
import { loadChart } from '../../helm/chart';
import { ChartError } from '../../helm/chart/chart-error';
import type { AppReport, KnownChart } from '../../project/app-report';
import { formatSkipped } from '../../report/skipped';
import { counted } from '../../report/words';
import { save } from '../files';
import { progress } from '../output';
import { Project } from '../project';
import { ValuesTypes } from './chart-values';
import { declareKinds } from './custom-resources';
import { block, literal, pascalCase, union } from './declarations';

/** The declarations, and the types of the values by each text that a release's `chart` may be. */
function declareValues(charts: readonly KnownChart[]): {
  lines: string[];
  values: Map<string, string[]>;
  count: number;
} {
  const types = new ValuesTypes();
  const values = new Map<string, string[]>();
  let count = 0;
  for (const { names, location } of charts) {
    const chart = loadChart(location);
    if (chart instanceof ChartError) {
      progress(`Left out a chart. ${chart.message}`);
      continue;
    }
    count++;
    const offered = types.ofChart(chart, pascalCase(chart.name)).map((name) => `charts.${name}`);
    for (const name of offered.length > 0 ? new Set([chart.name, ...names]) : []) {
      values.set(name, [...(values.get(name) ?? []), ...offered]);
    }
  }
  return { lines: block('export declare namespace charts', types.interfaces.lines), values, count };
}

const entries = (types: ReadonlyMap<string, string[]>): string[] =>
  [...types].map(([key, names]) => `${literal(key)}: ${union(names)};`);

export function printTypes({ crds, charts }: Pick<AppReport, 'crds' | 'charts'>): { text: string; summary: string } {
  const [forKinds, forCharts] = [declareKinds(crds), declareValues(charts)];
  const lines = [
    '// Written by "cdktf-safe-k8s types". Do not edit.',
    '/* eslint-disable */',
    "import type { fieldTypes as f, k8s } from 'cdktf-safe-k8s';",
    ...block("declare module 'cdktf-safe-k8s'", [
      ...block('interface CustomKinds', entries(forKinds.kinds)),
      ...block('interface ChartValues', entries(forCharts.values)),
    ]),
    ...forKinds.lines,
    ...forCharts.lines,
  ];
  const summary = `${counted(crds.length, 'CRD')} and ${counted(forCharts.count, 'chart')}`;
  return { text: `${lines.join('\n')}\n`, summary };
}

export function typesCommand(): void {
  const project = Project.find();
  const report = project.runApp({ withCrds: true });
  const { text, summary } = printTypes(report);
  save(project.folder, project.folder.types, text);
  progress(`Wrote the types of ${summary} to ${shownPath(project.folder.types)}.`);
  const skipped = formatSkipped(report.skipped);
  if (skipped !== undefined) progress(skipped.replace('Not checked', 'No types'));
}
