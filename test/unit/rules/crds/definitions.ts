/** CRDs with the errors that they must get. The server takes exactly those with none. */
import {
  crdOf,
  crdWithRoot,
  GROUP,
  integer,
  keyedBy,
  listOf,
  mapOf,
  object,
  open,
  rules,
  string,
} from '../custom-resources/builders';

type Row = [input: object, ...errors: string[]];

const embedded = { type: 'object', 'x-kubernetes-embedded-resource': true };
const intOrString = { 'x-kubernetes-int-or-string': true };
const named = object({ name: string }, { required: ['name'] });
const RULE = 'x-kubernetes-validations[0]';
const unique = rules('self.all(a, self.exists_one(b, a.name == b.name))');
const bounded = object({ name: { ...string, maxLength: 63 } });
const scanned = listOf({ ...string, maxLength: 1000, ...rules("self.matches('^[a-z]+$')") }, { maxItems: 10_000 });

/** The schema of `spec`. Paths start from it. */
const SCHEMAS: Row[] = [
  [open],
  [{}, 'required-field type'],
  [{ type: 'text' }, 'unsupported-value type'],
  [{ type: ['string', 'null'] }, 'wrong-type type'],
  [{ type: 'array' }, 'required-field items'],
  [{ type: 'array', items: 'string' }, 'required-field items'],
  [{ type: 'array', items: [string] }, 'invalid-schema items'],
  [object({ a: null }), 'required-field properties.a.type'],
  [object({ a: 'string' }), 'wrong-type properties.a'],
  [{ ...string, maxlength: 1 }, 'unknown-field maxlength'],
  [listOf({ ...string, maxlength: 1 })],
  [listOf({ ...string, maxLength: '1' }), 'wrong-type items.maxLength'],
  [
    mapOf(listOf(object({ a: { ...string, description: 1 } }))),
    'wrong-type additionalProperties.items.properties.a.description',
  ],
  [mapOf('string'), 'wrong-type additionalProperties'],
  [object({ a: string }, { additionalProperties: true })],
  [object({ a: string }, { additionalProperties: false }), 'invalid-schema additionalProperties'],
  [{ ...string, id: '', uniqueItems: false, nullable: false, definitions: {}, description: null }],
  [{ ...string, $ref: '#/a' }, 'invalid-schema $ref'],
  [{ ...string, $schema: 'a' }, 'invalid-schema $schema'],
  [listOf(string, { uniqueItems: true }), 'invalid-schema uniqueItems'],
  [object({}, { patternProperties: { a: string } }), 'invalid-schema patternProperties'],
  [{ ...string, 'x-kubernetes-preserve-unknown-fields': false }, 'invalid-schema x-kubernetes-preserve-unknown-fields'],
  [{ ...string, pattern: '^\\p{L}(?P<a>x)\\z' }],
  [{ ...string, pattern: '^(?!-)' }, 'invalid-format pattern'],
  [{ ...string, pattern: '(a{50}){50}' }, 'invalid-format pattern'],

  [{ ...intOrString, anyOf: [integer, string] }],
  [{ ...intOrString, allOf: [{ anyOf: [integer, string] }, { minimum: 1 }] }],
  [{ ...intOrString, anyOf: [string, integer] }, 'invalid-schema anyOf[0].type', 'invalid-schema anyOf[1].type'],
  [{ ...intOrString, ...open }, 'invalid-schema x-kubernetes-preserve-unknown-fields'],
  [object({}, { oneOf: [{ properties: { a: { minLength: 1 } } }, { additionalProperties: false }] })],
  [object({}, { not: { properties: { a: { default: 'x' } } } }), 'invalid-schema not.properties.a.default'],
  [object({}, { allOf: [rules('true')] }), 'invalid-schema allOf[0].x-kubernetes-validations'],
  [embedded, 'required-field properties'],
  [{ ...embedded, properties: { kind: integer } }, 'invalid-schema properties.kind.type'],

  [listOf(named, keyedBy('name'))],
  [listOf(named, keyedBy()), 'required-field x-kubernetes-list-map-keys'],
  [listOf(named, keyedBy('id')), 'invalid-schema x-kubernetes-list-map-keys[0]'],
  [listOf(named, keyedBy(null)), 'invalid-schema x-kubernetes-list-map-keys[0]'],
  [listOf(named, keyedBy('name', 'name')), 'duplicate-item x-kubernetes-list-map-keys[1]'],
  [listOf(object({ name: string }), keyedBy('name')), 'invalid-schema items.properties.name.default'],
  [listOf({ ...named, nullable: true }, keyedBy('name')), 'invalid-schema items.nullable'],
  [listOf(named, { 'x-kubernetes-list-map-keys': ['name'] }), 'invalid-schema x-kubernetes-list-type'],
  [listOf(named, { 'x-kubernetes-list-type': 'set' }), 'invalid-schema items.x-kubernetes-map-type'],
  [listOf(named, { 'x-kubernetes-list-type': '' }), 'unsupported-value x-kubernetes-list-type'],
  [{ ...string, 'x-kubernetes-map-type': 'atomic' }, 'invalid-schema type'],

  [listOf(string, { 'x-kubernetes-list-type': 'set', default: ['a', 'a'] })],
  [mapOf({ ...string, default: 1 })],
  [{ ...string, default: 1 }, 'wrong-type default'],
  [{ ...string, enum: ['a'], default: 'b' }, 'unsupported-value default'],
  [{ ...named, default: { name: 'a', b: 1 } }, 'unknown-field default.b'],
  [{ type: 'object', default: { b: 1 } }, 'invalid-schema default.b'],
  [object({ a: { ...string, default: 'x' } }, { required: ['a'], default: {} }), 'required-field default.a'],
  [{ ...integer, default: 0, ...rules('self > 0') }, 'validation-rule default'],
  [{ ...integer, default: 0, ...rules('self > oldSelf') }, 'validation-rule default'],

  [{ ...string, ...rules({ message: 'a' }) }, `required-field ${RULE}.rule`],
  [{ ...string, ...rules('true &&\ntrue') }, `required-field ${RULE}.message`],
  [{ ...string, ...rules({ rule: 'true', message: 'a\nb' }) }, `invalid-format ${RULE}.message`],
  [{ ...string, ...rules({ rule: 'true', reason: 'Invalid' }) }, `unsupported-value ${RULE}.reason`],
  [{ ...string, ...rules({ rule: 'true', messageExpression: '1' }) }, `invalid-expression ${RULE}.messageExpression`],
  [{ ...integer, ...rules({ rule: 'true', messageExpression: 'string(self)' }) }],
  [
    { ...integer, ...rules({ rule: 'true', messageExpression: "'not ' + string(self)" }) },
    `invalid-expression ${RULE}.messageExpression`,
  ],
  [{ ...string, ...rules({ rule: 'true', optionalOldSelf: false }) }, `conflicting-fields ${RULE}.optionalOldSelf`],
  [{ ...named, ...rules({ rule: 'true', fieldPath: '.id' }) }, `invalid-format ${RULE}.fieldPath`],
  [{ ...string, ...rules('true', 'true') }, 'duplicate-item x-kubernetes-validations[1].rule'],
  [listOf({ ...string, ...rules('true', { rule: 'true', mesage: 'a' }) })],
  [{ ...open, ...rules('true') }, `invalid-expression ${RULE}.rule`],
  [listOf({ ...named, ...rules('has(oldSelf.name)') }, keyedBy('name'))],
  [listOf({ ...named, ...rules('has(oldSelf.name)') }), `invalid-expression items.${RULE}.rule`],
  [listOf(bounded, { maxItems: 500, ...unique })],
  [listOf(bounded, { maxItems: 600, ...unique }), `invalid-expression ${RULE}.rule`],
  [listOf(named, { maxItems: 8, ...unique }), `invalid-expression ${RULE}.rule`],
];

