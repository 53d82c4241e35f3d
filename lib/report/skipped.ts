import type { Skipped } from '../check/skipped';
import { counted, printable } from './words';

const MOST_NAMED = 5;
const PULL = 'npx cdktf-safe-k8s pull';
const NEEDS_HELM = 'Synth needs helm to find the CRDs in your charts: install it, or unset SAFE_K8S_HELM.';
const NO_ORDER = 'SAFE_K8S_HELM is off, so the order of resources and stacks may differ where it is not.';

function describeSome(names: readonly string[], noun: string, lacking: string): string | never[] {
  if (names.length === 0) return [];
  const named = names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED), '…'] : names;
  return `${counted(names.length, noun)} ${lacking} (${printable(named.join(', '))})`;
}

function whatToRun({ charts, kinds, clusters }: Skipped): string {
  if (clusters.length > 0) return `"${PULL} --cluster".`;
  if (kinds.length === 0) return `"${PULL}".`;
  if (charts.length === 0) return `"${PULL} --cluster", or give the CRDs to Checks.of(app).addCrds().`;
  return `"${PULL}", with --cluster for CRDs that no chart brings.`;
}

const pullFix = (skipped: Skipped): string =>
  `${skipped.needsHelm ? `${NEEDS_HELM} For the rest, run` : 'Run'} ${whatToRun(skipped)}`;

/** One line, if anything was skipped. */
export function formatSkipped(skipped: Skipped, fix: string = pullFix(skipped)): string | undefined {
  const parts = [
    describeSome(skipped.charts, 'chart', 'not pulled'),
    // Their metadata and their operators' rules are checked all the same.
    [describeSome(skipped.kinds, 'kind', 'with no CRD')].flat().map((kinds) => `the schema of ${kinds}`),
    describeSome(skipped.clusters, 'cluster', 'not pulled'),
    describeSome(skipped.kustomizations ?? [], 'kustomization', 'with a remote part, a plugin or a missing secret'),
  ].flat();
  const { resourceTypes = [], unrendered = [] } = skipped;
  const all = [
    ...parts,
    describeSome(resourceTypes, 'resource type', "that the audit can't read"),
    describeSome(unrendered, 'chart', 'not rendered'),
  ].flat();
  const sentences = [`Not checked: ${all.join(' and ')}.`, parts.length > 0 && fix, unrendered.length > 0 && NO_ORDER];
  return all.length === 0 ? undefined : sentences.filter(Boolean).join(' ');
}
