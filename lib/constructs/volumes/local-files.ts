import * as fs from 'node:fs';
import * as path from 'node:path';

/** Every file below a folder, by its path from there, in a stable order. It follows links, but not in a circle. */
export function readFolder(folder: string, ancestors: readonly string[] = []): [string, Buffer][] {
  const real = fs.realpathSync(folder);
  if (ancestors.includes(real)) throw new Error(`the link ${path.basename(folder)} leads to a folder that holds it`);
  return fs
    .readdirSync(folder)
    .sort()
    .flatMap((name): [string, Buffer][] => {
      const entry = path.join(folder, name);
      const stats = fs.statSync(entry);
      if (stats.isFile()) return [[name, fs.readFileSync(entry)]];
      if (!stats.isDirectory()) throw new Error(`${name} is neither a file nor a folder`);
      return readFolder(entry, [...ancestors, real]).map(([below, content]) => [`${name}/${below}`, content]);
    });
}
