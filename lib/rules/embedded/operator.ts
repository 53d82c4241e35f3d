/** The Prometheus operator's kinds, as far as they hold what the operator, Prometheus or Alertmanager would refuse. */
import { mapPaths, type Reporter, SILENT } from '../../core/finding';
import { once } from '../../core/once';
import { formatPath } from '../../core/path';
import { own } from '../../core/value';
import type { Check } from '../builtin/dsl/values';
import type { CheckedObject } from '../checked-object';
import { checkCustomResource } from '../custom-resources';
import { checkDefined, GROUP_BY, routesFrom } from './alertmanager/routes';
import { checkConfig } from './check-config';
import { type ConfigSchema, type Fields, list, needs, partial, TEXT, unique } from './config-schema';
import { RELABELINGS } from './prometheus/relabel';
import { RULE_SPEC } from './prometheus/rule-groups';
import { checkTimeout, OPTIONAL_DURATION, REGEX } from './prometheus/values';
import { invalidAlertmanagerConfig, invalidPrometheusConfig } from './rules';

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

/** The paths at which the object's CRD has a finding of its own. */
function refusedByCrd(subject: CheckedObject): Set<string> {
  const paths = new Set<string>();
  const reporter: Reporter = { ...SILENT, report: (_, path) => void paths.add(formatPath(path)) };
  const { kind, context } = subject;
  if (kind.origin === 'custom') checkCustomResource({ ...subject, context: { ...context, reporter } }, kind.version);
  return paths;
}

export function checkOperatorKind(subject: CheckedObject): void {
  const { object, identity, context } = subject;
  const spec = own(SPECS, identity.kind ?? '');
  if (spec === undefined) return;
  const rule = identity.kind === 'AlertmanagerConfig' ? invalidAlertmanagerConfig : invalidPrometheusConfig;
  const reported = once(() => refusedByCrd(subject));
  const reporter = mapPaths(context.reporter, (path) => (reported().has(formatPath(path)) ? undefined : path));
  checkConfig(object, { rule, schema: partial({ spec }) }, { ...context, reporter });
}
