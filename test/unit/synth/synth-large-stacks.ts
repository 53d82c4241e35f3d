/** Run as a child process with a capped heap: prints the findings and the lines of the report of each large stack. */
import * as os from 'node:os';
import { LARGE_STACKS, synthLargeStack } from '../../../scripts/bench/large-stacks';

const results = Object.keys(LARGE_STACKS).map((name) => {
  const error = synthLargeStack(name, 1, os.tmpdir());
  return { name, findings: error?.findings.length ?? 0, lines: error?.message.split('\n').length ?? 0 };
});
console.log(JSON.stringify(results));