/** The whole schema, of a version with a status subresource. */
const ROOTS: Row[] = [
  [object({ metadata: object({ name: { ...string, maxLength: 9 } }) })],
  [string, 'invalid-schema type'],
  [mapOf(string), 'invalid-schema additionalProperties'],
  [object({}, { nullable: true }), 'invalid-schema nullable'],
  [object({}, { minProperties: 0 }), 'invalid-schema minProperties'],
  [object({ metadata: { type: 'object', description: 'a' } }), 'invalid-schema properties.metadata.description'],
  [object({ metadata: object({ labels: mapOf(string) }) }), 'invalid-schema properties.metadata.properties.labels'],
  [object({ kind: { ...string, default: 'A' } }), 'invalid-schema properties.kind.default'],
  [object({}, rules('has(self.metadata.labels)')), `invalid-expression ${RULE}.rule`],
  [object(Object.fromEntries(Array.from({ length: 13 }, (_, n) => [`f${n}`, scanned]))), 'invalid-expression '],
];

const column = { name: 'Age', type: 'date', jsonPath: '.a' };

/** Merged over the version. */
const VERSIONS: Row[] = [
  [{ name: 'V1' }, 'invalid-name name'],
  [{ schema: null }, 'required-field schema.openAPIV3Schema'],
  [{ deprecated: true, deprecationWarning: 'Use v2 – thanks' }],
  [{ deprecationWarning: 'Use v2' }, 'conflicting-fields deprecationWarning'],
  [{ deprecated: true, deprecationWarning: 'a\nb' }, 'invalid-format deprecationWarning'],
  [{ additionalPrinterColumns: [column, column] }],
  [{ additionalPrinterColumns: [{ ...column, type: 'time' }] }, 'unsupported-value additionalPrinterColumns[0].type'],
  [{ additionalPrinterColumns: [{ ...column, jsonPath: 'a' }] }, 'invalid-format additionalPrinterColumns[0].jsonPath'],
  [
    { subresources: { scale: { specReplicasPath: '.spec.n' } } },
    'required-field subresources.scale.statusReplicasPath',
  ],
  [{ selectableFields: [{ jsonPath: '.spec.name' }] }],
  [{ selectableFields: [{ jsonPath: '.spec' }] }, 'invalid-format selectableFields[0].jsonPath'],
  [
    { schema: { openAPIV3Schema: object({}, { anyOf: [{ properties: { a: {} } }] }) } },
    'invalid-schema schema.openAPIV3Schema.anyOf[0].properties.a',
  ],
];

