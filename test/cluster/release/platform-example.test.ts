import { App, LocalBackend } from 'cdktf';
import * as path from 'node:path';
import { addPlatform } from '../../../examples/platform';
import { succeeded } from '../../../scripts/cluster/run';
import { useCluster } from '../../support/cluster';

const cluster = useCluster();

test('the platform example goes from an empty cluster to empty plans', async () => {
  const workspace = cluster.workspace();
  const app = new App({ outdir: path.join(workspace.directory, 'out') });
  const stacks = addPlatform(app);
  for (const stack of stacks)
    new LocalBackend(stack, { path: path.join(workspace.directory, `${stack.node.id}.tfstate`) });
  app.synth();

  workspace.variables = { database_password: 'correct-horse' };
  for (const { node } of stacks) {
    const output = succeeded(await workspace.apply(node.id)).output + succeeded(await workspace.plan(node.id)).output;
    expect(output).not.toContain('correct-horse');
  }
  expect((await cluster.get('messaging.example.com/v1', 'Queue', 'orders', 'production')).spec.replicas).toBe(3);
  expect((await cluster.get('storage.example.com/v1', 'BackupPolicy', 'daily')).spec.keep).toBe(7);
});
