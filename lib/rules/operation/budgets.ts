import { describeObject } from '../../kubernetes/identity';
import { lookupIn, requirementsOf, selects } from '../../kubernetes/selectors';
import type { Field } from '../../schema/field';
import { type CheckedObject, rootOf } from '../checked-object';
import { MOST_COMPARED } from '../wiring/near-names';
import { labelTerms, type ObjectIndex, TERMS, tokenTerms } from '../wiring/object-index';
import { demandedLabels } from '../wiring/selectors';
import type { ReplicasOf } from './replicas';
import { blockedEviction } from './rules';

const OUTCOME = 'so draining a node would hang';

/** The workloads whose pods a budget selects. None where a token leaves that open. */
function workloadsOf(budget: CheckedObject, selector: Field, index: ObjectIndex): CheckedObject[] {
  const [pods, labels] = [index.podsByLabel(), demandedLabels(selector, false)];
  const namespace = TERMS.namespace(budget.identity.namespace);
  if (!selector.isSet || tokenTerms(labels).some((term) => pods.having(namespace, term).length > 0)) return [];
  const candidates = pods.having(namespace, ...labelTerms(labels));
  if (candidates.length > MOST_COMPARED) return [];
  const answers = candidates.map((pod) => selects(requirementsOf(selector), lookupIn(pod.labels)));
  return answers.includes(undefined) ? [] : candidates.flatMap(({ subject }, at) => (answers[at] ? subject : []));
}

/** Why the budget allows no eviction, given the fewest pods that it selects. */
function blockOf(spec: Field, pods: number): [field: Field, message: string] | undefined {
  const [least, most] = [spec.get('minAvailable'), spec.get('maxUnavailable')];
  if (most.value === 0 || most.value === '0%') return [most, 'No pod may ever be evicted'];
  if (least.value === '100%') return [least, 'No pod may ever be evicted'];
  const needed = least.number ?? Math.ceil((parseInt(least.text ?? '', 10) * pods) / 100);
  if (!(pods > 0 && needed >= pods)) return undefined;
  return [least, `The budget needs ${needed} available, and there may be only ${pods}`];
}

export function checkBudgets(index: ObjectIndex, replicasOf: ReplicasOf): void {
  const budgets = new Map<CheckedObject, CheckedObject>();
  for (const budget of index.ofKind('PodDisruptionBudget.policy')) {
    const spec = rootOf(budget).get('spec');
    const workloads = workloadsOf(budget, spec.get('selector'), index);
    const pods = workloads.reduce((sum, workload) => sum + (replicasOf(workload)[0] ?? NaN), 0);
    const [field, message] = blockOf(spec, pods) ?? [];
    const fix = 'set maxUnavailable: 1 in its place, or run more replicas.';
    field?.report(blockedEviction, `${message}, ${OUTCOME}.`, fix);

    for (const workload of budget.conditional ? [] : workloads) {
      const other = budgets.get(workload) ?? budget;
      budgets.set(workload, other);
      if (other === budget) continue;
      const both = `${describeObject(other.identity)} selects the pods of ${describeObject(workload.identity)} too`;
      const said = `${both}. The server evicts no pod that has two budgets, ${OUTCOME}.`;
      spec.get('selector').report(blockedEviction, said, 'narrow or remove one of the two.');
    }
  }
}
