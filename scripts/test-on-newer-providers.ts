/** Runs apply tests on the newer providers: those named, or else the ones that depend most on a provider's ways. */
import { spawnSync } from 'node:child_process';
import { newerProvidersPrefix } from './cluster/newer-providers';
import { ROOT, toolsPrefix } from './cluster/tools';

const CHOSEN = ['apply/known-failures', 'release/provider-cases', 'release/helm-values'].map(
  (name) => `test/cluster/${name}.test`,
);

// Two workers must not install them at once.
toolsPrefix();
newerProvidersPrefix();

const named = process.argv.slice(2);
const options = ['--selectProjects', 'cluster', 'release', '--maxWorkers', '3', '--silent'];
const jest = [require.resolve('jest/bin/jest'), ...options];
const { status } = spawnSync(process.execPath, [...jest, ...(named.length > 0 ? named : CHOSEN)], {
  cwd: ROOT,
  env: { ...process.env, TEST_NEWER_PROVIDERS: '1' },
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