const names = { kind: 'Gadget', plural: 'gadgets' };
const v1 = { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: named } };
const service = { name: 'hook', namespace: 'default' };

/** Merged over the CRD's spec. */
const SPECS: Row[] = [
  [{ scope: 'namespaced' }, 'unsupported-value spec.scope'],
  [{ group: `other.${GROUP}` }, 'invalid-name metadata.name'],
  [{ names: { ...names, shortNames: ['G'] } }, 'invalid-name spec.names.shortNames[0]'],
  [{ names: { ...names, listKind: 'Gadget' } }, 'conflicting-fields spec.names.listKind'],
  [{ names: { plural: 'gadgets' } }, 'required-field spec.names.kind'],
  [{ versions: [] }, 'required-field spec.versions'],
  [{ versions: [{ ...v1, storage: false }] }, 'required-field spec.versions'],
  [{ versions: [v1, { ...v1, name: 'v2' }] }, 'conflicting-fields spec.versions[1].storage'],
  [{ versions: [v1, { ...v1, storage: false }] }, 'duplicate-item spec.versions[1].name'],
  [{ preserveUnknownFields: true }, 'conflicting-fields spec.preserveUnknownFields'],
  [{ conversion: { strategy: 'None', webhook: {} } }],
  [{ conversion: {} }, 'required-field spec.conversion.strategy'],
  [{ conversion: { strategy: 'Webhook', webhook: { clientConfig: { service }, conversionReviewVersions: ['v1'] } } }],
  [
    { conversion: { strategy: 'Webhook', webhook: { clientConfig: { service } } } },
    'required-field spec.conversion.webhook.conversionReviewVersions',
  ],
];

function inProtectedGroup(annotations) {
  const crd = crdOf('Gadget', named, {}, { group: 'a.k8s.io' });
  return { ...crd, metadata: { name: 'gadgets.a.k8s.io', annotations } };
}

const APPROVAL = 'api-approved.kubernetes.io';
const ANNOTATIONS: Row[] = [
  [{ [APPROVAL]: 'unapproved, for a test' }],
  [{ [APPROVAL]: 'https://example.com/1' }],
  [{ [APPROVAL]: 'yes' }, `invalid-format metadata.annotations[${APPROVAL}]`],
  [{}, `required-field metadata.annotations[${APPROVAL}]`],
];

function cases(rows: Row[], prefix: string, build: (part) => object) {
  return rows.map(([part, ...errors]) => ({
    title: JSON.stringify(part).slice(0, 200),
    input: build(part),
    errors: errors.map((error) => error.replace(' ', ` ${prefix}`).replace(/\.$/, '')),
  }));
}

const ROOT = 'spec.versions[0].schema.openAPIV3Schema.';

export const DEFINITIONS = [
  ...cases(SCHEMAS, `${ROOT}properties.spec.`, (schema) => crdOf('Gadget', schema)),
  ...cases(ROOTS, ROOT, (root) => crdWithRoot('Gadget', root, { subresources: { status: {} } })),
  ...cases(VERSIONS, 'spec.versions[0].', (version) => crdOf('Gadget', named, version)),
  ...cases(SPECS, '', (spec) => crdOf('Gadget', named, {}, spec)),
  ...cases(ANNOTATIONS, '', inProtectedGroup),
];
