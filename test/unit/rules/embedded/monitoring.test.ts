import { TerraformVariable } from 'cdktf';
import { SafeManifestSet } from 'cdktf-safe-k8s';
import { findingsOf } from '../../../support/stack';
import { alerting, configMap, monitoring } from './objects';

/** Each finding as its severity and the last key of its path. */
const verdicts = (input) => findingsOf(input).map(({ severity, path }) => `${severity} ${path.replace(/.*\./, '')}`);

const prometheus = (config) => configMap({ 'prometheus.yml': JSON.stringify(config, null, 1) });
const job = (fields) => prometheus({ scrape_configs: [{ job_name: 'shop', ...fields }] });
const relabel = (rule) => job({ relabel_configs: [rule] });

describe('prometheus.yml', () => {
  test.each([
    [job({ scrape_interval: 30 }), 'error scrape_interval'],
    [job({ scrape_interval: '1.5m' }), 'error scrape_interval'],
    [job({ scrape_interval: '10s', scrape_timeout: '20s' }), 'error scrape_timeout'],
    [job({ scrape_timeout: '2m' }), 'error scrape_timeout'],
    [job({ scrapeInterval: '10s' }), 'error scrapeInterval'],
    [job({ honor_labels: 'yes' }), 'error honor_labels'],
    [job({ static_configs: [{ targets: ['http://shop/metrics'] }] }), 'error targets[0]'],
    [job({ kubernetes_sd_configs: [{ role: 'pods' }] }), 'error role'],
    [relabel({ action: 'keep', regex: '*' }), 'error regex'],
    [relabel({ action: 'keep', regex: '(?!kube).*' }), 'error regex'],
    [relabel({ source_labels: ['a'] }), 'error target_label'],
    [relabel({ action: 'labeldrop', source_labels: ['a'] }), 'error source_labels'],
    [relabel({ action: 'dorp' }), 'error action'],
    [prometheus({ scrape_configs: [{ job_name: 'a' }, { job_name: 'a' }] }), 'error job_name'],
    [job({ key_of_next_year: true }), 'warning key_of_next_year'],
    [job({ newcloud_sd_configs: [] }), 'warning newcloud_sd_configs'],
  ])('case %#', (object, verdict) => expect(verdicts(object)).toEqual([verdict]));

  test.each([
    job({ scrape_interval: '${INTERVAL}', scrape_timeout: '5m' }),
    job({ scrape_interval: '<%= interval %>' }),
    job({ scrape_protocols: ['PrometheusProto'], fallback_scrape_protocol: 'PrometheusText0.0.4' }),
    prometheus({ alerting: { alertmanagers: [{ static_configs: [{ targets: [null] }] }] } }),
    job({ eureka_sd_configs: [{ server: 'h2c://eureka' }] }),
    relabel({ action: 'Keep', source_labels: ['k8s.pod.name'], regex: true }),
    relabel({ regex: '(.*)', target_label: '${1}', replacement: '$1' }),
  ])('case %# passes', (object) => expect(verdicts(object)).toEqual([]));

  test('a finding has the line in the file, and says where a key belongs', () => {
    const text = 'scrape_configs:\n  - job_name: shop\n    static_configs:\n    targets: [shop]\n';
    expect(findingsOf(configMap({ 'prometheus.yml': text }))).toMatchObject([
      { message: expect.stringContaining('line 4 of prometheus.yml'), fix: 'move it under static_configs.' },
    ]);
  });

  test.each([
    ['prometheus.yaml', 'apiVersion: 1\ndatasources: [{ name: Prometheus }]\n', 'grafana'],
    ['jmx-prometheus.yml', 'rules: [{ pattern: ".*" }]\n', 'kafka'],
    ['prometheus.yml', 'scrape_configs: [{ job_name: a, stream_parse: true }]\n', 'vmagent'],
    ['config.yaml', 'clients: []\nscrape_configs: [{ job_name: a, pipeline_stages: [] }]\n', 'logs'],
    ['rules.yaml', 'groups: [{ name: a, rules: [{ alert: A, expr: \'rate({a="b"} |= "c" [5m])\' }] }]\n', 'logs'],
  ])("another program's %s is left alone", (key, text, name) => {
    expect(verdicts(configMap({ [key]: text }, name))).toEqual([]);
  });

  test('a list of jobs is an error under a name that shows Prometheus to read it, and else a warning', () => {
    const data = { 'jobs.yaml': '- job_name: a\n  static_configs: shop\n' };
    expect(verdicts(configMap(data, 'prometheus-extra'))).toEqual(['error static_configs']);
    expect(verdicts(configMap(data, 'agent'))).toEqual(['warning static_configs']);
  });
});

