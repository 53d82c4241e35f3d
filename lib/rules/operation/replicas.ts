import { once } from '../../core/once';
import { type CheckedObject, rootOf } from '../checked-object';
import { boundsByTarget } from '../wiring/autoscalers';
import type { ObjectIndex } from '../wiring/object-index';
import type { OtherSources } from '../wiring/other-sources';

/** The least and the most pods that a workload keeps running. Each is undefined where synth can't tell. */
export type ReplicasOf = (workload: CheckedObject) => readonly (number | undefined)[];

export function replicasIn(index: ObjectIndex, otherSources: OtherSources): ReplicasOf {
  const scaled = once(() => boundsByTarget(index));
  return (workload) => {
    const hasReplicas = /^(Deployment|StatefulSet|Replica\w+)$/.test(workload.identity.kind ?? '');
    if (!hasReplicas || workload.conditional) return [];
    const count = rootOf(workload).at('spec', 'replicas').numberOr(1);
    // An autoscaler leaves a workload with no replicas alone.
    const bounds = count === 0 ? undefined : scaled().get(workload);
    return bounds ?? (otherSources.ignoresChanges(workload, 'replicas') ? [] : [count, count]);
  };
}
