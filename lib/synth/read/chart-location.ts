import { App, type TerraformStack } from 'cdktf';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { assetPathsOf } from '../../terraform/internals/elements';

/**
 * Where a chart is now, given its path as Terraform will see it: absolute, in a TerraformAsset of the stack, or
 * leading out of the folder of the synthesized stack.
 */
export function locateChart(chart: string, stack: TerraformStack): string | undefined {
  const candidates = [path.isAbsolute(chart) ? chart : undefined];
  for (const construct of chart.includes('assets/') ? stack.node.findAll() : []) {
    const asset = assetPathsOf(construct);
    if (asset === undefined) continue;
    const below = path.posix.relative(asset.copy, chart);
    if (!below.startsWith('..')) candidates.push(path.resolve(asset.source, below));
  }
  const app = stack.node.root;
  if (chart.startsWith('../../../') && App.isApp(app)) {
    candidates.push(path.resolve(app.outdir, 'stacks', stack.node.id, chart));
  }
  return candidates.find((candidate) => candidate !== undefined && fs.existsSync(candidate));
}
