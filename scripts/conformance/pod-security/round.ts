import type { ValueMap } from '../../../lib/core/value';
import { podSecurity } from '../../../lib/rules/wiring/rules';
import type { Api } from '../../cluster/api';
import type { Original } from '../inputs';
import { findingsTogether } from '../library';
import { seededPicker } from '../mutants';
import { podMutant, templatesOf } from './mutants';

export const LEVELS = ['baseline', 'restricted'];
const VERSIONS = ['latest', 'latest', 'latest', 'latest', 'v1.7', 'v1.18', 'v1.22', 'v1.26', 'v1.28', 'v1.31', 'v1.33'];

/** Draws for each mutant wanted, before the inputs count as invalid. */
const PATIENCE = 10;

export interface Tally {
  /** Both refuse it. */
  caught: number;
  /** Both take it. */
  taken: number;
  readonly missed: string[];
  readonly falseErrors: string[];
}

export interface RoundOptions {
  readonly level: string;
  readonly mutants: number;
  readonly seed: number;
  readonly release: string;
}

function namespaceFor(level: string, version: string): ValueMap & { metadata: { name: string } } {
  const labels = { 'pod-security.kubernetes.io/enforce': level, 'pod-security.kubernetes.io/enforce-version': version };
  const metadata = { name: `${level}-${version.replace('.', '-')}`, labels };
  return { apiVersion: 'v1', kind: 'Namespace', metadata };
}

/** Compares the rule with the server's admission. A pod that the server finds invalid is not counted. */
export async function runRound(api: Api, originals: readonly Original[], options: RoundOptions): Promise<Tally> {
  const { level, mutants, seed, release } = options;
  const [pick, templates] = [seededPicker(seed + LEVELS.indexOf(level) / 2), templatesOf(originals)];
  const namespaces = VERSIONS.map((version) => namespaceFor(level, version));
  for (const namespace of namespaces) await api.apply(namespace);

  const tally: Tally = { caught: 0, taken: 0, missed: [], falseErrors: [] };
  for (let [draws, judged] = [0, 0]; judged < mutants; draws++) {
    if (templates.length === 0 || draws > mutants * PATIENCE) throw new Error('The inputs hold too few valid pods.');
    const [{ object, origin }, namespace] = [pick(templates), pick(namespaces)];
    const pod = podMutant(object, namespace.metadata.name, pick);
    const { ok, body } = await api.dryRunCreate(pod);
    if (!ok && !String(body.message).includes('violates PodSecurity')) continue;
    judged++;
    const paths = findingsTogether([namespace, pod], { release }).flatMap((f) =>
      f.rule === podSecurity.id ? f.path : [],
    );
    if (ok === (paths.length === 0)) tally[ok ? 'taken' : 'caught']++;
    else if (ok) tally.falseErrors.push(`${origin} in ${namespace.metadata.name}: ${paths.join(', ')}`);
    else tally.missed.push(`${origin}: ${body.message}`);
  }
  return tally;
}
