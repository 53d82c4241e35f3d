import * as fs from 'node:fs';
import * as path from 'node:path';
import { once } from '../../core/once';
import { ChartError } from './chart-error';
import { parseHelmignore } from './helmignore';

const tar = once(() => require('tar/parse') as typeof import('tar/parse'));
const zlib = once(() => require('node:zlib') as typeof import('node:zlib'));

/** Contents by path from the top of the chart. */
export type ChartFiles = ReadonlyMap<string, Buffer>;

export interface ListedFile {
  /** From the top of the chart, with `/` between its parts. */
  readonly name: string;
  readonly stats: fs.Stats;
}

const MIB = 1024 * 1024;
/** Helm's own limits. */
const MOST_FILE_BYTES = 5 * MIB;
const MOST_CHART_BYTES = 100 * MIB;
const MOST_ENTRIES = 50_000;

const tooLarge = (): ChartError =>
  new ChartError(
    `The chart holds more than ${MOST_CHART_BYTES / MIB} MiB or ${MOST_ENTRIES} files.`,
    'list what is no part of it in .helmignore.',
  );

/** What one chart may still take up, with all the archives inside it. */
export class Allowance {
  bytes = MOST_CHART_BYTES;
  private entries = MOST_ENTRIES;

  take(name: string, size: number): void {
    if (size > MOST_FILE_BYTES) {
      const message = `${name} is larger than the ${MOST_FILE_BYTES / MIB} MiB that Helm takes for one file of a chart.`;
      throw new ChartError(message, 'remove it, or list it in .helmignore.');
    }
    this.bytes -= size;
    if (this.bytes < 0 || --this.entries < 0) throw tooLarge();
  }
}

/** The files that Helm loads from a chart's folder, in a stable order. Links are followed. */
export function listChartFolder(folder: string): ListedFile[] {
  const ignoreFile = path.join(folder, '.helmignore');
  const hasRules = fs.statSync(ignoreFile, { throwIfNoEntry: false })?.isFile();
  const ignores = parseHelmignore(hasRules ? fs.readFileSync(ignoreFile, 'utf8') : '');
  const allowance = new Allowance();
  const list = (prefix: string): ListedFile[] =>
    fs
      .readdirSync(path.join(folder, prefix))
      .sort()
      .flatMap((entry) => {
        const name = prefix + entry;
        const stats = fs.statSync(path.join(folder, name));
        if (ignores(name, stats.isDirectory())) return [];
        allowance.take(name, stats.isFile() ? stats.size : 0);
        if (stats.isDirectory()) return list(`${name}/`);
        if (stats.isFile()) return [{ name, stats }];
        throw new ChartError(`${name} is not a regular file.`, 'remove it, or list it in .helmignore.');
      });
  return list('');
}

const notAnArchive = (label: string): ChartError =>
  new ChartError(`${label} is not a gzipped tar archive.`, 'give a chart as a folder, or as `helm package` writes it.');

function gunzip(archive: Buffer, label: string, mostBytes: number): Buffer {
  try {
    return zlib().gunzipSync(archive, { maxOutputLength: mostBytes + 1 });
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE' ? tooLarge() : notAnArchive(label);
  }
}

/** Unpacks a .tgz in memory, without the folder at its top. */
export function unpackChart(archive: Buffer, label: string, allowance: Allowance): ChartFiles {
  const content = gunzip(archive, label, allowance.bytes);
  // The parser would unzip a second layer, with no limit.
  if (content[0] === 0x1f) throw notAnArchive(label);
  const files = new Map<string, Buffer>();
  const parser = new (tar().Parser)({ strict: true, zstd: false, brotli: false });
  parser.on('error', () => {
    throw notAnArchive(label);
  });
  parser.on('entry', (entry: import('tar').ReadEntry) => {
    const name = path.posix.normalize(entry.path.split(/[/\\]/).slice(1).join('/'));
    const chunks: Buffer[] = [];
    allowance.take(name, entry.size);
    if (entry.type !== 'Directory') entry.on('end', () => files.set(name, Buffer.concat(chunks)));
    entry.on('data', (chunk) => chunks.push(chunk));
  });
  parser.end(content);
  return files;
}

export function readChartArchive(file: string, stats: fs.Stats, label: string, allowance: Allowance): ChartFiles {
  if (!stats.isFile()) throw notAnArchive(label);
  if (stats.size > MOST_CHART_BYTES) throw tooLarge();
  return unpackChart(fs.readFileSync(file), label, allowance);
}
