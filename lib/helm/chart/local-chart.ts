import * as fs from 'node:fs';
import * as path from 'node:path';
import { valueAt } from '../../core/value';
import { readYamlFile } from '../../yaml';
import { type ChartFiles, listChartFolder } from './chart-files';

export interface LocalFiles {
  readonly files: ChartFiles;
  /** The chart's own path among them. */
  readonly entry: string;
}

/** The folder, and those that its dependencies name with a relative `file://`, at any depth. */
function withLocalDependencies(folder: string, found = new Set<string>()): Set<string> {
  if (found.has(folder) || !fs.existsSync(folder)) return found;
  found.add(folder);
  const [meta] = readYamlFile(path.join(folder, 'Chart.yaml')).documents;
  for (const dependency of [valueAt(meta?.value, 'dependencies')].flat()) {
    const [, relative] = /^file:\/\/([^/].*)$/.exec(String(valueAt(dependency, 'repository'))) ?? [];
    if (relative !== undefined) withLocalDependencies(path.resolve(folder, relative), found);
  }
  return found;
}

function commonAncestor(a: string, b: string): string {
  return path.relative(a, b).split(path.sep)[0] === '..' ? commonAncestor(path.dirname(a), b) : a;
}

function filesOfFolders(source: string, folders: readonly string[]): LocalFiles {
  const top = folders.reduce(commonAncestor);
  const nameOf = (file: string): string => path.relative(top, file).replaceAll(path.sep, '/');
  const paths = folders.flatMap((folder) => listChartFolder(folder).map(({ name }) => path.join(folder, name)));
  return { files: new Map(paths.map((file) => [nameOf(file), fs.readFileSync(file)])), entry: nameOf(source) };
}

/** All that Helm reads to install a chart's folder or archive. Where that fails, the release's checks say why. */
export function filesToInstall(source: string, withDependencies: boolean): LocalFiles {
  try {
    if (!fs.statSync(source).isFile()) {
      return filesOfFolders(source, withDependencies ? [...withLocalDependencies(source)] : [source]);
    }
    const signed = [source, `${source}.prov`].filter((file) => fs.existsSync(file));
    const files = new Map(signed.map((file) => [path.basename(file), fs.readFileSync(file)]));
    return { files, entry: path.basename(source) };
  } catch {
    return { files: new Map(), entry: '' };
  }
}
