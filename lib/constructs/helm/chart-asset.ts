import { Construct } from 'constructs';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { sha256 } from '../../core/digest';
import { writeBesideStack } from '../../terraform/internals/stack-files';

/**
 * A copy of a local chart beside cdk.tf.json, so that it is found wherever Terraform runs. Its path is a hash, so
 * that an edit shows in the plan, and a renamed construct does not.
 * TerraformAsset would copy and hash what .helmignore leaves out, and not see a rename.
 */
export class ChartAsset extends Construct {
  /** From the folder of the synthesized stack. */
  readonly path: string;

  static isChart(source: string): boolean {
    try {
      return fs.statSync(source).isFile() || fs.existsSync(path.join(source, 'Chart.yaml'));
    } catch {
      return false;
    }
  }

  constructor(scope: Construct, id: string, source: string, withDependencies: boolean) {
    super(scope, id);
    const { filesToInstall } = require('../../helm/chart/local-chart') as typeof import('../../helm/chart/local-chart');
    const { files, entry } = filesToInstall(source, withDependencies);
    const hash = sha256([...files].map(([name, content]) => `${sha256(content)} ${name}\n`).join('')).slice(0, 16);
    const folder = `assets/chart-${hash}`;
    this.path = `./${path.posix.join(folder, entry)}`;
    writeBesideStack(this, folder, [...files]);
  }
}
