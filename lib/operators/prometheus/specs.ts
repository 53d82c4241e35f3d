/** The Prometheus operator's kinds, as far as they hold what the operator, Prometheus or Alertmanager would refuse. */
import { own } from '../../core/value';
import { unique } from '../../rules/builtin/dsl/relations';
import type { Check } from '../../rules/builtin/dsl/values';
import { checkDefined, GROUP_BY, routesFrom } from '../../rules/embedded/alertmanager/routes';
import { checkConfig } from '../../rules/embedded/check-config';
import { type ConfigSchema, type Fields, list, needs, partial, TEXT } from '../../rules/embedded/config-schema';
import { RELABELINGS } from '../../rules/embedded/prometheus/relabel';
import { RULE_SPEC } from '../../rules/embedded/prometheus/rule-groups';
import { checkTimeout, OPTIONAL_DURATION, REGEX } from '../../rules/embedded/prometheus/values';
import { invalidAlertmanagerConfig, invalidPrometheusConfig } from '../../rules/embedded/rules';

function scraping(interval: string, fields: Fields): ConfigSchema {
  return partial({ [`${interval} scrapeTimeout`]: OPTIONAL_DURATION, ...fields }, (section) =>
    checkTimeout(section.get('scrapeTimeout'), section.get(interval)),
  );
}

const RELABELLED: Fields = { 'relabelings metricRelabelings': RELABELINGS };
const ENDPOINTS = list(scraping('interval', RELABELLED));
const TARGETS = partial({ relabelingConfigs: RELABELINGS });

const SERVER = scraping('scrapeInterval', {
  evaluationInterval: OPTIONAL_DURATION,
  remoteWrite: list(partial({ remoteTimeout: OPTIONAL_DURATION, writeRelabelConfigs: RELABELINGS }), unique('name')),
  scrapeClasses: list(partial(RELABELLED)),
});

const MATCHERS = list(
  partial({ 'name value matchType': TEXT }, (matcher) => {
    const type = matcher.get('matchType');
    if (type.text?.endsWith('~') || (type.isEmpty && matcher.get('regex').boolean)) REGEX.check?.(matcher.get('value'));
  }),
);

// The CRD leaves the routes below the top one open.
const ROUTE: ConfigSchema = partial({
  receiver: TEXT,
  groupBy: GROUP_BY,
  matchers: MATCHERS,
  'groupWait groupInterval repeatInterval': OPTIONAL_DURATION,
  routes: {
    type: 'array',
    get items() {
      return ROUTE;
    },
  },
});

const checkReceivers: Check = (spec) => {
  const root = spec.get('route');
  if (root.isSet) needs('receiver')(root);
  const receivers = routesFrom(root).map((route) => route.get('receiver'));
  checkDefined(receivers, [spec.get('receivers')], 'receiver');
};

const SPECS: Fields = {
  PrometheusRule: RULE_SPEC,
  ServiceMonitor: partial({ endpoints: ENDPOINTS }),
  PodMonitor: partial({ podMetricsEndpoints: ENDPOINTS }),
  Probe: scraping('interval', {
    metricRelabelings: RELABELINGS,
    targets: partial({ 'staticConfig ingress': TARGETS }),
  }),
  ScrapeConfig: scraping('scrapeInterval', RELABELLED),
  Prometheus: SERVER,
  PrometheusAgent: SERVER,
  AlertmanagerConfig: partial(
    {
      route: ROUTE,
      receivers: list(partial({ name: TEXT }), unique('name')),
      inhibitRules: list(partial({ 'sourceMatch targetMatch': MATCHERS })),
    },
    checkReceivers,
  ),
};

export const checkSpec: Check = (object) => {
  const kind = object.get('kind').text ?? '';
  const spec = own(SPECS, kind);
  const rule = kind === 'AlertmanagerConfig' ? invalidAlertmanagerConfig : invalidPrometheusConfig;
  if (spec) checkConfig(object.value ?? null, { rule, schema: partial({ spec }) }, object.context);
};
