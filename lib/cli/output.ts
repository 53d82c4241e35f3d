import * as path from 'node:path';
import { printable } from '../report/words';

/** A line on standard error. Standard output is kept for reports. */
export function progress(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** A path as people and reports write it. */
export function shownPath(file: string, from: string = process.cwd()): string {
  return path.relative(from, file).replaceAll(path.sep, '/');
}
