/** Custom resources with the errors that they must get. The server takes exactly those with none. */
import { crdWithRoot, integer, keyedBy, listOf, mapOf, object, open, resourceOf, string } from './builders';

const embedded = { type: 'object', 'x-kubernetes-embedded-resource': true };
const either = [{ required: ['a'] }, { required: ['b'] }];
const pair = { a: string, b: string };

const BODY = object({
  text: { ...string, minLength: 2, maxLength: 3 },
  code: { ...string, pattern: '^(?i)[[:alpha:]]\\pN$' },
  color: { ...string, enum: ['red', 'green'] },
  shape: { ...object(pair), enum: [{ a: 'x' }] },
  count: { ...integer, format: 'int32', minimum: 1, maximum: 2 ** 40, exclusiveMaximum: true },
  even: { ...integer, multipleOf: 2 },
  step: { type: 'number', multipleOf: 0.1, minimum: 0.5 },
  port: { 'x-kubernetes-int-or-string': true, anyOf: [integer, string], pattern: '^[a-z]+$', minimum: 1 },
  replicas: { type: 'number' },
  nullable: { ...string, nullable: true },
  nullableWord: { ...string, nullable: true, enum: ['a'] },
  defaulted: object({ mode: { ...string, default: 'on' }, n: integer }, { required: ['mode'], minProperties: 2 }),
  list: listOf(string, { minItems: 1, maxItems: 2 }),
  set: listOf(string, { 'x-kubernetes-list-type': 'set' }),
  keyed: listOf(object({ a: string, b: { ...string, default: 'x' } }, { required: ['a'] }), keyedBy('a', 'b')),
  labels: mapOf(string, { maxProperties: 1 }),
  closed: mapOf(false),
  bare: { type: 'object' },
  free: open,
  untyped: { ...open, properties: { n: integer } },
  open: object({ inner: object(pair) }, open),
  one: object(pair, { oneOf: either }),
  some: object(pair, { anyOf: either }),
  never: object(pair, { not: { required: ['a', 'b'] } }),
  all: listOf(object(pair), { allOf: [{ items: { properties: { a: { maxLength: 1 } } } }] }),
  address: { ...string, anyOf: [{ format: 'ipv4' }, { format: 'ipv6' }] },
  template: { ...embedded, ...open },
  strict: { ...embedded, properties: { apiVersion: string, kind: string, spec: string } },
});

export const WIDGET_CRD = crdWithRoot(
  'Widget',
  object({ metadata: object({ name: { ...string, maxLength: 8 } }), spec: BODY, status: BODY }),
  {
    subresources: { status: {}, scale: { specReplicasPath: '.spec.replicas', statusReplicasPath: '.status.replicas' } },
  },
);

const pod = { apiVersion: 'v1', kind: 'Pod' };

