import fc from 'fast-check';
import { toHcl } from '../../../lib/core/hcl';
import { Unknown } from '../../../lib/core/unknown';
import { fingerprint } from '../../../lib/core/value';
import { normalise } from '../../../lib/kubernetes/normalise';
import { toProviderManifest } from '../../../lib/providers/kubernetes/provider-manifest';
import { parseFieldPath } from '../../../lib/rules/providers/field-path';
import { builtinKindOf, builtinObjects, token } from '../../support/arbitrary-objects';

const through = (object, kind = builtinKindOf(object)) => toProviderManifest(normalise(object, kind, 34), kind, 34);
const deployment = (container) =>
  through({ apiVersion: 'apps/v1', kind: 'Deployment', spec: { template: { spec: { containers: [container] } } } });
const containerOf = (container) => deployment(container).manifest.spec.template.spec.containers[0];
const custom = (spec, properties) => {
  const schema = { type: 'object', properties: { spec: { type: 'object', properties } } };
  return through({ spec }, { origin: 'custom', version: { schema } });
};

test('it takes any object without touching it, and every computed field parses', () => {
  const property = fc.property(builtinObjects, (object) => {
    const before = fingerprint(object);
    expect(through(object).computedFields.filter((field) => !parseFieldPath(field))).toEqual([]);
    expect(fingerprint(object)).toBe(before);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a plain Deployment has no computed field, and no replica count', () => {
  const { manifest, computedFields } = deployment({ image: 'a:1', livenessProbe: { httpGet: { port: 1 } } });
  expect([computedFields, manifest.spec.replicas]).toEqual([[], undefined]);
});

const partly = (ending) => new Unknown([...token().parts, ending], 'string');

test.each([
  ['web', 'Always'],
  ['web:latest', 'Always'],
  ['host:5000/web', 'Always'],
  ['host:5000/web:1', 'IfNotPresent'],
  ['web@sha256:00', 'IfNotPresent'],
  [`web:latest@sha256:${'0'.repeat(64)}`, 'Always'],
  ['<your image>', undefined],
  [partly(':1'), 'IfNotPresent'],
  [partly('/web'), 'Always'],
  [partly('-slim'), undefined],
  [token(), undefined],
])('the pull policy for %s is %s', (image, policy) => expect(containerOf({ image }).imagePullPolicy).toBe(policy));

test('a token is computed only where the server may drop or respell its value', () => {
  const { computedFields } = deployment({
    image: token(),
    workingDir: partly('/srv'),
    tty: token('var.a', 'boolean'),
    securityContext: { privileged: token('var.a', 'boolean') },
    resources: { limits: { cpu: token() }, requests: { cpu: 1 } },
  });
  const container = 'spec.template.spec.containers[0]';
  expect(computedFields).toEqual([`${container}.tty`, `${container}.resources.limits`]);
});

test('a token that is known at plan is left as it is in a field of its type', () => {
  expect(toHcl(containerOf({ image: token() }))).toBe('{"image" = var.a}');
});

describe('a custom resource', () => {
  const weight = { type: 'integer', default: 1 };
  const weighted = { type: 'object', properties: { weight } };

  test('gets the defaults of its optional structs, and no others', () => {
    const properties = { weight, one: weighted, other: weighted, list: { type: 'array', items: weighted } };
    expect(custom({ one: {}, list: [{}] }, properties).manifest.spec).toEqual({ one: { weight: 1 }, list: [{}] });
  });

  test('has a map of structs computed', () => {
    const properties = { roles: { type: 'object', additionalProperties: weighted } };
    expect(custom({ roles: { a: {} } }, properties).computedFields).toEqual(['spec.roles']);
  });

  test('loses its nulls even where its kind is unknown', () => {
    const { manifest } = through({ spec: { a: null, b: [1, null], c: {} } }, { origin: 'unknown' });
    expect(manifest).toEqual({ spec: { b: [1], c: {} } });
  });

  test('is settled along a schema that is nonsense', () => {
    const properties = {
      a: null,
      b: { type: 'array', items: 1 },
      c: { type: 'object', properties: token() },
      d: token(),
    };
    const spec = { a: {}, b: [{}], c: { e: 1 }, d: [1] };
    expect(custom(spec, properties).manifest.spec).toEqual(spec);
  });
});
