import { ConfigMapV1 } from '@cdktf/provider-kubernetes/lib/config-map-v1';
import { PersistentVolumeClaimV1 } from '@cdktf/provider-kubernetes/lib/persistent-volume-claim-v1';
import { DataResource, TerraformHclModule, TerraformLocal } from 'cdktf';
import {
  Checks,
  ConfigMapVolume,
  inspect,
  SafeHelmRelease,
  SafeManifest,
  SafeManifestSet,
  SecretVolume,
} from 'cdktf-safe-k8s';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { claim } from '../../support/changes';
import { chartFolder } from '../../support/charts';
import { configMap, crd, custom, deployment, namespace, secret } from '../../support/objects';
import { findingsOf, newApp, newStack, orderOf, resourcesOf } from '../../support/stack';

beforeAll(() => jest.spyOn(console, 'warn').mockImplementation(() => undefined));

const manifests = (objects) => (stack) =>
  Object.fromEntries(
    Object.entries<object>(objects).map(([id, manifest]) => [id, new SafeManifest(stack, id, { manifest })]),
  );
const reading = (name, own = 'web') => deployment(own, { envFrom: [{ configMapRef: { name } }] });
const mounting = deployment('web', {}, { volumes: [{ name: 'a', persistentVolumeClaim: { claimName: 'data' } }] });

describe('an object waits for what it names', () => {
  test('and for nothing else', () => {
    const scaler = {
      ...{ apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler' },
      metadata: { name: 'web', namespace: 'default' },
      spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } },
    };
    const objects = { scaler, web: reading('settings'), settings: configMap('settings'), other: configMap('other') };
    expect(orderOf(manifests(objects))).toEqual({ web: ['settings'], scaler: ['web'] });
  });

  test('in a raw resource too', () => {
    const order = orderOf((stack) => {
      manifests({ web: reading('settings') })(stack);
      new ConfigMapV1(stack, 'settings', { metadata: { name: 'settings' } });
    });
    expect(order).toEqual({ web: ['settings'] });
  });

  test('but not for a claim that waits to be bound, which may take its first pod', () => {
    const spec = { accessModes: ['ReadWriteOnce'], resources: {} };
    const typed = (stack) => {
      manifests({ web: mounting })(stack);
      new PersistentVolumeClaimV1(stack, 'data', { metadata: { name: 'data' }, spec });
    };
    expect([orderOf(typed), orderOf(manifests({ web: mounting, data: claim('data') }))]).toEqual([
      {},
      { web: ['data'] },
    ]);
  });
});

describe('no cycle comes of it', () => {
  test.each([
    ['dependsOn', (_, web) => ({ dependsOn: [web] })],
    ['a token', (_, web) => ({ data: { a: web.getStringAttribute('object.metadata.uid') } })],
    ['a local', (stack, web) => ({ data: { a: new TerraformLocal(stack, 'a', web.fqn).asString } })],
    ['a resource', (stack, web) => ({ data: { a: new DataResource(stack, 'a', { input: web.fqn }).id } })],
    [
      'a module',
      (stack, web) => ({ dependsOn: [new TerraformHclModule(stack, 'a', { source: 'a/b/c', dependsOn: [web] })] }),
    ],
    ['replaceTriggeredBy', (_, web) => ({ lifecycle: { replaceTriggeredBy: [web] } })],
  ])('where the ConfigMap waits for its user through %s', (_, propsOf) => {
    const kinds = [
      (stack, { data, ...props }) => new SafeManifest(stack, 'it', { manifest: configMap('settings', data), ...props }),
      (stack, props) => new ConfigMapV1(stack, 'it', { metadata: { name: 'settings' }, ...props }),
    ];
    for (const add of kinds) {
      const order = orderOf((stack) => add(stack, propsOf(stack, manifests({ web: reading('settings') })(stack).web)));
      expect(order.web).toBeUndefined();
    }
  });

  test('and of two releases that need each other, neither comes first', () => {
    const order = orderOf((stack) => {
      for (const [name, other] of ['ab', 'ba', 'ca']) {
        const sources = [configMap(name), reading(other, name)];
        new SafeManifestSet(stack, name, { sources, viaHelm: { name, objects: 'all' } });
      }
    });
    expect(order).toEqual({ 'c/release': ['a/release'] });
  });
});

test.each([
  [true, 'that can be edited', configMap('settings'), undefined],
  [true, 'named for its content', { ...configMap('settings-5f9bk27t8c'), immutable: true }, undefined],
  [false, 'that an edit replaces', { ...configMap('settings-20250101'), immutable: true }, undefined],
  [false, 'that waits for another resource', configMap('settings'), (stack) => [new DataResource(stack, 'a', {})]],
])('create_before_destroy is %s for a ConfigMap %s', (expected, _, manifest, dependencies) => {
  const { it } = resourcesOf((stack) => {
    manifests({ web: reading(manifest.metadata.name), default: namespace('default') })(stack);
    new SafeManifest(stack, 'it', { manifest, dependsOn: dependencies?.(stack) });
  }).kubernetes_manifest;
  expect(it.lifecycle?.create_before_destroy ?? false).toBe(expected);
});

