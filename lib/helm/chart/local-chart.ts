import * as fs from 'node:fs';
import * as path from 'node:path';
import { valueAt } from '../../core/value';
import { readYamlFile } from '../../yaml';
import { ChartError } from './chart-error';
import { type ChartFiles, listChartFolder } from './chart-files';
import { loadChart } from './index';

export interface LocalFiles {
  readonly files: ChartFiles;
  /** The chart's own path among them. */
  readonly entry: string;
}

/** The folders that a chart's dependencies name with `file://`, as Chart.yaml writes them. */
export function localDependenciesOf(folder: string): string[] {
  return ['Chart.yaml', 'requirements.yaml'].flatMap((name) => {
    const [meta] = readYamlFile(path.join(folder, name)).documents;
    const repositories = [valueAt(meta?.value, 'dependencies')].flat().map((each) => valueAt(each, 'repository'));
    return repositories.flatMap((repository) => /^file:\/\/(.+)$/.exec(String(repository))?.[1] ?? []);
  });
}

/** The folder, and the charts that its dependencies name with a relative `file://`, at any depth. */
function withLocalDependencies(folder: string, found = new Set<string>()): Set<string> {
  found.add(folder);
  for (const relative of localDependenciesOf(folder).filter((each) => !path.isAbsolute(each))) {
    const dependency = path.resolve(folder, relative);
    // One that can't be read is left out. The release's checks report it if Helm would need it.
    if (!found.has(dependency) && !(loadChart(dependency) instanceof ChartError))
      withLocalDependencies(dependency, found);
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
