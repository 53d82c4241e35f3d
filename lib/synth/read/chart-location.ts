import { App, type TerraformStack } from 'cdktf';
import * as fs from 'node:fs';
import * as path from 'node:path';

/**
 * Where a chart is now, given its path as Terraform will see it: absolute, in a TerraformAsset of the stack, or
 * leading out of the folder of the synthesized stack.
 */
export function locateChart(chart: string, stack: TerraformStack): string | undefined {
  const candidates = [path.isAbsolute(chart) ? chart : undefined];
  for (const asset of chart.includes('assets/') ? stack.node.findAll() : []) {
    if (!('assetHash' in asset && 'sourcePath' in asset && 'path' in asset)) continue;
    const below = path.posix.relative(String(asset.path), chart);
    if (!below.startsWith('..')) candidates.push(path.resolve(String(asset.sourcePath), below));
  }
  const app = stack.node.root;
  if (chart.startsWith('../../../') && App.isApp(app)) {
    candidates.push(path.resolve(app.outdir, 'stacks', stack.node.id, chart));
  }
  return candidates.find((candidate) => candidate !== undefined && fs.existsSync(candidate));
}
