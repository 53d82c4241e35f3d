import { ConfigMapV1 } from '@cdktf/provider-kubernetes/lib/config-map-v1';
import { ConfigMapV1Data } from '@cdktf/provider-kubernetes/lib/config-map-v1-data';
import { CronJob } from '@cdktf/provider-kubernetes/lib/cron-job';
import { DefaultServiceAccountV1 } from '@cdktf/provider-kubernetes/lib/default-service-account-v1';
import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { HorizontalPodAutoscalerV1 } from '@cdktf/provider-kubernetes/lib/horizontal-pod-autoscaler-v1';
import { Labels } from '@cdktf/provider-kubernetes/lib/labels';
import { SecretV1 } from '@cdktf/provider-kubernetes/lib/secret-v1';
import { ServiceV1 } from '@cdktf/provider-kubernetes/lib/service-v1';
import { TerraformIterator, TerraformVariable } from 'cdktf';
import { Checks, inspect, SafeManifest } from 'cdktf-safe-k8s';
import { deployment } from '../../support/objects';
import { stackOf } from '../../support/stack';

function audit(program) {
  const stack = stackOf(program);
  Checks.of(stack).audit({ failOnError: true });
  return inspect(stack);
}

const found = (program) => audit(program).findings.map(({ rule, path }) => `${rule} ${path}`);

const web = (stack, container = {}, pod = {}, spec = {}, rest = {}) =>
  new DeploymentV1(stack, 'web', {
    metadata: { name: 'web' },
    spec: {
      selector: { matchLabels: { app: 'web' } },
      template: {
        metadata: { labels: { app: 'web' } },
        spec: { container: [{ name: 'main', image: 'app:1', ...container }], ...pod },
      },
      ...spec,
    },
    ...rest,
  });

const service = (stack, spec) => new ServiceV1(stack, 'service', { metadata: { name: 'web' }, spec });

const CONTAINER = 'spec.template.spec.container[0]';

test.each([
  [(stack) => web(stack, { port: [{ containerPort: 70000 }] }), `out-of-range ${CONTAINER}.port[0].containerPort`],
  [
    (stack) => web(stack, { resources: { limits: { memory: '512m' } } }),
    `wrong-unit ${CONTAINER}.resources.limits.memory`,
  ],
  [(stack) => web(stack, {}, { container: [] }), 'required-field spec.template.spec.container'],
  [(stack) => web(stack, { workingDir: '${HOME}' }), `unescaped-template ${CONTAINER}.workingDir`],
  [(stack) => service(stack, {}), 'required-field spec.port'],
  [(stack) => service(stack, { port: [{ port: 80 }], externalIps: ['a'] }), 'invalid-format spec.externalIps[0]'],
  [
    (stack) => new ConfigMapV1(stack, 'c', { metadata: { name: 'c' }, data: { 'my_file.json': '{' } }),
    'unparsable-file data[my_file.json]',
  ],
])('a finding has its path as the props spell it: %#', (program, finding) => {
  expect(found(program)).toEqual([finding]);
});

test('what the provider converts, fills in or creates more laxly than an apply is no finding', () => {
  expect(
    found((stack) => {
      const token = new TerraformVariable(stack, 'token', {}).stringValue;
      const env = [1, 2].map((value) => ({ name: 'LEVEL', value: String(value) }));
      const volume = [{ name: 'files', configMap: { name: 'files', defaultMode: '0764' } }];
      web(stack, { env, securityContext: { runAsUser: '1000' } }, { volume }, { replicas: token });
      service(stack, { type: token, loadBalancerClass: 'a.example/b', port: [{ port: 80, targetPort: '8080' }] });
      new SecretV1(stack, 'secret', { metadata: { generateName: `${token}-` }, data: { password: token } });
      new DefaultServiceAccountV1(stack, 'account', { metadata: {} });
      new ConfigMapV1(stack, 'files', { metadata: { name: 'files' } });
      new ConfigMapV1Data(stack, 'more', { metadata: { name: 'files' }, data: { a: 'b' } });
    }),
  ).toEqual([]);
});

test('dynamic blocks are no finding', () => {
  expect(
    found((stack) => {
      const each = TerraformIterator.fromList(new TerraformVariable(stack, 'names', {}).listValue);
      web(stack, {}, { volume: each.dynamic({ name: each.value }) });
      service(stack, {}).addOverride('spec.dynamic.port', { for_each: [80], content: { port: '${port.value}' } });
    }),
  ).toEqual([]);
});

test('a typed resource is checked against manifests, and against other typed resources', () => {
  const typed = (stack) => {
    new SafeManifest(stack, 'pods', { manifest: deployment('web') });
    service(stack, { selector: { app: 'web' }, port: [{ port: 80, targetPort: 'http' }] });
  };
  expect(found(typed)).toEqual(['unmatched-target-port spec.port[0].targetPort']);

  const misspelt = (stack) => {
    new ConfigMapV1(stack, 'settings', { metadata: { name: 'settings' } });
    web(stack, { envFrom: [{ configMapRef: { name: 'setings' } }] });
  };
  expect(found(misspelt)).toEqual([`missing-object ${CONTAINER}.envFrom[0].configMapRef.name`]);
});

test('replicas beside an autoscaler are reported unless Terraform ignores their changes', () => {
  const scaled = (rest) => (stack) => {
    web(stack, { resources: { requests: { cpu: '1' } } }, {}, { replicas: '2' }, rest);
    const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
    new HorizontalPodAutoscalerV1(stack, 'scaler', {
      metadata: { name: 'web' },
      spec: { scaleTargetRef, maxReplicas: 5 },
    });
  };
  expect(found(scaled({}))).toEqual(['replicas-with-autoscaler spec.replicas']);
  expect(found(scaled({ lifecycle: { ignoreChanges: ['spec[0].replicas'] } }))).toEqual([]);
});

test('a class that calls a removed API is named with its successor', () => {
  const spec = { schedule: '@daily', jobTemplate: { metadata: {}, spec: { template: { metadata: {} } } } };
  expect(audit((stack) => new CronJob(stack, 'job', { metadata: { name: 'job' }, spec })).findings).toMatchObject([
    { rule: 'api-not-served', fix: 'use the class that ends in V1.' },
  ]);
});

test('what has no place in an object is listed as unchecked', () => {
  const { findings, unchecked } = audit((stack) => {
    web(stack).addOverride('spec.newer_setting', true);
    new Labels(stack, 'labels', { apiVersion: 'v1', kind: 'Node', metadata: { name: 'a' }, labels: {} });
  });
  expect(findings).toEqual([]);
  expect(unchecked.map(({ construct, path }) => `${construct} ${path}`).sort()).toEqual([
    'test/labels ',
    'test/web spec.newerSetting',
  ]);
});
