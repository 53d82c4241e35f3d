import { Release } from '@cdktf/provider-helm/lib/release';
import { DataResource, TerraformVariable } from 'cdktf';
import { Checks, escapeTpl, SafeHelmRelease } from 'cdktf-safe-k8s';
import { chartFolder, type ChartParts, localRelease, release, REMOTE } from '../../../support/charts';
import type { RuleCase } from '../../../support/rule-case';
import { folderWith } from '../../../support/stack';

const SHOP: ChartParts = {
  defaults: { ingress: { enabled: false }, limits: { cpu: '100m' }, summary: '' },
  template: '{{ if .Values.ingress.enabled }}{{ toYaml .Values.limits }}{{ tpl .Values.summary . }}{{ end }}',
  files: {
    'templates/NOTES.txt': 'Log in with {{ .Values.password }}. {{ if .Values.token }}It has a token.{{ end }}',
  },
};

const shop = (values: object) => localRelease(SHOP, { values });

const alerting = (summary: string) =>
  localRelease({ defaults: { summary: '' }, template: '# {{ tpl .Values.summary . }}' }, { values: { summary } });

const withFile = (text: string) => (stack) =>
  release({ valuesFiles: [`${folderWith({ 'values.yaml': text })}/values.yaml`] })(stack);

const withCopy = (version: string) => (stack) => release({ chartCopy: chartFolder({ meta: { version } }) })(stack);

const twice = (namespace: string) => (stack) => {
  release({})(stack);
  new SafeHelmRelease(stack, 'second', { name: 'shop', namespace, ...REMOTE });
};

const audited = (entry: { name: string; value: string; type?: string }) => (stack) => {
  Checks.of(stack).audit({ failOnError: true });
  new Release(stack, 'raw', { name: 'shop', ...REMOTE, set: [entry] });
};

export const cases: RuleCase[] = [
  {
    title: 'labels to relabel, in a string',
    rule: 'list-as-string',
    path: 'relabel[0].source_labels',
    refused: release({ values: { relabel: [{ source_labels: '[__name__]' }] } }),
    accepted: release({ values: { relabel: [{ source_labels: ['__name__'] }] } }),
  },
  {
    title: 'YAML text for a map',
    rule: 'map-as-string',
    path: 'limits',
    refused: shop({ limits: 'cpu: 200m\n' }),
    accepted: shop({ limits: { cpu: '200m' } }),
  },
  {
    title: '"false" for a switch',
    rule: 'bool-as-string',
    path: 'ingress.enabled',
    refused: shop({ ingress: { enabled: 'false' } }),
    accepted: shop({ ingress: { enabled: false } }),
  },
  {
    title: 'a key that lacks a letter',
    rule: 'misspelt-value',
    path: 'ingress.enable',
    refused: shop({ ingress: { enable: true } }),
    accepted: shop({ ingress: { enabled: true } }),
  },
  {
    title: 'a key of another chart',
    rule: 'unknown-value',
    path: 'installCRDs',
    refused: shop({ installCRDs: true }),
    accepted: shop({ token: 'no default, but read' }),
  },
  {
    title: "Prometheus's template in a value that the chart renders",
    rule: 'template-in-value',
    path: 'summary',
    refused: alerting('{{ $labels.job }} is down'),
    accepted: alerting(escapeTpl('{{ $labels.job }} is down')),
    helm: 'real',
  },
  {
    title: 'a values file of two documents',
    rule: 'extra-values-document',
    path: 'valuesFiles',
    refused: withFile('replicas: 1\n---\nreplicas: 2\n'),
    accepted: withFile('---\nreplicas: 2\n---\n'),
  },
  {
    title: 'a library chart',
    rule: 'invalid-chart',
    path: 'chart',
    refused: localRelease({ meta: { type: 'library' } }, {}),
    accepted: localRelease({ meta: { type: 'application' } }, {}),
  },
  {
    title: 'a copy of an older version',
    rule: 'wrong-chart-copy',
    path: 'chartCopy',
    refused: withCopy('0.9.0'),
    accepted: withCopy('1.0.0'),
  },
  {
    title: "a repository's alias beside its URL",
    rule: 'chart-source',
    path: 'chart',
    refused: release({ chart: 'stable/shop' }),
    accepted: release({ chart: 'shop' }),
  },
  {
    title: 'a range of versions',
    rule: 'chart-version',
    path: 'version',
    refused: release({ version: '^1.0.0' }),
    accepted: release({ version: 'v1.0.0-rc.1' }),
  },
  {
    title: 'a version that a resource computes',
    rule: 'chart-unknown-at-plan',
    path: 'version',
    refused: (stack) => release({ version: new DataResource(stack, 'pin').getStringAttribute('output') })(stack),
    accepted: (stack) => release({ version: new TerraformVariable(stack, 'pin', {}).stringValue })(stack),
  },
  {
    title: 'values that are reused',
    rule: 'stale-values',
    path: 'reuseValues',
    refused: release({ reuseValues: true }),
    accepted: release({ reuseValues: false }),
  },
  {
    title: 'one name twice',
    rule: 'duplicate-release',
    path: 'name',
    refused: twice('default'),
    accepted: twice('other'),
  },
  {
    title: 'a comma in a set entry',
    rule: 'set-syntax',
    path: 'set[0].value',
    refused: audited({ name: 'ranges', value: '192.0.2.0/25,198.51.100.0/25' }),
    accepted: audited({ name: 'ranges', value: '192.0.2.0/25\\,198.51.100.0/25' }),
  },
  {
    title: 'a telephone number in a set entry',
    rule: 'set-retyped',
    path: 'set[0].value',
    refused: audited({ name: 'phone', value: '+15550100' }),
    accepted: audited({ name: 'phone', value: '+15550100', type: 'string' }),
  },
];
