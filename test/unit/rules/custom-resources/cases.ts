import { crdOf, crdWithRoot, integer, object, resourceOf, rules, string } from './builders';
import type { RuleCase } from '../../../support/rule-case';

const spec = object(
  { min: integer, max: integer, url: string, path: string, extras: { type: 'object' } },
  { oneOf: [{ required: ['url'] }, { required: ['path'] }], ...rules('!has(self.min) || self.min <= self.max') },
);
const crds = [crdWithRoot('Source', object({ spec, status: object({ phase: string }) }))];
const source = (fields = {}, rest = {}) => resourceOf('Source', { path: '/a', ...fields }, rest);
const SPEC_SCHEMA = 'spec.versions[0].schema.openAPIV3Schema.properties.spec';

export const cases: RuleCase[] = [
  {
    title: 'a minimum above the maximum',
    rule: 'validation-rule',
    path: 'spec',
    crds,
    refused: source({ min: 2, max: 1 }),
    accepted: source({ min: 1, max: 2 }),
  },
  {
    title: 'two fields of which one may be set',
    rule: 'schema-alternatives',
    path: 'spec',
    crds,
    refused: source({ url: 'a' }),
    accepted: source(),
  },
  {
    title: 'a field in an object that declares none',
    rule: 'dropped-field',
    path: 'spec.extras.color',
    crds,
    refused: source({ extras: { color: 'red' } }),
    accepted: source({ extras: {} }),
  },
  {
    title: 'a status where the CRD has no subresource for it',
    rule: 'status-left-out',
    path: 'status',
    crds,
    refused: source({}, { status: { phase: 'Ready' } }),
    accepted: source({}, { status: {} }),
  },
  {
    title: 'a reference in a schema',
    rule: 'invalid-schema',
    path: `${SPEC_SCHEMA}.$ref`,
    refused: crdOf('Gadget', { ...string, $ref: '#/definitions/name' }),
    accepted: crdOf('Gadget', string),
  },
  {
    title: "a CRD's rule that reads a field which its schema lacks",
    rule: 'invalid-expression',
    path: `${SPEC_SCHEMA}.x-kubernetes-validations[0].rule`,
    refused: crdOf('Gadget', object({ size: integer }, rules('self.szie > 0'))),
    accepted: crdOf('Gadget', object({ size: integer }, rules('self.size > 0'))),
  },
  {
    title: 'a CRD of over 3 MiB',
    rule: 'request-too-large',
    path: '',
    refused: crdOf('Gadget', { ...string, description: 'a'.repeat(3 * 1024 * 1024) }),
    accepted: crdOf('Gadget', { ...string, description: 'a'.repeat(1024) }),
  },
];
