/** Makes a built dist/ work with cdktf or cdktn, and with or without the prebuilt bindings. */
import { transformSync } from 'esbuild';
import * as fs from 'node:fs';
import * as path from 'node:path';

const PEER = /(?<=(?:from |import\(|require\()['"])(?:cdktf(?:\/lib\/[\w/-]+)?|@cdktf\/[\w/-]+)(?=['"])/g;
const SOURCE_MAP = /^\/\/# sourceMappingURL=.*/m;

function write(file: string, text: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

function relative(from: string, to: string): string {
  return `./${path.relative(path.dirname(from), to).replaceAll(path.sep, '/')}`.replace('./../', '../');
}

/** Of two modules that export one name the first counts, and a module that is not installed exports nothing. */
const firstInstalledOf = (...modules: string[]): string =>
  modules.map((name) => `// @ts-ignore\nexport * from '${name}';\n`).join('');

export function redirectPeers(lib: string, dist: string): void {
  const folder = path.join(dist, 'peers');
  const copyOf = (name: string): string => path.join(folder, name.replace('@cdktf', 'copies'));
  const typesOf = (name: string): string => path.join(folder, 'types', name.replace('@', ''));

  function copyBinding(name: string, extension: string): void {
    const original = require.resolve(name).replace(/\.js$/, extension);
    const copy = copyOf(name) + extension;
    if (fs.existsSync(copy)) return;
    const notice = `// From ${name}, under the licence in ../LICENSE. Only its import of cdktf is changed.\n`;
    redirect(copy, notice + fs.readFileSync(original, 'utf8').replace(SOURCE_MAP, ''));
    fs.cpSync(path.join(original, '../../../LICENSE'), path.join(copy, '../../LICENSE'));
  }

  function redirect(file: string, text: string): void {
    const extension = file.endsWith('.d.ts') ? '.d.ts' : '.js';
    for (const name of new Set(text.match(PEER))) {
      const isBinding = name.startsWith('@');
      if (isBinding) copyBinding(name, extension);
      const second = isBinding ? relative(typesOf(name), copyOf(name)) : name.replace('cdktf', 'cdktn');
      if (extension === '.d.ts') write(`${typesOf(name)}.d.ts`, firstInstalledOf(name, second));
    }
    const loader = `require("${relative(file, path.join(folder, 'index.js'))}").load(`;
    write(
      file,
      extension === '.d.ts'
        ? text.replace(PEER, (name) => relative(file, typesOf(name)))
        : text.replace(/require\((?="(cdktf["/]|@cdktf\/))/g, loader),
    );
  }

  for (const name of fs.readdirSync(dist, { recursive: true, encoding: 'utf8' })) {
    const file = path.join(dist, name);
    if (/\.(js|d\.ts)$/.test(name)) redirect(file, fs.readFileSync(file, 'utf8'));
  }
  const loader = fs.readFileSync(path.join(lib, 'terraform/peers.ts'), 'utf8');
  write(path.join(folder, 'index.js'), transformSync(loader, { loader: 'ts', format: 'cjs', platform: 'node' }).code);
}
