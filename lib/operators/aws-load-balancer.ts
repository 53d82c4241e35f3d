/** Read from the AWS Load Balancer Controller 3.5.0. It reports most faults as events, and builds no load balancer. */
import { isJson, isRecord } from '../core/value';
import { describeObject } from '../kubernetes/identity';
import { parseCidr } from '../kubernetes/formats/ip';
import { rootOf } from '../rules/checked-object';
import { idNamedBy } from '../rules/wiring/references';
import type { Field } from '../schema/field';
import { maxBytes } from '../rules/builtin/dsl/relations';
import { type Check } from '../rules/builtin/dsl/values';
import {
  annotationsOf,
  anything,
  booleanText,
  choice,
  fails,
  fieldsAt,
  ingressClassOf,
  integerIn,
  integerText,
  jsonText,
  listThat,
  ordered,
  report,
  textThat,
  unlessSetting,
} from './dsl';
import type { Neighbours, Operator } from './operator';

const PREFIX = 'alb.ingress.kubernetes.io';
const GROUP = /^([a-z\d][-a-z\d.]{0,61})?[a-z\d]$/;
const annotation = (object: Field, key: string): Field => object.at('metadata', 'annotations', `${PREFIX}/${key}`);

/** Each listener as its protocol and port. Undefined where the text is no list of them. */
function listenersIn(text: string): [string, unknown][] | undefined {
  const list: unknown = isJson(text) && JSON.parse(text);
  const listeners = Array.isArray(list) && list.every(isRecord) ? list.flatMap((item) => Object.entries(item)) : [];
  const areValid = listeners.every(([protocol, port]) => /^HTTPS?$/.test(protocol) && Number.isInteger(port));
  return areValid && listeners.length > 0 ? listeners : undefined;
}

const ANNOTATIONS = annotationsOf(PREFIX, {
  scheme: choice('internal internet-facing'),
  'target-type': choice('instance ip'),
  'ip-address-type': choice('ipv4 dualstack dualstack-without-public-ipv4'),
  'backend-protocol healthcheck-protocol': choice('HTTP HTTPS'),
  'backend-protocol-version': choice('HTTP1 HTTP2 GRPC'),
  'auth-type': choice('none oidc cognito'),
  'listen-ports': textThat('a list of listeners', 'write one such as [{"HTTP": 80}].', (text) => !!listenersIn(text)),
  'ssl-redirect': textThat('a port', 'give the port of the HTTPS listener, such as "443".', /^\d+$/),
  'load-balancer-name': maxBytes(32),
  'group.name': textThat('the name of a group', 'use up to 63 lower-case letters, digits, "-" and ".".', GROUP),
  'group.order': integerText(-1000, 1000),
  'healthcheck-interval-seconds': integerText(5, 300),
  'healthcheck-timeout-seconds': integerText(2, 120),
  'healthy-threshold-count unhealthy-threshold-count': integerText(2, 10),
  'success-codes': textThat('a list or a range of codes', 'write one such as 200,302 or 200-399.', /^\d+([,-] *\d+)*$/),
  'inbound-cidrs': listThat(
    'a list of CIDR blocks',
    'give each a length, such as /32.',
    (item) => !item || parseCidr(item),
  ),
  'certificate-arn': listThat('a list of ARNs', 'start each with arn:.', (item) => !item || item.startsWith('arn:')),
  'healthcheck-path': textThat('a path', 'start it with /.', /^\//),
  'tags load-balancer-attributes target-group-attributes target-node-labels listener-attributes.*': textThat(
    'a list of keys and values',
    'write one such as team=shop,env=prod.',
    /^\s*[^=,\s][^=,]*=|^\s*$/,
  ),
  'actions.* conditions.* transforms.* auth-idp-oidc auth-idp-cognito mutual-authentication jwt-validation': jsonText,
  'manage-backend-security-group-rules shield-advanced-protection': booleanText,
  'subnets security-groups ssl-policy healthcheck-port wafv2-acl-arn waf-acl-id': anything,
});

const check: Check = (ingress) => {
  ANNOTATIONS(ingress.at('metadata', 'annotations'));
  const at = (key: string): Field => annotation(ingress, key);
  const [timeout, redirect] = [at('healthcheck-timeout-seconds'), at('ssl-redirect')];
  ordered(timeout, [timeout, at('healthcheck-interval-seconds')].map(integerIn), 'healthcheck-interval-seconds', true);

  const byDefault = at('certificate-arn').isAbsent ? '[{"HTTP": 80}]' : '[{"HTTPS": 443}]';
  // The Ingresses of a group share their listeners.
  const listeners = at('group.name').isAbsent ? listenersIn(at('listen-ports').textOr(byDefault) ?? '') : undefined;
  const port = integerIn(redirect);
  if (port && listeners?.some(([protocol, theirs]) => protocol === 'HTTPS' && theirs === port) === false) {
    report(redirect, `No HTTPS listener has the port ${port}.`, 'add one to listen-ports.');
  }
  for (const backend of fieldsAt(ingress, 'spec.rules[].http.paths[].backend.service')) {
    const name = backend.get('name');
    if (backend.at('port', 'name').text !== 'use-annotation' || !name.text || !at(`actions.${name.text}`).isAbsent)
      continue;
    report(name, 'No annotation says what this action is.', `add ${PREFIX}/actions.${name.text}.`);
  }
};

function checkTargets(ingress: Field, { subject, index }: Neighbours): void {
  if (ingressClassOf(ingress).text?.includes('nginx')) return;
  const backends = ['rules[].http.paths[].backend', 'defaultBackend'];
  for (const name of backends.flatMap((path) => fieldsAt(ingress, `spec.${path}.service.name`))) {
    const id = idNamedBy(name, 'Service', subject);
    const service = id && index.find(id);
    if (service === undefined || rootOf(service).at('spec', 'type').textOr('ClusterIP') !== 'ClusterIP') continue;
    // The Service's annotation comes before that of the Ingress.
    const [type] = [rootOf(service), ingress]
      .map((object) => annotation(object, 'target-type'))
      .filter((field) => !field.isAbsent);
    const message = `Instance targets need a node port, and ${describeObject(service.identity)} has none.`;
    const noNodePort: Check = (field) =>
      report(field, message, `set ${PREFIX}/target-type to ip, or the Service's type to NodePort.`);
    if (type === undefined) unlessSetting('--default-target-type=ip', noNodePort)(name);
    else if (type.text === 'instance') fails(noNodePort)(type.root === ingress ? type : name);
  }
}

export const operator: Operator = {
  name: 'The AWS Load Balancer Controller',
  allKinds: { holdsData: false },
  kinds: {
    'Ingress.networking.k8s.io': { check: fails(check), checkWithOthers: checkTargets },
    'IngressClassParams.elbv2.k8s.aws': { scope: 'Cluster' },
    'TargetGroupBinding.elbv2.k8s.aws': { scope: 'Namespaced', references: [['spec.serviceRef.name', 'Service']] },
  },
};
