/** The folder beside cdktf.json that `pull` and `types` write, and that synth reads. */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { shortHash } from '../core/digest';
import type { RemoteChart } from '../helm/chart/remote-chart';

/** It has no leading dot, since `tsc` leaves hidden folders out. */
const FOLDER_NAME = 'safe-k8s';

/** The environment variable by which the command line asks an app for its report. */
export const REPORT_VARIABLE = 'SAFE_K8S_REPORT';

/** The nearest folder that holds an entry of this name, from `start` upwards. */
export function folderHolding(name: string, start: string = process.cwd()): string | undefined {
  if (fs.existsSync(path.join(start, name))) return start;
  return path.dirname(start) === start ? undefined : folderHolding(name, path.dirname(start));
}

const asFileName = (text: string): string => text.replace(/[^\w.-]+|^\./g, '-').slice(0, 80);

export class ProjectFolder {
  readonly path: string;
  readonly charts: string;
  readonly clusters: string;
  readonly types: string;

  constructor(project: string) {
    this.path = path.join(project, FOLDER_NAME);
    this.charts = path.join(this.path, 'charts');
    this.clusters = path.join(this.path, 'clusters');
    this.types = path.join(this.path, 'types.d.ts');
  }

  /** The hash keeps apart charts of one name from two repositories. */
  chartFile({ name, version, repository, chart }: RemoteChart): string {
    const hash = shortHash(JSON.stringify([repository, chart, version]));
    return path.join(this.charts, `${asFileName(version ? `${name}-${version}` : name)}-${hash}.tgz`);
  }

  clusterFolder(name: string): string {
    return path.join(this.clusters, asFileName(name) === name ? name : `${asFileName(name)}-${shortHash(name)}`);
  }
}
