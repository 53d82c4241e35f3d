import type { Skipped } from '../check/skipped';
import { counted, printable } from './words';

const MOST_NAMED = 5;
const PULL = 'npx cdktf-safe-k8s pull';
const NO_ORDER = 'SAFE_K8S_HELM is off, so the order of resources and stacks may differ where it is not.';

function listed(names: readonly string[], noun: string, lacking: string): string | never[] {
  if (names.length === 0) return [];
  const named = names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED), '…'] : names;
  return `${counted(names.length, noun)} ${lacking} (${printable(named.join(', '))})`;
}

function pullFix({ charts, kinds, clusters, needsHelm }: Skipped): string {
  if (needsHelm) {
    const others = pullFix({ charts, kinds, clusters }).replace('Run', 'run');
    return `Synth needs helm to find the CRDs in your charts: install it, or unset SAFE_K8S_HELM. For the rest, ${others}`;
  }
  if (clusters.length > 0) return `Run "${PULL} --cluster".`;
  if (kinds.length === 0) return `Run "${PULL}".`;
  if (charts.length === 0) return `Run "${PULL} --cluster", or give the CRDs to Checks.of(app).addCrds().`;
  return `Run "${PULL}", with --cluster for CRDs that no chart brings.`;
}

/** One line, if anything was skipped. */
export function formatSkipped(skipped: Skipped, fix: string = pullFix(skipped)): string | undefined {
  const parts = [
    listed(skipped.charts, 'chart', 'not pulled'),
    // Their metadata and their operators' rules are checked all the same.
    [listed(skipped.kinds, 'kind', 'with no CRD')].flat().map((kinds) => `the schema of ${kinds}`),
    listed(skipped.clusters, 'cluster', 'not pulled'),
    listed(skipped.kustomizations ?? [], 'kustomization', 'with a remote part, a plugin or a missing secret'),
  ].flat();
  const { resourceTypes = [], unrendered = [] } = skipped;
  const all = [
    ...parts,
    listed(resourceTypes, 'resource type', "that the audit can't read"),
    listed(unrendered, 'chart', 'not rendered'),
  ].flat();
  const sentences = [`Not checked: ${all.join(' and ')}.`, parts.length > 0 && fix, unrendered.length > 0 && NO_ORDER];
  return all.length === 0 ? undefined : sentences.filter(Boolean).join(' ');
}
