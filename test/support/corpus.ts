import * as fs from 'node:fs';
import * as path from 'node:path';

/** Real manifests from public projects. They are not part of the repository. */
export const CORPUS = process.env.CORPUS ?? path.resolve(__dirname, '../../../shared/corpus');

/** `describe` for tests that read the corpus. Without one they are reported as skipped, with the reason. */
export function describeWithCorpus(name: string, body: () => void) {
  if (fs.existsSync(CORPUS)) return describe(name, body);
  process.stderr.write(`Skipping "${name}": there is no corpus at ${CORPUS}. Set CORPUS to its folder.\n`);
  test.skip(`${name} (needs the corpus)`, body);
}
