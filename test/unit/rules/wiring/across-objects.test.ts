import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformVariable } from 'cdktf';
import { SafeManifest, SafeSecret } from 'cdktf-safe-k8s';
import { findingsOf } from '../../../support/stack';
import { container, cronJob, pod, template, workload } from '../../../support/workloads';

const RULES = ['duplicate-object', 'missing-key', 'unmatched-target-port'];
const found = (input) =>
  findingsOf(input)
    .filter(({ rule }) => RULES.includes(rule))
    .map(({ severity, path }) => `${severity} ${path}`);

const metadata = { name: 'settings', namespace: 'default' };
const configMap = (rest = {}) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { a: '1' }, ...rest });
const secret = (rest = {}) => ({ apiVersion: 'v1', kind: 'Secret', metadata, stringData: { s: '1' }, ...rest });
const inDefault = (object) => ({ ...object, metadata: { ...object.metadata, namespace: 'default' } });
const token = (stack) => new TerraformVariable(stack, 'text', { type: 'string' }).stringValue;

describe('the same object twice', () => {
  const twice = (propsOf) => (stack) => {
    new SafeManifest(stack, 'first', { manifest: configMap() });
    new SafeManifest(stack, 'second', { manifest: configMap(), ...propsOf(stack) });
  };

  test('is an error at the second', () => expect(found(twice(() => ({})))).toEqual(['error metadata.name']));

  test('is found across API versions', () => {
    const scaler = (apiVersion) => ({ apiVersion, kind: 'HorizontalPodAutoscaler', metadata });
    expect(found([scaler('autoscaling/v1'), scaler('autoscaling/v2')])).toEqual(['error metadata.name']);
  });

  test.each([
    ['for another provider', (stack) => ({ provider: new KubernetesProvider(stack, 'other', { alias: 'other' }) })],
    ['in another namespace', () => ({ manifest: configMap({ metadata: { ...metadata, namespace: 'other' } }) })],
    ['where one may not exist', () => ({ count: 0 })],
  ])('is allowed %s', (_, propsOf) => expect(found(twice(propsOf))).toEqual([]));
});

describe('a key reference', () => {
  const reading = (valueFrom) => ({ containers: [container({ env: [{ name: 'A', valueFrom }] })] });
  const fromConfig = (key, rest = {}) => pod(reading({ configMapKeyRef: { name: 'settings', key, ...rest } }));
  const fromSecret = (key) => pod(reading({ secretKeyRef: { name: 'settings', key } }));

  test('to a key that is not there is an error, in any workload', () => {
    const nightly = cronJob({ jobTemplate: { spec: { template: { spec: fromSecret('a').spec } } } });
    expect(found([configMap(), secret(), fromConfig('s'), nightly])).toEqual([
      'error spec.containers[0].env[0].valueFrom.configMapKeyRef.key',
      'error spec.jobTemplate.spec.template.spec.containers[0].env[0].valueFrom.secretKeyRef.key',
    ]);
  });

  test('is checked against a SafeSecret', () => {
    const reads = (key) => (stack) => {
      new SafeSecret(stack, 'secret', { ...metadata, data: { text: 'a', bytes: Uint8Array.of(255) } });
      new SafeManifest(stack, 'pod', { manifest: inDefault(fromSecret(key)) });
    };
    expect(['text', 'bytes', 'other'].map((key) => found(reads(key)).length)).toEqual([0, 0, 1]);
  });

  const annotated = (annotations) => ({ metadata: { ...metadata, annotations } });

  test.each([
    ['it is optional', [configMap(), fromConfig('b', { optional: true })]],
    ['the key is in binaryData', [configMap({ binaryData: { b: 'AA==' } }), fromConfig('b')]],
    ['the stack has no such object', [secret(), fromConfig('b')]],
    ['the object is in another namespace', [configMap({ metadata: { ...metadata, namespace: 'a' } }), fromConfig('b')]],
    ['the object is a placeholder', [secret({ stringData: { 'tls.crt': '' } }), fromSecret('ca.crt')]],
    ['the cluster adds a token', [secret({ type: 'kubernetes.io/service-account-token' }), fromSecret('token')]],
    [
      'a controller adds keys',
      [configMap(annotated({ 'service.beta.openshift.io/inject-cabundle': 'true' })), fromConfig('b')],
    ],
  ])('passes where %s', (_, objects) => expect(found(objects)).toEqual([]));

  test.each([
    ['a key of the object', (text) => [configMap({ data: { a: '1', [text]: '2' } }), fromConfig('b')]],
    ['the key that is read', (text) => [configMap(), fromConfig(text)]],
    ['optional', (text) => [configMap(), fromConfig('b', { optional: text })]],
  ])('passes with a token for %s', (_, objectsOf) => {
    const build = (stack) =>
      objectsOf(token(stack)).forEach((object, i) => new SafeManifest(stack, `${i}`, { manifest: inDefault(object) }));
    expect(found(build)).toEqual([]);
  });
});

