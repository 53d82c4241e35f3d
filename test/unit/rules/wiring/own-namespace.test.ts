import { Release } from '@cdktf/provider-helm/lib/release';
import { Manifest } from '@cdktf/provider-kubernetes/lib/manifest';
import { NamespaceV1 } from '@cdktf/provider-kubernetes/lib/namespace-v1';
import { Fn } from 'cdktf';
import { Checks, ConfigMapVolume, SafeHelmRelease, SafeManifest } from 'cdktf-safe-k8s';
import { configMap, custom, deployment, namespace } from '../../../support/objects';
import { findingsOf, newStack } from '../../../support/stack';

const inShop = (object) => ({ ...object, metadata: { ...object.metadata, namespace: 'shop' } });
const add =
  (manifest, props = {}) =>
  (stack) =>
    new SafeManifest(stack, manifest.kind, { manifest, ...props });
const reading = (configMapRef) => deployment('web', { envFrom: [{ configMapRef }] });
const mounting = (claimName) =>
  deployment('web', {}, { volumes: [{ name: 'a', persistentVolumeClaim: { claimName } }] });
const created = add(namespace('shop'));

const isWarned = (object, ...more) =>
  findingsOf((stack) => [add(inShop(object)), ...more].forEach((each) => each(stack))).some(
    ({ rule }) => rule === 'missing-object',
  );

test.each([
  [true, 'ConfigMap', reading({ name: 'orders-settings' })],
  [true, 'ServiceAccount', deployment('web', {}, { serviceAccountName: 'orders' })],
  [true, 'claim', mounting('uploads')],
  [false, 'Secret', deployment('web', { envFrom: [{ secretRef: { name: 'orders' } }] })],
  [false, 'optional ConfigMap', reading({ name: 'orders-settings', optional: true })],
  [false, 'ConfigMap that every namespace has', reading({ name: 'kube-root-ca.crt' })],
])('in a Namespace that the App creates, there is a warning (%s) for a missing %s', (expected, _, object) => {
  expect([isWarned(object, created), isWarned(object)]).toEqual([expected, false]);
});

const remote = (stack, props) =>
  new SafeHelmRelease(stack, 'a', {
    name: 'zz',
    namespace: 'shop',
    chart: 'oci://registry.example/zz',
    version: '1.0.0',
    ...props,
  });
const elsewhere = (apiVersion, kind, spec) =>
  add({ apiVersion, kind, metadata: { name: 'zz', namespace: 'gitops' }, spec });
const orders = reading({ name: 'orders-settings' });

test.each([
  [true, 'a typed resource', (stack) => new NamespaceV1(stack, 'a', { metadata: { name: 'shop' } })],
  [
    true,
    'another stack of the cluster',
    (stack) => (Checks.of(stack.node.root).targetCluster('a'), created(newStack(stack.node.root, 'b'))),
  ],
  [false, 'a stack that may be for another cluster', (stack) => created(newStack(stack.node.root, 'b'))],
  [false, 'adoption', add(namespace('shop'), { adopt: true })],
])('there is a warning (%s) where the Namespace comes from %s', (expected, _, more) => {
  expect(isWarned(orders, more)).toBe(expected);
});

test.each([
  ['the App', add(inShop(configMap('orders-settings')))],
  ['an operator', add(inShop(custom('Database', 'orders')))],
  [
    'a chart that is not rendered',
    (stack) => new Release(stack, 'a', { name: 'orders', namespace: 'shop', chart: 'a' }),
  ],
  [
    'a manifest that only Terraform reads',
    (stack) => new Manifest(stack, 'a', { manifest: Fn.yamldecode(Fn.file('a.yaml')) }),
  ],
  ['a volume that says so', (stack) => ConfigMapVolume.fromExisting(stack, 'a', { name: 'orders-settings' })],
  ['a chart of that name', (stack) => remote(stack, { chart: 'oci://registry.example/orders' })],
  [
    'a chart whose values give that name',
    (stack) => remote(stack, { values: { api: { fullnameOverride: 'orders' } } }),
  ],
  [
    'a raw release that sets that name',
    (stack) =>
      new Release(stack, 'a', {
        name: 'zz',
        namespace: 'shop',
        chart: 'zz',
        set: [{ name: 'nameOverride', value: 'orders' }],
      }),
  ],
  ['Argo CD', elsewhere('argoproj.io/v1alpha1', 'Application', { destination: { namespace: 'shop' } })],
  [
    'a Kustomization of Flux',
    elsewhere('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', { targetNamespace: 'shop' }),
  ],
  ['a HelmRelease of Flux', elsewhere('helm.toolkit.fluxcd.io/v2', 'HelmRelease', { targetNamespace: 'shop' })],
  [
    'a bundle for all namespaces',
    add({ apiVersion: 'trust.cert-manager.io/v1alpha1', kind: 'Bundle', metadata: { name: 'orders-settings' } }),
  ],
  ['something external', (stack) => Checks.of(stack).external({ kind: 'ConfigMap', name: 'orders-settings' })],
])('there is none where the object may come from %s', (_, more) => {
  expect(isWarned(orders, created, more)).toBe(false);
});

test('there is one beside a chart and an application that have nothing to do with it', () => {
  const application = elsewhere('argoproj.io/v1alpha1', 'Application', { destination: { namespace: 'other' } });
  expect(isWarned(orders, created, (stack) => remote(stack, {}), application)).toBe(true);
});

test('there is none for the claim of a StatefulSet', () => {
  const { spec } = deployment('db');
  const template = {
    metadata: { name: 'data' },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  };
  const set = { ...deployment('db'), kind: 'StatefulSet', spec: { ...spec, volumeClaimTemplates: [template] } };
  expect(['data-db-0', 'logs-db-0'].map((name) => isWarned(mounting(name), created, add(inShop(set))))).toEqual([
    false,
    true,
  ]);
});

test('there is none for the Service of a StatefulSet with one pod', () => {
  const { spec, ...rest } = deployment('db');
  const set = (replicas) => ({ ...rest, kind: 'StatefulSet', spec: { ...spec, serviceName: 'peers', replicas } });
  expect([1, 3].map((replicas) => isWarned(set(replicas), created))).toEqual([false, true]);
});
