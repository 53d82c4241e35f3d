import * as fs from 'node:fs';
import * as path from 'node:path';

export default function tearDown() {
  fs.rmSync(path.dirname(process.env.TEST_TARBALL), { recursive: true, force: true });
}
