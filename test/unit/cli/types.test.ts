import { inspect as show } from 'node:util';
import { printTypes } from '../../../lib/cli/types';
import { readCrd } from '../../../lib/schema/crd';
import { readOriginals } from '../../../scripts/conformance/inputs';
import { chartFolder } from '../../support/charts';
import { compile } from '../../support/compiler';
import { CORPUS, describeWithCorpus } from '../../support/corpus';
import { gadgetCrd } from '../../support/gadgets';
import { PRELUDE, USES } from '../kubernetes/types/type-cases';

const CRD = gadgetCrd({
  size: { type: 'integer', description: 'How large it is. */ export const broken: 1 = 2; /*' },
  mode: { type: 'string', enum: ['fast', `"sl'ow"\n`] },
  port: { 'x-kubernetes-int-or-string': true },
  'odd key': { type: 'array', items: { type: 'object', properties: { at: { type: 'string', format: 'date-time' } } } },
  labels: { type: 'object', additionalProperties: { type: 'string' } },
  open: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties: { known: { type: 'boolean' } } },
  inner: { type: 'object', 'x-kubernetes-embedded-resource': true, 'x-kubernetes-preserve-unknown-fields': true },
});

const CHART = chartFolder({
  defaults: 'image:\n  # -- The tag.\n  tag: latest\nreplicas: 1\nhosts:\n- name: a\nresources: {}\n',
  schema: {
    definitions: { tree: { properties: { below: { $ref: '#/definitions/tree' } } } },
    properties: {
      image: { properties: { pullPolicy: { enum: ['Always', 'Never'] } } },
      tree: { $ref: '#/definitions/tree' },
    },
  },
  charts: { cache: { defaults: { maxMemory: '1Gi' } } },
});

const gadget = (spec: string) =>
  `{ apiVersion: 'example.com/v1', kind: 'Gadget', metadata: { name: 'a' }, spec: { ${spec} } }`;
const release = (values: string, chart = "'./shop'") =>
  `new SafeHelmRelease(stack, 'x', { name: 'x', chart: ${chart}, values: ${values} });`;

const VALID =
  gadget(`size: v.stringValue, mode: text, port: 'http', 'odd key': [{ at: new Date() }, token], labels: { a: 'b' },
  open: { known: true, other: [1] }, inner: { apiVersion: 'v1', kind: 'Pod', spec: {} }`);
const PIECES = {
  valid: USES.manifest(VALID) + USES.set(VALID),
  misspelt: USES.manifest(gadget('szie: 1')),
  misspeltInSet: USES.set(gadget("'odd key': [{ ta: 'a' }]")),
  mistyped: USES.manifest(gadget("size: '1'")),
  fields: USES.manifest(gadget('/*^*/')),
  kinds: USES.manifest("{ apiVersion: 'example.com/v1', kind: ''/*^*/ }"),
  anyValues: `interface Mine { a: 1 } declare const mine: Mine, anything: unknown;
    ${release("{ image: 'a:b', replicas: '1', hosts: [1, { other: 1 }], resources: null, tree: anything, more: { a: token }, cache: false }")}
    ${release('mine')} ${release('token')} ${release('{ a: 1 }', 'text')}
    export function generic<Chart extends string>(chart: Chart) { ${release('{ a: 1 }', 'chart')} }`,
  top: release('{ /*^*/ }'),
  nested: release('{ image: { /*^*/ } }', "'shop'"),
  words: release("{ image: { pullPolicy: ''/*^*/ } }"),
  item: release('{ hosts: [{ /*^*/ }] }'),
  subchart: release('{ cache: { /*^*/ } }'),
  recursive: release('{ tree: { below: { below: { /*^*/ } } } }'),
};

describe('the types of a CRD and a chart', () => {
  const { text } = printTypes({ crds: [readCrd(CRD)], charts: [{ names: ['./shop'], location: CHART }] });
  const imports = `${PRELUDE}import { SafeHelmRelease } from 'cdktf-safe-k8s';\n`;
  const project = compile({
    types: text,
    ...Object.fromEntries(Object.entries(PIECES).map(([name, code]) => [name, imports + code])),
  });

  test.each(['types', 'valid', 'anyValues'])('%s compiles', (name) => {
    expect(project.errors(name)).toEqual([]);
  });

  test.each([
    ['misspelt', 'szie'],
    ['misspeltInSet', 'ta'],
    ['mistyped', 'size'],
  ])('%s is an error at the field', (name, field) => {
    expect(project.errors(name).map(({ at }) => at)).toEqual([field]);
  });

  test.each([
    ['fields', ['size', 'mode', 'port']],
    ['kinds', ['Gadget', 'Deployment']],
    ['top', ['image', 'replicas', 'tree', 'cache']],
    ['nested', ['tag', 'pullPolicy']],
    ['words', ['Always', 'Never']],
    ['item', ['name']],
    ['subchart', ['maxMemory']],
    ['recursive', ['below']],
  ])('the editor offers %s', (name, offered) => {
    expect(project.completions(name)).toEqual(expect.arrayContaining(offered));
  });

  test('descriptions and comments are kept', () => {
    expect(text).toMatch(/How large it is\..*\n\s+size\?[^]*\/\*\* The tag\. \*\/\n\s+tag\?/);
  });
});

describeWithCorpus("the types of the corpus's CRDs", () => {
  test('they take each of its valid custom resources', () => {
    const objects = readOriginals([CORPUS]).flatMap(({ object, origin }) =>
      origin.includes('/invalid/') ? [] : [object],
    );
    const crds = objects.flatMap((object) => readCrd(object) ?? []);
    const custom = objects.filter(({ kind, apiVersion }) =>
      crds.some((crd) => crd.kind === kind && String(apiVersion).startsWith(crd.group)),
    );
    const code = custom.map((object) =>
      USES.manifest(show(object, { depth: null, maxArrayLength: null, maxStringLength: null })),
    );
    const misspelt = USES.manifest(
      "{ apiVersion: 'monitoring.coreos.com/v1', kind: 'Prometheus', spec: { replicsa: 1 } }",
    );
    const project = compile({
      types: printTypes({ crds, charts: [] }).text,
      objects: PRELUDE + code.join('\n') + misspelt,
    });
    expect(custom.length).toBeGreaterThan(80);
    expect([...project.errors('types'), ...project.errors('objects')].map(({ at }) => at)).toEqual(['replicsa']);
  });
});
