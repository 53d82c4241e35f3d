import { oldestTerraform, toolsPrefix } from './tools';

try {
  toolsPrefix();
  oldestTerraform();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
