import type { Chart } from '../chart';
import type { ResolvedValues } from '../values/resolve';
import { type ChartDocument, documentsInFile } from './documents';

const ofChart = new WeakMap<Chart, ChartDocument[]>();

function ownDocuments(chart: Chart): ChartDocument[] {
  const documents =
    ofChart.get(chart) ??
    [...chart.files]
      .filter(([name]) => name.startsWith('crds/') && /\.(?:ya?ml|json)$/i.test(name))
      .flatMap(([name, content]) => documentsInFile(name, content.toString('utf8')));
  ofChart.set(chart, documents);
  return documents;
}

/** What crds/ holds in a chart and its enabled subcharts. These files are no templates, so this needs no `helm`. */
export function crdsFolderOf({ charts }: ResolvedValues): ChartDocument[] {
  return charts.flatMap(({ chart, path }) => {
    const prefix = path.map((key) => `charts/${key}/`).join('');
    return ownDocuments(chart).map((document) => ({ ...document, file: prefix + document.file }));
  });
}