test.each<[boolean[], string, object?]>([
  [[true, true], 'settings-v2'],
  [[true, true], 'settings-5f9bk27t8c', { immutable: true }],
  [[true, false], 'settings'],
  [[false, false], 'settings', { immutable: false }],
  [[false, false], 'settings-v2', { immutable: true }],
])('create_before_destroy is %j for the ConfigMap and Secret volumes %s %j', (expected, name, props = {}) => {
  const { kubernetes_config_map_v1: configMaps, kubernetes_secret_v1: secrets } = resourcesOf((stack) => {
    const given = { name, namespace: 'default', files: { a: 'b' }, ...props };
    const volumes = [new ConfigMapVolume(stack, 'a', given).volume, new SecretVolume(stack, 'b', given).volume];
    manifests({ web: deployment('web', {}, { volumes }) })(stack);
  });
  const found = [configMaps.a, secrets.b].map(({ lifecycle }) => lifecycle?.create_before_destroy ?? false);
  expect(found).toEqual(expected);
});

test.each([
  [true, [custom('Widget', 'a'), secret('a')]],
  [false, [custom('Widget', 'a'), deployment('web')]],
  [false, [configMap('a')]],
])('a viaHelm release waits for its objects to go (%s) unless it would then wait for pods', (expected, sources) => {
  const props = { sources, namespace: 'default', viaHelm: { name: 'a', objects: 'all' as const } };
  const [release] = Object.values<{ wait }>(
    resourcesOf((stack) => new SafeManifestSet(stack, 'a', props)).helm_release,
  );
  expect(release.wait).toBe(expected);
});

test('without helm, a custom resource still waits for the chart whose templates hold its CRD', () => {
  const template =
    'kind: CustomResourceDefinition\nmetadata:\n  name: {{ .Chart.Name }}\nspec:\n  group: tests.example\n';
  const order = orderOf((stack) => {
    new SafeHelmRelease(stack, 'operator', { name: 'operator', chart: chartFolder({ template }) });
    new SafeHelmRelease(stack, 'other', { name: 'other', chart: chartFolder({}) });
    new SafeManifestSet(stack, 'objects', { sources: [custom('Widget', 'a')], viaHelm: { name: 'a' } });
  });
  expect(order).toEqual({ 'objects/release': ['operator'] });
});

test('a provider that takes its address from a module gets one finding, through a local too', () => {
  const findings = findingsOf((stack) => {
    const endpoint = new TerraformHclModule(stack, 'cluster', { source: 'a/b/c' }).getString('endpoint');
    stack.node.findChild('kubernetes').host = new TerraformLocal(stack, 'host', endpoint).asString;
    manifests({ a: configMap('a'), b: configMap('b') })(stack);
  });
  expect(findings).toMatchObject([{ rule: 'cluster-in-same-stack', message: expect.stringContaining('test/cluster') }]);
});

describe('a stack', () => {
  function platform(cluster?: string) {
    const app = newApp();
    if (cluster) Checks.of(app).targetCluster(cluster);
    const widget = custom('Widget', 'a', {}, { namespace: 'shop' });
    const objects = { shop: widget, crds: crd('Widget'), spaces: namespace('shop'), other: configMap('a') };
    const stacks = Object.entries(objects).map(([id, it]) => manifests({ it })(newStack(app, id)).it.cdktfStack);
    const dependencies = () => {
      app.synth();
      const { stacks: listed } = JSON.parse(fs.readFileSync(path.join(app.outdir, 'manifest.json'), 'utf8'));
      return Object.values<{ name; dependencies }>(listed).flatMap((each) =>
        each.dependencies.map((other) => `${each.name} after ${other}`),
      );
    };
    return { app, stacks, dependencies };
  }

  test('depends on those that bring its Namespace and its CRD', () => {
    expect(platform('one').dependencies()).toEqual(['shop after spaces', 'shop after crds']);
  });

  test('never on one that depends on it', () => {
    const { stacks, dependencies } = platform('one');
    stacks[2].addDependency(stacks[0]);
    expect(dependencies()).toEqual(['shop after crds', 'spaces after shop']);
  });

  test('that may be for another cluster depends on none, and is told how to say which', () => {
    const { app, dependencies } = platform();
    expect(dependencies()).toEqual([]);
    expect(inspect(app).unchecked).toMatchObject([{ reason: expect.stringMatching(/spaces brings.*targetCluster/) }]);
  });
});
