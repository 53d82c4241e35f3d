import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { ROOT } from '../../scripts/cluster/tools';
import { folderWith } from '../support/stack';

const PROGRAM = `const { App, TerraformStack } = require('cdktf');
const { inspect, SafeManifest } = require('../dist');
const stack = new TerraformStack(new App(), 'test');
new SafeManifest(stack, 'a', { manifest: { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'a' }, spek: {} } });
const { source, fix } = inspect(stack).findings.find(({ rule }) => rule === 'unknown-field');
console.log(source.file, source.line, fix);`;
const FINDING = 'main.js 4 did you mean spec?\n';

function install() {
  const folder = folderWith({
    'app/main.js': PROGRAM,
    'package.json': fs.readFileSync(path.join(ROOT, 'package.json')),
  });
  const filter = (file: string) => !/\.(cache|d\.ts)$/.test(file);
  fs.cpSync(path.join(ROOT, 'dist'), path.join(folder, 'dist'), { recursive: true, filter });
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'));
  const code = path.join(folder, 'dist/bundle/main.js');
  return { folder, code, cache: `${code}.${process.version}-${process.arch}.cache` };
}

const run = (folder: string, { flags = [] as string[], SAFE_K8S_CACHE = '' } = {}) =>
  execFileSync(process.execPath, [...flags, 'main.js'], {
    cwd: path.join(folder, 'app'),
    env: { ...process.env, SAFE_K8S_CACHE },
    encoding: 'utf8',
  });

test('the bytecode is kept once, and made again when it is damaged or V8 refuses it', () => {
  const { folder, cache } = install();
  expect(run(folder)).toBe(FINDING);
  fs.utimesSync(cache, 0, 0);
  expect(run(folder)).toBe(FINDING);
  expect(fs.statSync(cache).mtimeMs).toBe(0);

  expect(run(folder, { flags: ['--no-opt'] })).toBe(FINDING);
  expect(fs.statSync(cache).mtimeMs).not.toBe(0);

  const damaged = fs.readFileSync(cache).fill(7, 1000);
  fs.writeFileSync(cache, damaged);
  expect(run(folder, { flags: ['--no-opt'] })).toBe(FINDING);
  expect(fs.readFileSync(cache).equals(damaged)).toBe(false);
});

test('a project that has moved, and code that was patched to the same length, get no old bytecode', () => {
  const [first, second] = [install(), install()];
  run(first.folder);
  fs.cpSync(first.cache, second.cache);
  expect(run(second.folder)).toBe(FINDING);

  fs.writeFileSync(first.code, fs.readFileSync(first.code, 'utf8').replaceAll('did you mean', 'DID YOU MEAN'));
  expect(run(first.folder)).toBe('main.js 4 DID YOU MEAN spec?\n');
});

test('it works with the cache off, and where none can be written', () => {
  const { folder, cache } = install();
  expect(run(folder, { SAFE_K8S_CACHE: 'off' })).toBe(FINDING);
  expect(fs.existsSync(cache)).toBe(false);
  fs.mkdirSync(cache);
  expect(run(folder)).toBe(FINDING);
});
