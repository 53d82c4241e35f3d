import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { ConfigMapVolume, SafeHelmRelease, SafeManifest, SafeManifestSet } from 'cdktf-safe-k8s';
import * as path from 'node:path';
import { readCase, casePath, ECHO_CHART, echoed } from '../../support/cases';
import { useCluster } from '../../support/cluster';
import { CORPUS, describeWithCorpus } from '../../support/corpus';
import { deployment } from '../../support/objects';
import { findingsOf } from '../../support/stack';

const cluster = useCluster();

const refusal = (program) => findingsOf(program).filter((finding) => finding.severity === 'error');

async function expectEstablished(name) {
  const crd = await cluster.get('apiextensions.k8s.io/v1', 'CustomResourceDefinition', name);
  expect(crd.status.conditions).toContainEqual(expect.objectContaining({ type: 'Established', status: 'True' }));
  return crd;
}

test('two env entries in a Knative Service are refused as a manifest, with no CRD', () => {
  const [manifest] = readCase('founding/1-knative-two-env.yaml');
  expect(refusal((stack) => new SafeManifest(stack, 'forecast', { manifest }))).toEqual([
    expect.objectContaining({ path: 'spec.template.spec.containers[0].env', fix: expect.stringContaining('viaHelm') }),
  ]);
});

test('a CRD with status applies and keeps its status subresource', async () => {
  const sources = [{ path: casePath('founding/2-crd-with-status.yaml') }];
  await cluster.workspace().deploy((stack) => new SafeManifestSet(stack, 'crds', { sources }));
  const crd = await expectEstablished('lanterns.cases.example');
  expect(crd.spec.versions[0].subresources).toEqual({ status: {} });
});

test('a list written as a string is refused, and a list and an argument with a comma arrive whole', async () => {
  const [{ values }] = readCase('founding/3-helm-list-as-string.yaml');
  const remote = { name: 'prometheus', chart: 'prometheus', repository: 'https://charts.example', version: '1.0.0' };
  expect(refusal((stack) => new SafeHelmRelease(stack, 'prometheus', { ...remote, values }))).toEqual([
    expect.objectContaining({
      path: 'server.remoteWrite[0].write_relabel_configs[0].source_labels',
      fix: expect.stringContaining("['__name__']"),
    }),
  ]);

  values.server.remoteWrite[0].write_relabel_configs[0].source_labels = ['__name__'];
  const all = { ...values, ...readCase('founding/4-helm-comma-in-argument.yaml')[0].values };
  await cluster
    .workspace()
    .deploy((stack) => new SafeHelmRelease(stack, 'echo', { name: 'echo', chart: ECHO_CHART, values: all }));
  expect((await echoed(cluster, 'echo')).json).toMatchObject(all);
});

test("mode '0420' is refused, and 0644 is 420 through a manifest and a typed resource alike", async () => {
  const [props] = readCase('founding/5-file-mode.yaml');
  expect(refusal((stack) => new ConfigMapVolume(stack, 'files', props))).toEqual([
    expect.objectContaining({ path: 'defaultMode', fix: expect.stringMatching(/'0644'.*'r---w----'/) }),
  ]);

  await cluster.workspace().deploy((stack) => {
    for (const [name, defaultMode] of [
      ['octal', '0644'],
      ['symbolic', 'rw-r--r--'],
    ]) {
      const files = new ConfigMapVolume(stack, name, { ...props, name, defaultMode });
      const manifest = deployment(name, { volumeMounts: [files.mount('/etc/app')] }, { volumes: [files.volume] });
      new SafeManifest(stack, `${name}-manifest`, { manifest });
      new DeploymentV1(stack, `${name}-typed`, {
        metadata: { name: `${name}-typed` },
        waitForRollout: false,
        spec: {
          selector: { matchLabels: { app: name } },
          template: {
            metadata: { labels: { app: name }, annotations: files.podAnnotations },
            spec: {
              volume: [files.typedVolume],
              container: [{ name, image: 'app:1', volumeMount: [files.mount('/etc/app')] }],
            },
          },
        },
      });
    }
  });
  for (const name of ['octal', 'octal-typed', 'symbolic', 'symbolic-typed']) {
    const live = await cluster.get('apps/v1', 'Deployment', name);
    expect(live.spec.template.spec.volumes[0].configMap.defaultMode).toBe(420);
  }
  expect((await cluster.get('v1', 'ConfigMap', 'octal')).data).toEqual(props.files);
});

describeWithCorpus('with upstream CRDs', () => {
  test('the Knative Service applies with viaHelm beside its CRD, and takes a third entry', async () => {
    const [service] = readCase('founding/1-knative-two-env.yaml');
    const workspace = cluster.workspace();
    const sources = [{ path: path.join(CORPUS, 'knative') }, service];
    for (const more of [[], [{ name: 'UNITS', value: '${metric}' }]]) {
      service.spec.template.spec.containers[0].env.push(...more);
      await workspace.deploy(
        (stack) => new SafeManifestSet(stack, 'knative', { sources, viaHelm: { name: 'forecast' } }),
      );
      expect((await cluster.api.get(service)).spec).toMatchObject(service.spec);
    }
  });

  test('the Gateway API CRDs apply unchanged', async () => {
    const crds = path.join(CORPUS, 'gateway-api/crds');
    await cluster.workspace().deploy((stack) => new SafeManifestSet(stack, 'crds', { sources: [{ path: crds }] }));
    const crd = await expectEstablished('httproutes.gateway.networking.k8s.io');
    expect(crd.spec.versions[0].subresources).toEqual({ status: {} });
    expect(await cluster.plane.kubectl(['diff', '--server-side', '--force-conflicts', '-f', crds])).toMatchObject({
      code: 0,
    });
  });
});
