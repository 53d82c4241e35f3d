import { TABLES_BY_NEED } from '../../../../lib/rules/builtin';
import { Checks, inspect } from 'cdktf-safe-k8s';
import { edited, fixture } from '../../../support/fixtures';
import { errorsOf, findingsOf, stackOf } from '../../../support/stack';
import { workload } from '../../../support/workloads';

const configMap = fixture('config.yaml', 'ConfigMap');
const service = fixture('services.yaml', 'Service', 'on-nodes');
const basket = (metadata) => ({ apiVersion: 'example.com/v1', kind: 'Basket', metadata });

describe('what the server owns', () => {
  test('an export of a live object passes', () => {
    const metadata = {
      ...service.metadata,
      uid: '5f1c',
      resourceVersion: '7',
      generation: 2,
      creationTimestamp: '2025-01-31T12:00:00Z',
      managedFields: [{ manager: 'kubectl', operation: 'Update', fieldsV1: { 'f:spec': {} } }],
    };
    const status = { loadBalancer: { ingress: [{ ports: [{ port: 80, protocol: 'unheard of' }] }] } };
    expect(errorsOf({ ...service, metadata, status })).toEqual([]);
  });

  test.each([[{}], [null]])('a status of %j passes on a kind that has none', (status) => {
    expect(errorsOf({ ...configMap, status })).toEqual([]);
  });

  test('the namespace of a cluster-scoped object is not looked at', () => {
    expect(errorsOf(edited(fixture('access.yaml', 'ClusterRole'), 'metadata.namespace', 'Any Thing'))).toEqual([]);
  });
});

test.each([
  [{ name: 'My_Basket' }, 'invalid-name metadata.name'],
  [{ generateName: 'basket-' }, 'generated-name metadata.generateName'],
  [undefined, 'required-field metadata.name'],
  [{ name: 'a', lables: {} }, 'unknown-field metadata.lables'],
  [{ name: 'a', annotations: { scrape: true } }, 'wrong-type metadata.annotations.scrape'],
  [{ name: 'a', finalizers: ['cleanup', 'clean up'] }, 'invalid-name metadata.finalizers[1]'],
])('the metadata %j of a custom resource is checked without its CRD', (metadata, error) => {
  expect(errorsOf(basket(metadata))).toEqual([error]);
});

test('a value of the wrong type is one finding, not one for each field that it lacks', () => {
  expect(errorsOf(edited(fixture('access.yaml', 'RoleBinding'), 'roleRef', 'reader'))).toEqual(['wrong-type roleRef']);
});

test('a node port outside the default range is a warning, as a cluster may have another', () => {
  expect(findingsOf(edited(service, 'spec.ports[0].nodePort', 8080))).toEqual([
    expect.objectContaining({ rule: 'out-of-range', severity: 'warning' }),
  ]);
});

test('a quantity in bytes is answered with both of its readings', () => {
  const [{ fix }] = findingsOf(edited(fixture('policy.yaml', 'ResourceQuota'), 'spec.hard.memory', '512MB'));
  expect(fix).toMatch(/512Mi .* 512M /);
});

test.each([
  ['opaque', 'data.first', 'hunter2!'],
  ['registry', 'stringData[.dockerconfigjson]', '{"auths": hunter2'],
])('a fault in the Secret %s does not show the value', (name, at, value) => {
  const findings = findingsOf(edited(fixture('config.yaml', 'Secret', name), at, value));
  expect(findings.map(({ rule }) => rule)).toContain('invalid-format');
  expect(JSON.stringify(findings)).not.toContain('hunter2');
});

test.each([
  ['1.33', '1.34', edited(fixture('policy.yaml', 'HorizontalPodAutoscaler'), 'spec.scaleTargetRef.kind', 'Deployment')],
  ['1.33', '1.34', edited(workload('StatefulSet'), 'spec.volumeClaimTemplates', [{ metadata: { name: 'data' } }])],
  ['1.30', '1.31', edited(fixture('workloads.yaml', 'ControllerRevision'), 'data', ['text'])],
  ['1.33', '1.32', edited(fixture('services.yaml', 'Service', 'annotated'), 'spec.ports[0].port', 10250)],
])('%s takes what %s refuses', (lenient, strict, object) => {
  const hasError = (version) => {
    const stack = stackOf(object);
    Checks.of(stack).targetKubernetes(version);
    return inspect(stack).findings.some(({ severity }) => severity === 'error');
  };
  expect([hasError(lenient), hasError(strict)]).toEqual([false, true]);
});

test('a table that loads by need is loaded for each type that it has a check for', () => {
  const missed = TABLES_BY_NEED.flatMap(([types, load]) => Object.keys(load()).filter((name) => !types.test(name)));
  expect(missed).toEqual([]);
});
