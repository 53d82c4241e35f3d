import { textsDiffer } from '../../../core/value';
import { IP_ADDRESS } from '../../../kubernetes/formats/ip';
import {
  DNS_LABEL,
  DNS_SUBDOMAIN,
  DOMAIN_PREFIXED_PATH,
  PATH_SEGMENT,
  PORT_NAME,
  type TextForm,
} from '../../../kubernetes/formats/names';
import { serviceNameForm } from '../../../kubernetes/formats/object-names';
import type { Field } from '../../../schema/field';
import {
  anyFilled,
  demand,
  eitherOf,
  forbidSet,
  maxBytes,
  requiredForm,
  requiredName,
  whenSet,
} from '../dsl/relations';
import {
  all,
  type Check,
  each,
  exactlyOneOf,
  fields,
  form,
  named,
  oneOf,
  portNumber,
  required,
  unlessEmpty,
} from '../dsl/values';
import { ABSOLUTE_PATH } from '../pod/paths';
import { conflictingFields } from '../rules';

const HOST: TextForm = {
  name: 'a host name',
  advice: 'write a lower-case DNS name with no scheme, port or path. It may start with "*.".',
  test: (text) => text.length <= 253 && DNS_SUBDOMAIN.test(text.replace(/^\*\./, '')),
};

const NOT_AN_IP: TextForm = {
  name: 'a host name, but an IP address',
  advice: 'use a DNS name, or leave the host out to match any.',
  test: (text) => !IP_ADDRESS.test(text),
};

const CLEAN_PATH: TextForm = {
  name: 'a clean path',
  advice: 'take out any "//", "%2f", and "." or ".." segment.',
  test: (text) => !/\/\/|%2f|\/\.\.?(\/|$)/i.test(text),
};

const reference = fields({
  apiGroup: named(DNS_SUBDOMAIN),
  kind: requiredName(PATH_SEGMENT),
  name: requiredName(PATH_SEGMENT),
});

const backendPort = fields(
  { name: unlessEmpty(named(PORT_NAME)), number: unlessEmpty(portNumber) },
  eitherOf('name', 'number'),
);

const serviceName: Check = (name) => requiredName(serviceNameForm(name.context.target.kubernetes))(name);

const backend = fields(
  { resource: whenSet(reference), service: whenSet(fields({ name: serviceName, port: backendPort })) },
  exactlyOneOf('service', 'resource'),
);

const httpPath = fields({ pathType: required, path: unlessEmpty(form(ABSOLUTE_PATH)), backend }, (entry) => {
  const type = entry.get('pathType').text;
  if (type !== 'Exact' && type !== 'Prefix') return;
  demand(entry.get('path'), `when pathType is ${type}`);
  form(CLEAN_PATH)(entry.get('path'));
});

const rule = fields({
  host: unlessEmpty(form(HOST), form(NOT_AN_IP)),
  http: whenSet(fields({ paths: [required, each(httpPath)] })),
});

const ingressSpec = fields(
  {
    ingressClassName: named(DNS_SUBDOMAIN),
    defaultBackend: whenSet(backend),
    rules: each(rule),
    tls: each(fields({ hosts: each(requiredForm(HOST)), secretName: unlessEmpty(named(DNS_SUBDOMAIN)) })),
  },
  anyFilled('rules', 'defaultBackend'),
);

function checkClassAnnotation(object: Field): void {
  const annotation = object.at('metadata', 'annotations', 'kubernetes.io/ingress.class');
  if (!textsDiffer(annotation.text, object.at('spec', 'ingressClassName').text)) return;
  annotation.report(conflictingFields, 'This differs from spec.ingressClassName.', 'remove the annotation.');
}

export const ingress: Check = fields({ spec: ingressSpec }, checkClassAnnotation);

const parameters = all(
  reference,
  fields({ scope: oneOf('Cluster', 'Namespace'), namespace: unlessEmpty(named(DNS_LABEL)) }, (target) => {
    const [scope, namespace] = [target.get('scope').textOr('Cluster'), target.get('namespace')];
    if (scope === 'Namespace') demand(namespace, 'when the scope is Namespace');
    if (scope === 'Cluster') forbidSet(namespace, 'unless the scope is Namespace');
  }),
);

export const ingressClass: Check = fields({
  spec: fields({ controller: [requiredForm(DOMAIN_PREFIXED_PATH), maxBytes(250)], parameters: whenSet(parameters) }),
});
