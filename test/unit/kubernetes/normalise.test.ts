import fc from 'fast-check';
import { toHcl } from '../../../lib/core/hcl';
import { fingerprint } from '../../../lib/core/value';
import { canonicalQuantity, canonicalTime } from '../../../lib/kubernetes/normalise/canonical';
import { normalise } from '../../../lib/kubernetes/normalise';
import { readCrd } from '../../../lib/schema/crd';
import { builtinKindOf, builtinObjects, token } from '../../support/arbitrary-objects';

const builtin = (object) => normalise(object, builtinKindOf(object), 34);
const podSpec = (spec) => builtin({ apiVersion: 'v1', kind: 'Pod', spec }).spec;
const crd = (openAPIV3Schema, subresources?) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  spec: {
    group: 'a.example',
    scope: 'Cluster',
    names: { kind: 'A' },
    versions: [{ name: 'v1', schema: { openAPIV3Schema }, subresources }],
  },
});
const custom = (object, schema, subresources?) => {
  const read = readCrd(crd(schema, subresources));
  return normalise(object, { origin: 'custom', namespaced: false, crd: read, version: read.versions[0] }, 34);
};

test('normalising twice changes nothing, and neither throws nor touches its input', () => {
  const property = fc.property(builtinObjects, (object) => {
    const before = fingerprint(object);
    const once = builtin(object);
    expect(fingerprint(builtin(once))).toBe(fingerprint(once));
    expect(fingerprint(object)).toBe(before);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('what is already normal is shared, not copied', () => {
  const object = { apiVersion: 'v1', kind: 'Pod', spec: { containers: [{ name: 'a' }], hostPID: false } };
  expect(builtin(object).spec.containers).toBe(object.spec.containers);
});

test('a zero goes where the server omits it, and stays where it means something', () => {
  const kept = { automountServiceAccountToken: false, terminationGracePeriodSeconds: 0, securityContext: {} };
  const dropped = { hostNetwork: false, hostname: '', tolerations: [], nodeSelector: {}, affinity: null };
  expect(podSpec({ ...kept, ...dropped })).toEqual(kept);
});

test('a value of the wrong type is left for the rules', () => {
  const wrong = { hostNetwork: '', hostname: 0, tolerations: {}, nodeSelector: [], nope: [] };
  expect(podSpec(wrong)).toEqual(wrong);
});

test('a null in a list or a map becomes the zero that the server stores', () => {
  expect(podSpec({ nodeSelector: { a: null }, containers: [{ args: [null] }] })).toEqual({
    nodeSelector: { a: '' },
    containers: [{ args: [''] }],
  });
});

test("the server's own fields go at any depth, and so does the namespace of a cluster-scoped kind", () => {
  const metadata = {
    name: 'a',
    namespace: 'b',
    uid: 'c',
    creationTimestamp: '2020-01-01T00:00:00Z',
    managedFields: [{}],
  };
  const claim = { metadata, status: { phase: 'Pending' } };
  const set = builtin({
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    spec: { volumeClaimTemplates: [claim] },
    status: {},
  });
  expect(set).not.toHaveProperty('status');
  expect(set.spec).toEqual({ volumeClaimTemplates: [{ metadata: { name: 'a', namespace: 'b' } }] });
  expect(builtin({ apiVersion: 'v1', kind: 'Namespace', metadata }).metadata).toEqual({ name: 'a' });
});

test.each([
  [0.5, '500m'],
  ['1000m', '1'],
  ['1.5Gi', '1536Mi'],
  ['1000Mi', '1000Mi'],
  [1000000, '1M'],
  ['1.953125Ki', '2k'],
  ['12e6', '12e6'],
  ['lots', 'lots'],
])('the quantity %s is %s', (written, stored) => expect(canonicalQuantity(written)).toBe(stored));

test('only a list of resources is rounded to thousandths', () => {
  expect(podSpec({ overhead: { cpu: '100u' }, volumes: [{ emptyDir: { sizeLimit: '100u' } }] })).toEqual({
    overhead: { cpu: '1m' },
    volumes: [{ emptyDir: { sizeLimit: '100u' } }],
  });
});

test('times are in UTC', () => {
  expect(canonicalTime('2020-01-01T0:30:00.9+01:00', 'second')).toBe('2019-12-31T23:30:00Z');
  expect(canonicalTime('2020-01-01T01:00:00.000001+01:00', 'microsecond')).toBe('2020-01-01T00:00:00.000001Z');
});

describe('stringData', () => {
  const dataOf = (rest) => builtin({ apiVersion: 'v1', kind: 'Secret', ...rest });

  test('is folded into data, over the same key', () => {
    expect(dataOf({ data: { a: 'YQ==\n', b: 'YQ==' }, stringData: { b: 'é' } })).toEqual(
      dataOf({ data: { a: 'YQ==', b: 'w6k=' } }),
    );
  });

  test('takes tokens for a value and for either map', () => {
    expect(toHcl(dataOf({ stringData: { a: token() } }).data)).toBe('{"a" = base64encode(var.a)}');
    expect(toHcl(dataOf({ data: token('var.b', 'map'), stringData: token('var.a', 'map') }).data)).toBe(
      'merge(var.b, {for key, text in var.a : key => base64encode(text)})',
    );
  });
});

test("a CRD's schema is normalised at any depth, but not its defaults", () => {
  const noisy = { description: '', nullable: false, required: [], properties: {} };
  const kept = { type: 'integer', minimum: 0, default: { a: [], b: '' } };
  const schema = (leaf) => ({ properties: { a: { items: { additionalProperties: leaf } } } });
  const written = crd(schema({ ...noisy, ...kept, maximum: 2n ** 63n - 1n }), { status: {} });
  expect(builtin(written)).toEqual(crd(schema(kept), { status: {} }));
});

describe('a custom resource', () => {
  const properties = {
    a: { type: 'string' },
    b: { type: 'string', nullable: true },
    free: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  };
  const schema = { type: 'object', properties: { spec: { type: 'object', properties } } };

  test('loses only the nulls that the server prunes', () => {
    const free = { a: null, b: [], c: {}, d: '', e: false, cpu: '0.5' };
    const object = { metadata: { namespace: 'a', labels: {} }, spec: { a: null, b: null, free } };
    expect(custom(object, schema)).toEqual({ metadata: {}, spec: { b: null, free } });
  });

  test('keeps its status only where the server would store it', () => {
    expect(custom({ status: { a: 1 } }, schema)).toEqual({ status: { a: 1 } });
    expect(custom({ status: { a: 1 } }, schema, { status: {} })).toEqual({});
  });
});
