import { Checks, SafeManifestSet } from 'cdktf-safe-k8s';
import { askServer } from '../../../scripts/conformance/server';
import { useCluster } from '../../support/cluster';
import { template, workload } from '../../support/workloads';
import {
  faultyMutatingPolicies,
  mutatingBinding,
  mutatingPolicy,
  VERSION_CHANGES,
} from '../../unit/kubernetes/version-changes';

const gated = VERSION_CHANGES.filter(({ gate }) => gate !== undefined);
const gates = new Set([...gated.map(({ gate }) => gate), 'ClusterTrustBundle', 'MutatingAdmissionPolicy']);

// No newer server is to be had, so the newest switches on what 1.37 has on by default.
const cluster = useCluster({
  serverFlags: [
    `--feature-gates=${[...gates].map((gate) => `${gate}=true`).join()}`,
    '--runtime-config=certificates.k8s.io/v1alpha1,certificates.k8s.io/v1beta1,admissionregistration.k8s.io/v1beta1',
  ],
});

const refusalOf = async (object) => (await askServer(cluster.api, JSON.parse(JSON.stringify(object)))).refusal;
const named = (name, object) => ({ ...object, metadata: { name } });

test.each(gated)('with $gate on, the server agrees on $title', async ({ object, after }) => {
  expect(await refusalOf(object)).toEqual(after.length > 0 ? expect.anything() : undefined);
});

test('the server takes the mutating policy and its binding, and refuses each fault in them', async () => {
  expect([await refusalOf(mutatingPolicy('v1beta1')), await refusalOf(mutatingBinding('v1beta1'))]).toEqual([
    undefined,
    undefined,
  ]);
  const taken = [];
  for (const [title, object] of Object.entries(faultyMutatingPolicies('v1beta1'))) {
    if ((await refusalOf(object)) === undefined) taken.push(title);
  }
  expect(taken).toEqual([]);
});

test('with the target 1.37 the gated fields apply, and so do edits of what the server fills in', async () => {
  const withVolume = (source) =>
    workload('Deployment', { template: template({ volumes: [{ name: 'a', ...source }] }) });
  const valid = gated.filter(({ after }) => after.length === 0).map(({ object }, n) => named(`gated-${n}`, object));
  const workspace = cluster.workspace();
  const deploy = (edited) =>
    workspace.deploy((stack) => {
      Checks.of(stack).targetKubernetes('1.37');
      new SafeManifestSet(stack, 'objects', { sources: [...valid, ...edited], namespace: 'default' });
    });

  await deploy([
    named('strategy', workload('StatefulSet')),
    named('source', withVolume({ image: { reference: 'example.com/a:1' } })),
    named('tag', withVolume({ image: { reference: 'example.com/a:latest' } })),
  ]);
  await deploy([
    named('strategy', workload('StatefulSet', { updateStrategy: { type: 'OnDelete' } })),
    named('source', withVolume({ emptyDir: {} })),
    named('tag', withVolume({ image: { reference: 'example.com/a:2' } })),
  ]);

  const volumesOf = async (name) => (await cluster.get('apps/v1', 'Deployment', name)).spec.template.spec.volumes;
  expect((await cluster.get('apps/v1', 'StatefulSet', 'strategy')).spec.updateStrategy).toEqual({ type: 'OnDelete' });
  expect(await volumesOf('source')).toEqual([{ name: 'a', emptyDir: {} }]);
  expect((await volumesOf('tag'))[0].image).toEqual({ reference: 'example.com/a:2', pullPolicy: 'IfNotPresent' });
});
