import * as fs from 'node:fs';
import { CORPUS } from '../../scripts/corpus';

export { CORPUS };

/** `describe` for tests that read the corpus. Without one they fail in CI, and are elsewhere skipped with the reason. */
export function describeWithCorpus(name: string, body: () => void) {
  if (fs.existsSync(CORPUS)) return describe(name, body);
  const reason = `there is no corpus at ${CORPUS}. Run "npm run fetch:corpus", or set CORPUS to its folder.`;
  if (process.env.CI === 'true') throw new Error(`"${name}" can't run: ${reason}`);
  process.stderr.write(`Skipping "${name}": ${reason}\n`);
  test.skip(`${name} (needs the corpus)`, body);
}