describe('PromQL', () => {
  test.each([
    'sum(rate(errors_total[5m]) > 3',
    'rate(errors_total[5 minutes])',
    'up{job=shop}',
    'up{job=~"("}',
    'up{path=~"\\d+"}',
    'sum(up) by job',
    'rtae(errors_total[5m])',
    'histogram_quantile(rate(a[5m]))',
    'sum(a)[5m]',
    'rate(a offset 1h [5m])',
    '1 > 2',
    '{job=~".*"}',
  ])('%s is refused', (expr) => expect(verdicts(alerting({ expr }))).toEqual(['error expr']));

  test.each([
    1,
    'SUM BY (job) (up) # all (of them',
    '{"k8s.pod.cpu", job="a"} > 1e3',
    'a / on (b) group_left (c) d offset -5m',
    'max_over_time(rate(a[1m])[1h:] @ end())',
    'rate(offset{a="b"}[5m] offset STEP())',
    'holt_winters(a[1h], 0.5, 0.5)',
    'label_replace(up, "a", "$1", "b", `(\\d+)`)',
  ])('%s passes', (expr) => expect(verdicts(alerting({ expr }))).toEqual([]));

  test('a function that a newer version may have is a warning', () => {
    expect(verdicts(alerting({ expr: 'median_of_next_year(up[5m])' }))).toEqual(['warning expr']);
  });

  test.each(['{{ $label.job }}', '{{ $value | humanise }}', '{{ $labels.job }'])(
    'the text %s is refused',
    (summary) => {
      expect(verdicts(alerting({ annotations: { summary } }))).toEqual(['error summary']);
    },
  );
});

describe('alertmanager.yml', () => {
  const alertmanager = (text) => configMap({ 'alertmanager.yml': `route:\n  receiver: a\n${text}` });

  test.each([
    ['  routes: [{ receiver: b }]\nreceivers: [{ name: a }]', 'error receiver'],
    ['  group_by: job\nreceivers: [{ name: a }]', 'error group_by'],
    ['  routes: [{ matchers: [severity] }]\nreceivers: [{ name: a }]', 'error matchers[0]'],
    ['  routes: [{ mute_time_intervals: [nights] }]\nreceivers: [{ name: a }]', 'error mute_time_intervals[0]'],
    ['receivers: [{ name: a }, { name: a }]', 'error name'],
    ['receivers:\n- name: b\n  name: a\n', 'error yml]'],
    ['receivers: [{ name: a, slack_configs: [{ channel: b }] }]', 'error api_url'],
    ['receivers:\n- name: a\n  webhook_configs:\n  - url: tickets/new', 'error url'],
    ['receivers:\n- name: a\n  webhook_configs:\n  - url: <webhook-url>', 'warning url'],
  ])('%j gives %s', (text, verdict) => expect(verdicts(alertmanager(text))).toEqual([verdict]));

  test('a token is never a mismatch', () => {
    const withTokens = (stack) => {
      const token = new TerraformVariable(stack, 'token', {}).stringValue;
      const text = `  group_wait: ${token}\nreceivers:\n- name: ${token}\n  webhook_configs:\n  - url: ${token}\n`;
      new SafeManifestSet(stack, 'set', { sources: [alertmanager(text)], namespace: 'default' });
    };
    expect(verdicts(withTokens)).toEqual([]);
  });
});

test.each([
  ['ServiceMonitor', { endpoints: [{ interval: '10s', scrapeTimeout: '30s' }] }, 'scrapeTimeout'],
  ['ServiceMonitor', { endpoints: [{ relabelings: [{ action: 'keep', sourceLabels: 'job' }] }] }, 'sourceLabels'],
  ['PodMonitor', { podMetricsEndpoints: [{ metricRelabelings: [{ action: 'drop', regex: '(' }] }] }, 'regex'],
  ['Prometheus', { remoteWrite: [{ writeRelabelConfigs: [{ action: 'hashmod', targetLabel: 'a' }] }] }, 'modulus'],
  ['PrometheusRule', { groups: [{ name: 'a', rules: [{ alert: 'A', expr: 'up', for: '5 min' }] }] }, 'for'],
  ['AlertmanagerConfig', { route: { receiver: 'b' }, receivers: [{ name: 'a' }] }, 'receiver'],
])("the operator's %s is checked without its CRD: %j", (kind, spec, key) => {
  expect(verdicts(monitoring(kind, spec))).toEqual([`error ${key}`]);
});

test.each(['{{ $labels. }}', '{{ $labels..pod }}', '{{ $value ) }}', '{{ $value(1) }}'])(
  'the alert template %s is an error',
  (summary) => {
    const groups = [{ name: 'a', rules: [{ alert: 'A', expr: 'up', annotations: { summary } }] }];
    expect(verdicts(monitoring('PrometheusRule', { groups }))).toEqual(['error summary']);
  },
);
