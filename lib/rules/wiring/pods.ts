import { fingerprint } from '../../core/value';
import { Field } from '../../schema/field';
import type { CheckedObject } from '../checked-object';

/** A Pod, or the template of a workload. */
export interface PodSource {
  readonly subject: CheckedObject;
  readonly template: Field;
}

const IN_SPEC = ['spec', 'template'];

const TEMPLATE_PATHS = new Map([
  ['Pod', []],
  ['PodTemplate', ['template']],
  ['ReplicationController', IN_SPEC],
  ['ReplicaSet', IN_SPEC],
  ['Deployment', IN_SPEC],
  ['StatefulSet', IN_SPEC],
  ['DaemonSet', IN_SPEC],
  ['Job', IN_SPEC],
  ['CronJob', ['spec', 'jobTemplate', ...IN_SPEC]],
]);

export function rootOf({ object, context }: CheckedObject): Field {
  return Field.root(object, undefined, context);
}

/** The same for objects that can refer to one another by name or label. */
export function neighbourhoodOf({ cluster, identity }: CheckedObject): string {
  return `${JSON.stringify(cluster)}/${fingerprint(identity.namespace)}`;
}

export function podsOf(subjects: readonly CheckedObject[]): PodSource[] {
  return subjects.flatMap((subject) => {
    const path = subject.kind.origin === 'builtin' ? TEMPLATE_PATHS.get(subject.identity.kind ?? '') : undefined;
    return path ? [{ subject, template: rootOf(subject).at(...path) }] : [];
  });
}
