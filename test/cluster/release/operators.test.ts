import { Checks, SafeManifest, SafeManifestSet } from 'cdktf-safe-k8s';
import { useCluster } from '../../support/cluster';
import { crd, custom } from '../../support/objects';
import { findingsOf } from '../../support/stack';

const cluster = useCluster();

test('viaHelm delivers a null when it creates an object, and not in an upgrade, as lost-null says', async () => {
  await cluster.api.installCrd(crd('Release'));
  const workspace = cluster.workspace();
  for (const values of [{ first: null }, { first: null, second: null }]) {
    const sources = [custom('Release', 'shop', { values })];
    workspace.synth((stack) => {
      Checks.of(stack).acknowledge({ rule: 'lost-null', reason: 'To see what arrives.' });
      new SafeManifestSet(stack, 'set', { sources, namespace: 'default', viaHelm: { name: 'shop' } });
    });
    expect((await workspace.apply()).output).toContain('Apply complete');
    expect((await cluster.get('tests.example/v1', 'Release', 'shop')).spec.values).toEqual({ first: null });
  }
});

test("the second generator that nested-open-list advises lets an ApplicationSet's list grow", async () => {
  const struct = (properties) => ({ type: 'object', properties });
  const elements = { type: 'array', items: { 'x-kubernetes-preserve-unknown-fields': true } };
  const spec = struct({ generators: { type: 'array', items: struct({ list: struct({ elements }) }) } });
  const definition = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'applicationsets.argoproj.io' },
    spec: {
      group: 'argoproj.io',
      scope: 'Namespaced',
      names: { kind: 'ApplicationSet', plural: 'applicationsets' },
      versions: [{ name: 'v1alpha1', served: true, storage: true, schema: { openAPIV3Schema: struct({ spec }) } }],
    },
  };
  const program = (generators) => (stack) => {
    Checks.of(stack).addCrds(definition);
    const metadata = { name: 'shop', namespace: 'default' };
    new SafeManifest(stack, 'set', {
      manifest: { apiVersion: 'argoproj.io/v1alpha1', kind: 'ApplicationSet', metadata, spec: { generators } },
    });
  };
  const list = (...clusters) => ({ list: { elements: clusters.map((name) => ({ name })) } });
  expect(findingsOf(program([list('a', 'b')]))).toMatchObject([
    { rule: 'nested-open-list', fix: expect.stringContaining('{ list: { elements: [] } }') },
  ]);

  await cluster.api.installCrd(definition);
  const workspace = cluster.workspace();
  for (const generators of [
    [list('a', 'b'), list()],
    [list('a', 'b', 'c'), list()],
  ]) {
    await workspace.deploy(program(generators));
    expect((await cluster.get('argoproj.io/v1alpha1', 'ApplicationSet', 'shop')).spec).toEqual({ generators });
  }
});
