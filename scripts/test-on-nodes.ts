/** Runs the unit tests on the other supported versions of Node, installed from conda-forge. Arguments go to jest. */
import { spawnSync } from 'node:child_process';
import * as path from 'node:path';
import { installPackages, ROOT } from './cluster/tools';

// `npm test` covers the one that runs this.
const MAJORS = [20, 22, 24].filter((major) => major !== parseInt(process.versions.node));

function passesOn(major: number): boolean {
  const bin = path.join(installPackages(`node-${major}`, [`nodejs=${major}`]), 'bin');
  const node = path.join(bin, 'node');
  const env = { ...process.env, PATH: `${bin}${path.delimiter}${process.env.PATH}` };
  spawnSync(node, ['--version'], { stdio: 'inherit' });
  const args = [require.resolve('jest/bin/jest'), ...process.argv.slice(2), '--selectProjects', 'unit'];
  return spawnSync(node, args, { cwd: ROOT, env, stdio: 'inherit' }).status === 0;
}

const failed = MAJORS.filter((major) => !passesOn(major));
console.log(failed.length === 0 ? `Passed on Node ${MAJORS.join(', ')}` : `Failed on Node ${failed.join(', ')}`);
process.exitCode = failed.length === 0 ? 0 : 1;
