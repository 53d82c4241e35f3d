/** Installs what several test files share, so that two of them don't do it at once. */
import { newerProvidersPrefix } from './newer-providers';
import { oldestTerraform, toolsPrefix } from './tools';

try {
  toolsPrefix();
  oldestTerraform();
  if (process.argv.includes('--newer-providers')) newerProvidersPrefix();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
