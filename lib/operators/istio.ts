/** Read from Istio 1.30.3. */
import { groupBy } from '../core/group-by';
import { oncePerObject } from '../core/once';
import { suggestOneOf } from '../core/suggest';
import { parseIp } from '../kubernetes/formats/ip';
import { DNS_LABEL } from '../kubernetes/formats/names';
import {
  anyFilled,
  demand,
  demandSet,
  distinct,
  eachEntry,
  forbidSet,
  reportRepeats,
} from '../rules/builtin/dsl/relations';
import {
  atLeastOneOf,
  type Check,
  each,
  forbid,
  nonNegative,
  portNumber,
  present,
  range,
  required,
  unlessEmpty,
} from '../rules/builtin/dsl/values';
import { rootOf } from '../rules/checked-object';
import type { Field } from '../schema/field';
import {
  atMostOneFilled,
  choice,
  duration,
  fieldsAt,
  needs,
  re2,
  refuses,
  report,
  reserved,
  section,
  struct,
  textThat,
  unique,
  words,
} from './dsl';
import type { Neighbours, OperatedKind, Operator } from './operator';
import { operatorFails } from './rules';

const HOST = /^(\*|(\*?[-a-z\d]*[a-z\d])(\.[a-z\d]([-a-z\d]*[a-z\d])?)*\.?|\*(\.[a-z\d]([-a-z\d]*[a-z\d])?)+\.?)$/i;
const HOST_ADVICE = 'write a name such as shop.example.com or *.example.com, with no scheme, port or path.';
/** Between clusters, a gateway routes by names that start with `outbound_`. */
const isHost = (text: string): boolean =>
  HOST.test(text) || text.startsWith('outbound_') || parseIp(text) !== undefined;
const host = textThat('a host', HOST_ADVICE, isHost);

const subsetName = unlessEmpty(
  textThat('a DNS label', 'use letters, digits and "-".', (text) => DNS_LABEL.test(text.toLowerCase())),
);

const destination = struct({
  host: [required, unlessEmpty(host)],
  subset: subsetName,
  port: section({ number: portNumber }),
});

const weighted: Check = (list) => {
  each(struct({ destination, weight: nonNegative }))(list);
  if (list.items.length > 1 && list.items.every((item) => item.get('weight').isEmpty)) {
    report(list, 'None of these destinations has a weight.', 'give each its share of the traffic.');
  }
};

const RETRY_ON = words(`5xx gateway-error reset reset-before-request connect-failure retriable-4xx refused-stream
  retriable-status-codes retriable-headers envoy-ratelimited http3-post-connect-failure cancelled deadline-exceeded
  internal resource-exhausted unavailable`);

const retryOn = textThat("a list of Envoy's retry policies", 'write one such as "5xx,503", with no spaces.', (text) =>
  text.split(',').every((policy) => RETRY_ON.includes(policy) || /^[1-5]\d\d$/.test(policy)),
);

const retries = section(
  { attempts: nonNegative, perTryTimeout: duration('1ms'), retryOn: unlessEmpty(retryOn) },
  (field) => {
    if (field.get('attempts').isEmpty)
      for (const key of ['perTryTimeout', 'retryOn']) forbid(field.get(key), 'with no attempts');
  },
);

const stringMatch = section({ regex: re2 });
const match = struct({ 'uri scheme method authority': stringMatch, 'headers queryParams': eachEntry(stringMatch) });

const method = choice('GET HEAD POST PUT PATCH DELETE CONNECT OPTIONS TRACE');
const OUTCOMES = words('route redirect directResponse delegate');

const answersOnce: Check = (rule) => {
  const answer = ['redirect', 'directResponse'].find((key) => rule.get(key).isSet);
  if (answer && !rule.get('delegate').isSet)
    for (const key of ['rewrite', 'fault']) forbidSet(rule.get(key), `beside ${answer}`);
};

const http = struct(
  {
    match: each(match),
    route: weighted,
    timeout: duration('1ms'),
    retries,
    redirect: section(
      { redirectCode: unlessEmpty(range(300, 399)), scheme: choice('http https') },
      anyFilled(...words('uri authority scheme port derivePort')),
    ),
    rewrite: section({}, anyFilled('uri', 'uriRegexRewrite', 'authority'), atMostOneFilled('uri', 'uriRegexRewrite')),
    fault: section({}, atLeastOneOf('abort', 'delay')),
    mirror: unlessEmpty(destination),
    corsPolicy: section({ allowOrigins: each(stringMatch), allowMethods: each(method), maxAge: duration('1s') }),
  },
  anyFilled(...OUTCOMES),
  atMostOneFilled('route', 'redirect', 'directResponse'),
  atMostOneFilled('delegate', 'route', 'redirect'),
  atMostOneFilled('mirror', 'mirrors'),
  answersOnce,
);

const hostsFitGateways: Check = (spec) => {
  const [hosts, gateways] = [spec.get('hosts'), spec.get('gateways')];
  if (hosts.isEmpty) for (const key of ['gateways', 'tcp', 'tls']) forbid(spec.get(key), 'without hosts');
  if (!gateways.isEmpty || fieldsAt(spec, 'http|tcp|tls[].match[].gateways').length > 0) return;
  for (const item of hosts.items)
    if (item.text === '*')
      report(item, 'Only a VirtualService of a gateway may take every host.', 'set gateways, or name the hosts.');
};