const SPECS: [spec: unknown, ...errors: string[]][] = [
  [{}],
  [null],
  [{ txet: 'ab' }, 'unknown-field spec.txet'],
  [{ text: '😀😀😀', code: 'E٣', color: 'red', shape: { a: 'x' } }],
  [{ text: '😀' }, 'out-of-range spec.text'],
  [{ text: 'abcd' }, 'out-of-range spec.text'],
  [{ text: 12 }, 'wrong-type spec.text'],
  [{ text: null }],
  [{ code: 'a1\n' }, 'invalid-format spec.code'],
  [{ color: '' }, 'unsupported-value spec.color'],
  [{ shape: { a: 'y' } }, 'unsupported-value spec.shape'],
  [{ count: 2 ** 39, even: -4, step: 0.7 }],
  [{ count: 0 }, 'out-of-range spec.count'],
  [{ count: 2 ** 40 }, 'out-of-range spec.count'],
  [{ count: 1.5 }, 'wrong-type spec.count'],
  [{ even: 3 }, 'out-of-range spec.even'],
  [{ step: 0.75 }, 'out-of-range spec.step'],
  [{ step: 1 }, 'out-of-range spec.step'],
  [{ port: 'http' }],
  [{ port: 80 }],
  [{ port: 0 }, 'out-of-range spec.port'],
  [{ port: 'HTTP' }, 'invalid-format spec.port'],
  [{ port: true }, 'wrong-type spec.port'],
  [{ replicas: -1 }, 'out-of-range spec.replicas'],
  [{ replicas: 1.5 }, 'wrong-type spec.replicas'],
  [{ nullable: null, free: null }],
  [{ nullableWord: null }, 'wrong-type spec.nullableWord'],
  [{ defaulted: { n: 1 } }],
  [{ defaulted: { n: 1, mode: null } }],
  [{ defaulted: {} }, 'out-of-range spec.defaulted'],
  [{ list: [] }, 'out-of-range spec.list'],
  [{ list: ['a', 'a', 'a'] }, 'out-of-range spec.list'],
  [{ list: [null] }, 'wrong-type spec.list[0]'],
  [{ set: ['a', 'a'] }, 'duplicate-item spec.set[1]'],
  [{ set: [null] }, 'wrong-type spec.set[0]'],
  [{ keyed: [{ a: '1' }, { a: '1', b: 'y' }] }],
  [{ keyed: [{ a: '1' }, { a: '1', b: 'x' }] }, 'duplicate-item spec.keyed[1]'],
  [{ keyed: [{ b: 'y' }] }, 'required-field spec.keyed[0].a'],
  [{ labels: { a: 'x', b: 'y' } }, 'out-of-range spec.labels'],
  [{ labels: { a: null, b: 'x' } }],
  [{ keyed: [{ a: null }] }, 'required-field spec.keyed[0].a'],
  [{ closed: { a: 1 } }, 'unknown-field spec.closed.a'],
  [{ bare: { a: 1 }, free: [{ a: 1 }], open: { inner: { c: 1 } } }],
  [{ untyped: { n: 'x' } }, 'wrong-type spec.untyped.n'],
  [{ one: { a: '' }, some: { a: '', b: '' }, never: { a: '' }, all: [{ a: 'x' }], address: '::1' }],
  [{ one: {} }, 'schema-alternatives spec.one'],
  [{ one: { a: '', b: '' } }, 'schema-alternatives spec.one'],
  [{ some: {} }, 'schema-alternatives spec.some'],
  [{ never: { a: '', b: '' } }, 'schema-alternatives spec.never'],
  [{ all: [{ a: 'xy' }] }, 'out-of-range spec.all[0].a'],
  [{ address: 'localhost' }, 'schema-alternatives spec.address'],
  [{ template: { ...pod, metadata: { name: 'A_b', creationTimestamp: null } }, strict: { ...pod, metadata: null } }],
  [{ template: { ...pod, metadata: { name: null, generateName: 'a-' } } }],
  [{ template: { kind: 'Pod' } }, 'required-field spec.template.apiVersion'],
  [{ template: { ...pod, kind: 'my pod' } }, 'invalid-name spec.template.kind'],
  [{ template: { ...pod, metadata: { nmae: 'a' } } }, 'unknown-field spec.template.metadata.nmae'],
  [{ template: { ...pod, metadata: { labels: { a: 'b c' } } } }, 'invalid-label spec.template.metadata.labels.a'],
  [{ strict: { ...pod, sepc: '' } }, 'unknown-field spec.strict.sepc'],
];

const OTHER_PARTS: [parts: object, ...errors: string[]][] = [
  [{ metadata: { name: 'much-too-long' } }, 'out-of-range metadata.name'],
  [{ extra: 1 }, 'unknown-field extra'],
  [{ status: { text: null, color: 'blue', count: 1.5, port: true, one: {} } }],
  [{ status: { txet: 'a' } }, 'unknown-field status.txet'],
  [{ status: { count: '1' } }, 'wrong-type status.count'],
  [{ status: { set: ['a', 'a'] } }, 'duplicate-item status.set[1]'],
];

export const WIDGETS = [
  ...SPECS.map(([spec, ...errors]) => ({ title: JSON.stringify(spec), input: resourceOf('Widget', spec), errors })),
  ...OTHER_PARTS.map(([parts, ...errors]) => ({
    title: JSON.stringify(parts),
    input: resourceOf('Widget', {}, parts),
    errors,
  })),
];