describe('a volume', () => {
  const mounting = (source, subPath?) =>
    pod({
      initContainers: [container({ name: 'init', volumeMounts: [{ name: 'files', mountPath: '/files', subPath }] })],
      volumes: [{ name: 'files', ...source }],
    });
  const remapped = { configMap: { name: 'settings', items: [{ key: 'a', path: 'conf/app.ini' }] } };
  const projected = (...more) => ({
    projected: { sources: [{ configMap: { name: 'settings' } }, { secret: { name: 'settings' } }, ...more] },
  });
  const SUB_PATH = 'spec.initContainers[0].volumeMounts[0].subPath';

  test.each([
    [{ secret: { secretName: 'settings' } }, ['s', './s', '.', '..data/s'], ['a', 's/t']],
    [remapped, ['conf', 'conf/', 'conf/app.ini'], ['a', 'app.ini']],
    [projected({ serviceAccountToken: { path: 'token' } }), ['a', 's', 'token'], ['b']],
    [projected({ downwardAPI: { items: [{ path: 'labels' }] } }), ['labels'], ['b']],
    [projected({ secret: { name: 'elsewhere' } }), ['b'], []],
    [{ configMap: { name: 'settings', optional: true } }, ['b'], []],
    [{ emptyDir: {} }, ['b'], []],
  ])('of %j has the subPaths %j and not %j', (source, present, absent) => {
    const isRefused = (subPath) =>
      found([configMap(), secret(), mounting(source, subPath)]).includes(`error ${SUB_PATH}`);
    expect([...present, ...absent].filter(isRefused)).toEqual(absent);
  });

  test('whose own items lack the subPath gets a warning without its ConfigMap', () => {
    expect(found([mounting(remapped, 'a')])).toEqual([`warning ${SUB_PATH}`]);
  });

  test('with an item for a key that is not there is an error', () => {
    const source = projected({ secret: { name: 'settings', items: [{ key: 'a', path: 'b' }] } });
    expect(found([secret(), mounting(source)])).toEqual([
      'error spec.volumes[0].projected.sources[2].secret.items[0].key',
    ]);
  });
});

describe("a Service's target port", () => {
  const pods = (ports, labels = { app: 'shop' }) =>
    workload('Deployment', { template: template({ containers: [container({ ports })] }, labels) });
  const service = (port, selector: object = { app: 'shop' }) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata,
    spec: { selector, ports: [{ port: 80, ...port }] },
  });
  const http = [{ name: 'http', containerPort: 8080 }];

  test.each([
    [{}, 'port'],
    [{ targetPort: 8081 }, 'targetPort'],
    [{ targetPort: 'http', protocol: 'UDP' }, 'targetPort'],
  ])('%j is not among the ports of the pods', (port, key) => {
    expect(found([pods(http), service(port)])).toEqual([`warning spec.ports[0].${key}`]);
  });

  test.each([
    ['a pod has it', [pods(http), service({ targetPort: 8080 })]],
    ['one of several pods has it', [pods(http), { ...pods([{ containerPort: 80 }]), kind: 'DaemonSet' }, service({})]],
    ['the pods declare no ports', [pods(undefined), service({})]],
    ['no pod of the stack has all of the labels', [pods(http), service({}, { app: 'shop', tier: 'back' })]],
    ['there is no selector', [pods(http), service({}, {})]],
  ])('passes where %s', (_, objects) => expect(found(objects)).toEqual([]));
});
