import { Checks, inspect } from 'cdktf-safe-k8s';
import measured from '../../../lib/kubernetes/normalise/generated/storage.json';
import { builtinType, NEWEST_MINOR, NEWEST_TESTED_MINOR } from '../../../lib/schema/builtin';
import { allTypeNames } from '../../../lib/schema/builtin/catalogue';
import { GATED_FIELDS, GATES_ON_SINCE } from '../../../lib/schema/builtin/feature-gates';
import { NEWER_FIELDS } from '../../../lib/schema/builtin/newer-versions';
import { stackOf } from '../../support/stack';
import { container, pod } from '../../support/workloads';
import { faultyMutatingPolicies, VERSION_CHANGES } from './version-changes';

function findingsIn(minor: number | undefined, object: object) {
  const stack = stackOf(object);
  if (minor !== undefined) Checks.of(stack).targetKubernetes(`1.${minor}`);
  // What a lone object refers to is of no interest here.
  return inspect(stack).findings.filter(({ rule }) => !/^(missing|unmatched)-/.test(rule));
}

const verdictIn = (minor, object) =>
  [...new Set(findingsIn(minor, object).map((f) => `${f.severity} ${f.rule}`))].sort();

test.each(VERSION_CHANGES)('1.$minor and the version before it, on $title', ({ minor, object, before, after }) => {
  expect([verdictIn(minor - 1, object), verdictIn(minor, object)]).toEqual([before, after]);
});

test.each(VERSION_CHANGES.filter(({ before, after }) => before.length > 0 && after.length === 0))(
  'the default target names 1.$minor for $title',
  ({ minor, object, title }) => {
    // The server drops the rules before it reads their action.
    const named = title === 'restarting all containers' ? 35 : minor;
    expect(JSON.stringify(findingsIn(undefined, object))).toContain(`1.${named}`);
  },
);

test.each(Object.entries(faultyMutatingPolicies('v1')))('1.36 refuses a mutating policy: %s', (_, object) => {
  expect(findingsIn(36, object).map(({ severity }) => severity)).toContain('error');
});

test.each([
  ['MutatingAdmissionPolicy', undefined],
  ['MutatingAdmissionPolicyBinding', undefined],
  ['DeviceTaintRule', undefined],
  ['ClusterTrustBundle', undefined],
  ['StorageVersionMigration', undefined],
  ['PodCertificateRequest', 'default'],
])('the new kind %s goes into the namespace %s', (kind, namespace) => {
  const stack = stackOf(VERSION_CHANGES.findLast(({ title }) => title === kind).object);
  Checks.of(stack).targetKubernetes('1.37');
  const [{ manifest }] = Object.values<{ manifest: { metadata } }>(stack.toTerraform().resource.kubernetes_manifest);
  expect(manifest.metadata).toEqual({ name: 'a', namespace });
});

test.each(['Workload', 'PodGroup'])('1.37 has a beta of %s that a cluster may switch on, and 1.36 has none', (kind) => {
  const object = { apiVersion: 'scheduling.k8s.io/v1beta1', kind, metadata: { name: 'a' } };
  expect([36, 37].map((minor) => findingsIn(minor, object).map(({ message }) => message))).toEqual([
    [expect.stringContaining('1.36 does not serve')],
    [expect.stringContaining('1.37 by default does not serve')],
  ]);
});

describe('a version newer than the library knows', () => {
  const kind = (apiVersion, name) => ({ apiVersion, kind: name, metadata: { name: 'a' } });
  const withContainer = (rest) => pod({ containers: [container(rest)] });

  test.each([
    ['error unknown-field', withContainer({ livenesProbe: {} })],
    ['error unknown-field', pod({ workloadRef: { name: 'a' } })],
    ['warning unknown-field', withContainer({ checkpointPolicy: 'Always' })],
    ['error unsupported-value', withContainer({ imagePullPolicy: 'Allways' })],
    ['warning unsupported-value', withContainer({ imagePullPolicy: 'IfOutdated' })],
    ['warning gate-required', pod({ tolerations: [{ key: 'a', operator: 'Gt', value: '1' }] })],
    ['error unknown-kind', kind('apps/v1', 'Deploymnet')],
    ['error unknown-kind', kind('policy/v1beta1', 'PodSecurityPolicy')],
    ['error unknown-kind', kind('aps/v1', 'Future')],
    ['warning unknown-kind', kind('apps/v1', 'Future')],
    ['error api-not-served', kind('extensions/v1beta1', 'Ingress')],
    ['error api-not-served', kind('batch/v1beta1', 'CronJob')],
    ['error api-not-served', kind('autoscaling/v2beta2', 'HorizontalPodAutoscaler')],
    ['error api-not-served', kind('flowcontrol.apiserver.k8s.io/v1beta3', 'FlowSchema')],
    ['error api-not-served', kind('v1', 'Deployment')],
    ['warning api-not-served', kind('apps/v2', 'Deployment')],
    ['warning unknown-kind', kind('scheduling.k8s.io/v1', 'Workload')],
  ])('gives "%s" for %j', (verdict, object) => {
    expect(verdictIn(NEWEST_MINOR + 1, object)).toEqual([verdict]);
  });
});

describe('the tables that are written by hand', () => {
  test('switch on each gate where the real servers did', () => {
    const rows = Object.entries<{ gated?: Record<string, number[]> }>(measured as never).flatMap(([type, { gated }]) =>
      Object.entries(gated ?? {}).map(([key, minors]) => ({ type, key, lastOff: minors.at(-1) })),
    );
    const written = rows.map(({ type, key }) => {
      const lastOff = Math.min(GATES_ON_SINCE[GATED_FIELDS[type]?.[key]] - 1, NEWEST_TESTED_MINOR);
      return { type, key, lastOff };
    });
    expect(written).toEqual(rows);
  });

  test('name only types and fields that exist', () => {
    const names = allTypeNames();
    expect(Object.keys(NEWER_FIELDS).filter((name) => !names.includes(name))).toEqual([]);
    const has = (type, key) => [35, 36, 37].some((minor) => builtinType(type, minor).properties[key]);
    const gated = Object.entries(GATED_FIELDS).flatMap(([type, gates]) => Object.keys(gates).map((key) => [type, key]));
    expect(gated.filter(([type, key]) => !has(type, key))).toEqual([]);
    for (const name of names) {
      for (const field of Object.values(builtinType(name, NEWEST_MINOR).properties)) void field.properties;
    }
  });
});
