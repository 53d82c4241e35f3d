/** Dynamic resource allocation: classes of devices, claims on them, and the slices that drivers publish. */
import { isMap } from '../../../core/value';
import { DNS_LABEL, DNS_SUBDOMAIN, type TextForm } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { wrongType } from '../../../schema/rules';
import { deviceExpression } from '../admission/expression';
import {
  anyFilled,
  atMost,
  distinct,
  distinctBy,
  eachEntry,
  keysIn,
  maxBytes,
  requiredForm,
  requiredName,
  whenSet,
} from '../dsl/relations';
import {
  all,
  atLeastOneOf,
  atMostOneOf,
  type Check,
  each,
  exactlyOneOf,
  fields,
  forbid,
  form,
  named,
  nonNegative,
  oneOf,
  positive,
  present,
  required,
  unlessEmpty,
} from '../dsl/values';
import { claimTemplateMetadata } from '../metadata';
import { labelKey, labelValue } from '../metadata/labels';
import { driverName } from '../pod/storage-sources';
import { conflictingFields } from '../rules';

const ATTRIBUTE: TextForm = {
  name: 'the name of an attribute',
  advice: 'use up to 32 letters, digits and "_", not starting with a digit, after an optional domain and "/".',
  test: (text) => {
    const [, domain = 'a'] = /^(?:([^/]{1,63})\/)?[A-Za-z_]\w{0,31}$/.exec(text) ?? ['', ''];
    // The server lets a name with several slashes pass.
    return DNS_SUBDOMAIN.test(domain.toLowerCase()) || text.split('/').length > 2;
  },
};

const FULL_ATTRIBUTE: TextForm = {
  name: 'the name of an attribute with its domain',
  advice: 'write one such as gpu.example.com/model.',
  test: (text) => text.includes('/') && ATTRIBUTE.test(text),
};

const POOL_NAME: TextForm = {
  name: 'the name of a pool',
  advice: 'use up to 253 characters: DNS names with "/" between them.',
  test: (text) => text.length <= 253 && text.split('/').every(DNS_SUBDOMAIN.test),
};

const SEMANTIC_VERSION: TextForm = {
  name: 'a semantic version',
  advice: 'write one such as 1.2.3.',
  test: (text) => /^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(-[\dA-Za-z.-]+)?(\+[\dA-Za-z.-]+)?$/.test(text),
};

const list = (limit: number, check: Check): Check => all(atMost(limit), each(check));
const namedList = (limit: number, ...checks: Check[]): Check =>
  all(distinctBy('name'), list(limit, fields({ name: requiredName(DNS_LABEL) }, ...checks)));

const selectors = list(
  32,
  fields({ cel: [present, whenSet(fields({ expression: [deviceExpression, maxBytes(10240)] }))] }),
);

const parameters: Check = (field) => {
  if (field.isSet && !isMap(field.value)) field.report(wrongType, 'This field takes a map.', 'write a map.');
};

const configuration = fields({
  opaque: [present, whenSet(fields({ driver: driverName, parameters: [present, parameters] }))],
});

const toleration = fields({ key: unlessEmpty(labelKey), value: labelValue }, (entry) => {
  if (entry.get('operator').text === 'Exists') forbid(entry.get('value'), 'when the operator is Exists');
});

const selection = fields(
  {
    deviceClassName: requiredName(DNS_SUBDOMAIN),
    selectors,
    allocationMode: unlessEmpty(oneOf('ExactCount', 'All')),
    count: nonNegative,
    tolerations: each(toleration),
  },
  (request) => {
    if (request.get('allocationMode').text === 'All') forbid(request.get('count'), 'when allocationMode is All');
  },
);

const request = fields(
  { exactly: whenSet(selection), firstAvailable: namedList(8, selection) },
  (entry) => {
    if (entry.get('exactly').isSet) forbid(entry.get('firstAvailable'), 'beside exactly');
  },
  anyFilled('exactly', 'firstAvailable'),
);

function checkRequestNames(devices: Field): void {
  const requests = devices.get('requests');
  if (requests.isUnknown) return;
  const names = new Set<string | undefined>();
  for (const request of requests.items) {
    const [name, alternatives] = [request.get('name'), request.get('firstAvailable')];
    const inner = alternatives.items.map((alternative) => alternative.get('name'));
    if ([name, alternatives, ...inner].some((field) => field.isUnknown)) return;
    names.add(name.text);
    for (const { text } of inner) names.add(`${name.text}/${text}`);
  }
  for (const user of [...devices.get('constraints').items, ...devices.get('config').items]) {
    for (const name of user.get('requests').items) {
      if (name.isUnknown || names.has(name.text)) continue;
      name.report(conflictingFields, `The claim has no request named ${name.shown}.`, 'name one of its requests.');
    }
  }
}

const requestNames = fields({ requests: [atMost(32), distinct] });

// The other kind of constraint is behind a feature gate.
const constraint = fields(
  { matchAttribute: form(FULL_ATTRIBUTE) },
  requestNames,
  anyFilled('matchAttribute', 'distinctAttribute'),
);

const deviceClaim = fields(
  {
    requests: namedList(32, request),
    constraints: list(32, constraint),
    config: list(32, all(configuration, requestNames)),
  },
  checkRequestNames,
);

const attribute = fields(
  { string: maxBytes(64), version: [form(SEMANTIC_VERSION), maxBytes(64)] },
  exactlyOneOf('bool', 'int', 'string', 'version'),
);

const device = fields({
  attributes: [atMost(32), keysIn(ATTRIBUTE), eachEntry(attribute)],
  capacity: [atMost(32), keysIn(ATTRIBUTE)],
});

const sliceSpec = fields(
  {
    driver: driverName,
    pool: fields({
      name: requiredForm(POOL_NAME),
      generation: nonNegative,
      resourceSliceCount: [required, unlessEmpty(positive)],
    }),
    nodeName: named(DNS_SUBDOMAIN),
    nodeSelector: fields({ nodeSelectorTerms: atMost(1) }),
    allNodes: whenSet(required),
    devices: namedList(128, device),
  },
  atMostOneOf('nodeName', 'nodeSelector', 'allNodes'),
  atLeastOneOf('nodeName', 'nodeSelector', 'allNodes', 'perDeviceNodeSelection'),
);

export const DEVICE_CHECKS: Readonly<Record<string, Check>> = {
  DeviceClaim: deviceClaim,
  DeviceClassSpec: fields({ selectors, config: list(32, configuration) }),
  ResourceClaimTemplateSpec: fields({ metadata: claimTemplateMetadata }),
  ResourceSlice: fields({ spec: sliceSpec }),
};
