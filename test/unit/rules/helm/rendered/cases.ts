import { Checks } from 'cdktf-safe-k8s';
import { localRelease } from '../../../../support/charts';
import type { RuleCase } from '../../../../support/rule-case';

const SHOP = {
  defaults: { service: { port: 80 }, shards: 1 },
  template: '# {{ .Values.service.port }}{{ repeat (int .Values.shards) " shard" }}',
};

const shop = (values: object) => localRelease(SHOP, { values });

export const cases: RuleCase[] = [
  {
    title: 'null for a map that a template reads',
    rule: 'template-failed',
    path: 'service',
    refused: shop({ service: null }),
    accepted: shop({ service: { port: 8080 } }),
    helm: 'real',
  },
  {
    title: 'a count that a template repeats text by',
    rule: 'render-cut-off',
    path: '',
    refused: localRelease({ ...SHOP, template: `kind: A\n${SHOP.template}` }, { values: { shards: 6_000_000 } }),
    accepted: shop({ shards: 6 }),
    helm: 'real',
  },
  {
    title: 'a machine that only checks values',
    rule: 'helm-missing',
    path: '',
    refused: shop({}),
    accepted: (stack) => Checks.of(shop({})(stack)).acknowledge({ rule: 'helm-missing', reason: 'CI renders it.' }),
    helm: 'missing',
  },
];
