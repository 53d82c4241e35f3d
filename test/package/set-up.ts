import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { run, succeeded } from '../../scripts/cluster/run';
import { ROOT } from '../../scripts/cluster/tools';

/** Packs the library once, into the folder that holds all the tests' projects. */
export default async function setUp() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'safe-k8s-package-')));
  const { stdout } = succeeded(await run('npm', ['pack', '--silent', ROOT], { cwd: folder }));
  process.env.TEST_TARBALL = path.join(folder, stdout.trim().split('\n').at(-1));
}
