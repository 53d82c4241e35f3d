import { DataResource } from 'cdktf';
import { Checks, ConfigMapVolume, SafeManifest, SafeManifestSet, SecretVolume } from 'cdktf-safe-k8s';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { succeeded } from '../../../scripts/cluster/run';
import { useCluster } from '../../support/cluster';
import { configMap, deployment, secret } from '../../support/objects';
import { folderWith } from '../../support/stack';

const cluster = useCluster();

beforeAll(() => jest.spyOn(console, 'warn').mockImplementation(() => undefined));

test("a volume's plan shows no hidden file, its script is executable, and an override rolls its pods", async () => {
  const directory = folderWith({ '.env': 'PASSWORD=hunter2', 'run.sh': '#!/bin/sh\n', 'app.conf': 'a' });
  fs.chmodSync(path.join(directory, 'run.sh'), 0o755);
  const workspace = cluster.workspace();
  const templates = [];
  for (const override of [undefined, 'b']) {
    const output = await workspace.deploy((stack) => {
      const named = { name: 'files', namespace: 'default' };
      const volumes = [
        new ConfigMapVolume(stack, 'config', { ...named, directory }),
        new SecretVolume(stack, 'keys', { ...named, files: { key: 'a' } }),
      ];
      if (override) volumes[0].resource.addOverride('data', { 'app.conf': override });
      if (override) volumes[1].resource.addOverride('data.key', override);
      const annotations = Object.assign({}, ...volumes.map(({ podAnnotations }) => podAnnotations));
      const manifest = deployment('web', {}, { volumes: volumes.map(({ volume }) => volume) }, annotations);
      new SafeManifest(stack, 'web', { manifest });
    });
    expect(output).not.toContain('hunter2');
    templates.push((await cluster.get('apps/v1', 'Deployment', 'web')).spec.template);
  }
  expect(templates[0].spec.volumes[0].configMap.items).toContainEqual({ key: 'run.sh', path: 'run.sh', mode: 0o755 });
  expect(new Set(templates.flatMap(({ metadata }) => Object.values(metadata.annotations))).size).toBe(4);
});

test("KUBE_CONFIG_PATH is refused against the provider's own, since manifests follow it and Secrets don't", async () => {
  const workspace = cluster.workspace({ newerProviders: false });
  const anonymous = fs.readFileSync(cluster.plane.kubeconfig, 'utf8').replace(/"token":"[^"]*"/, '"token":"nobody"');
  const program = (stack) => {
    stack.node.findChild('kubernetes').configPath = path.join(folderWith({ config: anonymous }), 'config');
    new SafeManifestSet(stack, 'set', { sources: [configMap('split'), secret('split')] });
  };
  const replaced = jest.replaceProperty(process, 'env', { ...process.env, ...cluster.plane.env });
  expect(() => workspace.synth(program)).toThrow('provider-overridden');
  workspace.synth((stack) => {
    program(stack);
    Checks.of(stack).acknowledge({ rule: 'provider-overridden', reason: 'To see what the provider does.' });
  });
  replaced.restore();
  expect((await workspace.apply()).output).toContain('Unauthorized');
  expect(await cluster.get('v1', 'ConfigMap', 'split')).toBeDefined();
  expect(await cluster.get('v1', 'Secret', 'split')).toBeUndefined();
});

test.each([
  ['terraform', false],
  ['tofu', true],
])('a set is created after a long dependsOn, and destroyed before it: %s, HCL %s', async (program, hcl) => {
  const workspace = cluster.workspace({ program, hcl });
  const name = `${program}-${hcl}`;
  const output = await workspace.deploy((stack) => {
    const first = new SafeManifest(stack, 'first', { manifest: configMap(`first-${name}`) });
    const chain = [first];
    while (chain.length < 20)
      chain.push(new DataResource(stack, `link${chain.length}`, { dependsOn: chain.slice(-1) }));
    new SafeManifestSet(stack, 'set', { sources: [configMap(`last-${name}`)], dependsOn: chain });
  });
  // In HCL, cdktf's own quotes in depends_on get a warning.
  if (!hcl) expect(output).not.toContain('Warning');
  expect(output).toMatch(/link19: Creation complete[^]*kubernetes_manifest\S*: Creating/);
  expect(succeeded(await workspace.destroy()).output).toMatch(
    /kubernetes_manifest\S*: Destruction complete[^]*link19: Destroying/,
  );
});
