/** The Prometheus operator. */
import type { Selection } from '../../rules/wiring/relations';
import { portsAt } from '../../rules/wiring/selectors/target-ports';
import type { OperatedKind, Operator } from '../operator';
import { checkSelected } from './selection';
import { checkSpec } from './specs';

const monitored: Selection['namespaces'] = (spec, user) => {
  const [any, names] = [spec.at('namespaceSelector', 'any'), spec.at('namespaceSelector', 'matchNames')];
  if (any.isUnknown || names.isUnknown) return undefined;
  if (any.boolean) return 'all';
  return names.isEmpty ? [user.identity.namespace] : names.items.map(({ value }) => value);
};

/** A kind that a Prometheus reads through the two selectors whose names start so. */
const selectedBy = (prefix: string): OperatedKind => ({ onlyConfigures: true, checkWithOthers: checkSelected(prefix) });

const monitor = (prefix: string, selects: 'Service' | 'Pod', ports: string): OperatedKind => {
  const checkPorts = portsAt(ports, selects === 'Pod' ? 'pod' : selects);
  return { ...selectedBy(prefix), selectors: [{ path: 'spec.selector', selects, namespaces: monitored, checkPorts }] };
};

export const operator: Operator = {
  name: 'The Prometheus operator',
  checksEmbedded: true,
  allKinds: { scope: 'Namespaced', holdsData: false, check: checkSpec },
  kinds: {
    'ServiceMonitor.monitoring.coreos.com': monitor('serviceMonitor', 'Service', 'endpoints[].port'),
    'PodMonitor.monitoring.coreos.com': monitor('podMonitor', 'Pod', 'podMetricsEndpoints[].port|portNumber'),
    'Probe.monitoring.coreos.com': selectedBy('probe'),
    'ScrapeConfig.monitoring.coreos.com': selectedBy('scrapeConfig'),
    'PrometheusRule.monitoring.coreos.com': selectedBy('rule'),
    'AlertmanagerConfig.monitoring.coreos.com': { onlyConfigures: true },
  },
};
