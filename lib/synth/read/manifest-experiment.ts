import { TerraformProvider, type TerraformStack } from 'cdktf';
import { isRecord } from '../../core/value';
import { constructsOf } from '../stack-tree';

/** The aliases of the stack's Helm providers that have `experiments.manifest` on, or take it from a token. */
export function providersWithManifestExperiment(stack: TerraformStack): Set<string> {
  const aliases = new Set<string>();
  for (const provider of constructsOf(stack).filter(TerraformProvider.isTerraformProvider)) {
    if (provider.terraformResourceType !== 'helm') continue;
    const [{ experiments }] = (provider.toTerraform() as { provider: { helm: [{ experiments?: unknown }] } }).provider
      .helm;
    const manifest = isRecord(experiments) && !('resolve' in experiments) ? experiments.manifest : experiments;
    if (manifest && manifest !== 'false') aliases.add(provider.alias ?? '');
  }
  return aliases;
}
