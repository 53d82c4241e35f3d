/** Installs what several test files share, so that two of them don't do it at once. */
import { newerProvidersPrefix } from './newer-providers';
import { helm4, oldestTerraform, toolsPrefix } from './tools';

try {
  toolsPrefix();
  oldestTerraform();
  helm4();
  if (process.argv.includes('--newer-providers')) newerProvidersPrefix();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