const VIRTUAL_SERVICE = section(
  {
    hosts: [each(host), distinct],
    http: each(http),
    tcp: each(struct({ route: [required, weighted] })),
    tls: each(struct({ match: [required, each(struct({ sniHosts: required }))], route: [required, weighted] })),
  },
  anyFilled('http', 'tcp', 'tls'),
  hostsFitGateways,
);

const tlsFitsProtocol: Check = (server) => {
  const [protocol, tls] = [server.at('port', 'protocol').text?.toUpperCase(), server.get('tls')];
  const terminates = /^(SIMPLE|(OPTIONAL_)?MUTUAL)$/.test(tls.get('mode').text ?? '');
  if (protocol === 'HTTPS' || protocol === 'TLS') demandSet(tls, `for ${protocol}`);
  else if (protocol === 'HTTP' && terminates) return forbid(tls.get('mode'), 'on a plain HTTP port');
  if (terminates) anyFilled(...words('credentialName credentialNames serverCertificate tlsCertificates'))(tls);
};

const isFull = (name: string): boolean => name === '*' || (name.includes('.') && isHost(name));

const server = struct(
  {
    hosts: [required, each(textThat('a full host name', HOST_ADVICE, (text) => isFull(text.replace(/^[^/]+\//, ''))))],
    port: [present, section({ name: required, protocol: required, number: unlessEmpty(portNumber) })],
  },
  tlsFitsProtocol,
);

const portNamesDiffer: Check = ({ root }) => reportRepeats(fieldsAt(root, 'spec.servers[].port.name'), 'port name');

const hasClientCertificate: Check = (tls) =>
  tls.get('mode').text === 'MUTUAL' && tls.get('credentialName').isEmpty && needs('clientCertificate privateKey')(tls);

const trafficPolicy = section({ tls: hasClientCertificate });
const subsets = each(struct({ name: [required, subsetName], trafficPolicy }));

const deniesByRules: Check = (spec) =>
  /^(DENY|CUSTOM)$/.test(spec.get('action').text ?? '') && demand(spec.get('rules'), 'for this action');

const portsOfWorkload: Check = (spec) =>
  spec.get('portLevelMtls').isFilled && demand(spec.at('selector', 'matchLabels'), 'beside portLevelMtls');

const endpointsFitResolution: Check = (spec) => {
  const isWildcard = spec.get('hosts').items.some(({ text }) => text?.startsWith('*'));
  if (spec.get('resolution').text === 'DNS' && isWildcard)
    demand(spec.get('endpoints'), 'for a wildcard host with the resolution DNS');
};

const SERVICE_ENTRY = section(
  { hosts: [required, each(host, reserved(/^\*$/, 'name the hosts.'))], ports: unique('name') },
  endpointsFitResolution,
);

/** The Service that a short or a full name stands for. */
function serviceOf(name: Field): string | undefined {
  const namespace = name.root.at('metadata', 'namespace').text;
  return name.text?.includes('.') === false ? namespace && `${name.text}.${namespace}.svc.cluster.local` : name.text;
}

const rulesByService = oncePerObject((index: Neighbours['index']) => {
  const specs = index.ofKind('DestinationRule.networking.istio.io').map((rule) => rootOf(rule).get('spec'));
  return groupBy(specs, (spec) => serviceOf(spec.get('host')));
});

function checkSubsets(object: Field, { subject, index, otherSources }: Neighbours): void {
  const rules = rulesByService(index);
  // A token in a host may stand for any Service.
  if (rules.has(undefined)) return;
  for (const subset of fieldsAt(object, 'spec.http|tcp|tls[].route[].destination.subset')) {
    const service = subset.parent && serviceOf(subset.parent.get('host'));
    const lists = (rules.get(service) ?? []).map((rule) => rule.get('subsets'));
    const names = lists.flatMap((list) =>
      list.isUnknown ? undefined : list.items.map((item) => item.get('name').text),
    );
    if (!subset.text || !service || lists.length === 0 || names.includes(undefined) || names.includes(subset.text))
      continue;
    if (otherSources.mayHaveAny(subject, 'DestinationRule', undefined)) return;
    const fix = names.length > 0 ? suggestOneOf(subset.text, names as string[]) : 'add it there.';
    const message = `The host's DestinationRule has no subset ${subset.shown}, so requests get a 503.`;
    subset.report(operatorFails, message, fix);
  }
}

const withSpec = (spec: Check): OperatedKind => ({ scope: 'Namespaced', check: refuses(struct({ spec })) });

export const operator: Operator = {
  name: 'Istio',
  allKinds: { holdsData: false, onlyConfigures: true },
  kinds: {
    'IstioOperator.install.istio.io': { holdsData: true },
    'VirtualService.networking.istio.io': { ...withSpec(VIRTUAL_SERVICE), checkWithOthers: checkSubsets },
    'Gateway.networking.istio.io': withSpec(section({ servers: [required, each(server), portNamesDiffer] })),
    'DestinationRule.networking.istio.io': withSpec(
      section({ host: [required, unlessEmpty(host)], subsets, trafficPolicy }),
    ),
    'ServiceEntry.networking.istio.io': withSpec(SERVICE_ENTRY),
    'AuthorizationPolicy.security.istio.io': withSpec(deniesByRules),
    'PeerAuthentication.security.istio.io': withSpec(portsOfWorkload),
  },
};
