import * as path from 'node:path';

/** A path as people and reports write it. */
export function shownPath(file: string, from: string = process.cwd()): string {
  return path.relative(from, file).replaceAll(path.sep, '/');
}

/** Whether an absolute path is the folder or lies below it. */
export function isInFolder(file: string, folder: string): boolean {
  return (file + path.sep).startsWith(path.join(folder, path.sep));
}
