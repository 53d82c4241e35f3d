import { Release } from '@cdktf/provider-helm/lib/release';
import * as fs from 'node:fs';
import * as http from 'node:http';
import type { AddressInfo } from 'node:net';
import * as path from 'node:path';
import { NEWER_PROVIDERS, testsUseNewerProviders } from '../../../scripts/cluster/newer-providers';
import { succeeded } from '../../../scripts/cluster/run';
import {
  CHART_VERDICTS,
  type ChartVerdicts,
  NEWER_CHART_VERDICTS,
  onHelmProvider,
  rowsOf,
} from '../../unit/rules/helm/chart-verdicts';
import { chartArchive, chartFolder, localRelease, release, summaryOf } from '../../support/charts';
import { useCluster } from '../../support/cluster';
import { CORPUS, describeWithCorpus } from '../../support/corpus';
import { errorsOf } from '../../support/stack';

const cluster = useCluster();
let releases = 0;
const onProvider = (input) => (testsUseNewerProviders ? onHelmProvider(NEWER_PROVIDERS.helm, input) : input);

/** Applies raw releases, all at once, and compares which of them get installed with what synth says. */
async function expectProviderToAgree(entries: readonly ChartVerdicts[]) {
  const rows = entries.flatMap((entry) => {
    const folder = chartFolder(entry.chart);
    return rowsOf(entry).map((row) => ({ ...row, chart: entry.chart, folder, name: `r${releases++}` }));
  });
  const workspace = cluster.workspace();
  workspace.synth((stack) => {
    for (const { name, folder, values } of rows) {
      const document = JSON.stringify(values);
      new Release(stack, name, { name, chart: folder, values: [document], wait: false });
    }
  });
  await workspace.apply();
  const state = succeeded(await workspace.terraform(['state', 'list'])).stdout.split('\n');
  const verdicts = (isTaken) => Object.fromEntries(rows.map((row) => [row.title, isTaken(row)]));
  const provider = verdicts(({ name }) => state.includes(`helm_release.${name}`));
  expect(verdicts(({ isTaken }) => isTaken)).toEqual(provider);
  expect(verdicts(({ chart, values }) => errorsOf(onProvider(localRelease(chart, { values }))).length === 0)).toEqual(
    provider,
  );
}

test('on small charts, the verdict is the provider’s', () =>
  expectProviderToAgree(testsUseNewerProviders ? NEWER_CHART_VERDICTS : CHART_VERDICTS));

describeWithCorpus('on real schemas', () => {
  const real = (name: string) => {
    const read = (file: string) => fs.readFileSync(path.join(CORPUS, 'chart-values', name, file), 'utf8');
    return { title: name, chart: { defaults: read('values.yaml'), schema: read('values.schema.json') } };
  };

  test('the verdict is the provider’s', () =>
    expectProviderToAgree([
      {
        ...real('cert-manager'),
        taken: [
          {},
          { crds: { enabled: true }, replicaCount: 2, extraArgs: ['--a=b,c'] },
          { global: { logLevel: 4, ofAnotherChart: 1 }, podLabels: { team: 'a' }, image: { tag: 'v1' } },
          { webhook: { resources: { limits: { cpu: 1 } }, securePort: null }, prometheus: null },
        ],
        refused: [
          { extraArg: [] },
          { extraArgs: '[--a]' },
          { crds: { enabled: 'true' } },
          { replicaCount: '2' },
          { image: { tag: 1 } },
          { image: { tag: null } },
          { webhook: { timeoutSecond: 5 } },
        ],
      },
      {
        ...real('prometheus'),
        taken: [{}, { server: { retention: '30d', remoteWrite: [{ url: 'https://metrics.example' }] } }, { mine: 1 }],
        refused: [
          { server: { retention: 30 } },
          { server: { replicaCount: 1.5 } },
          { rbac: { create: 'false' } },
          { server: { remoteWrite: {} } },
        ],
      },
    ]));
});

test('a chart from a repository installs, and is checked against its copy', async () => {
  const chartCopy = chartArchive({
    defaults: { greeting: 'hello' },
    schema: { properties: { greeting: { type: 'string' } } },
    template:
      'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: served}\ndata: {greeting: {{ quote .Values.greeting }}}',
  });
  const index = {
    apiVersion: 'v1',
    entries: { shop: [{ apiVersion: 'v2', name: 'shop', version: '1.0.0', urls: ['shop.tgz'] }] },
  };
  const server = http.createServer(({ url }, response) => {
    response.end(url === '/index.yaml' ? JSON.stringify(index) : fs.readFileSync(chartCopy));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  try {
    const props = { repository: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, chartCopy, wait: false };
    expect(summaryOf(release({ ...props, values: { greting: 'hi' } }))).toEqual(['error misspelt-value greting']);
    expect(summaryOf(release({ ...props, values: { greeting: 1 } }))).toEqual(['error wrong-type greeting']);

    await cluster.workspace().deploy(release({ ...props, values: { greeting: 'a,b' } }));
    expect((await cluster.get('v1', 'ConfigMap', 'served')).data).toEqual({ greeting: 'a,b' });
  } finally {
    server.closeAllConnections();
    server.close();
  }
});
