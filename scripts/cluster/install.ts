import { toolsPrefix } from './tools';

try {
  toolsPrefix();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
