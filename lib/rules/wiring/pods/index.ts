import { type Value, valueAt } from '../../../core/value';
import { podTemplatePath } from '../../../kubernetes/pod-template';
import type { Field } from '../../../schema/field';
import { type CheckedObject, rootOf } from '../../checked-object';

/** A Pod, or the template of a workload. */
export interface PodSource {
  readonly subject: CheckedObject;
  readonly labels: Value | undefined;
  readonly template: Field;
  readonly spec: Field;
}

export function podOf(subject: CheckedObject): PodSource | undefined {
  const path = subject.kind.origin === 'builtin' ? podTemplatePath(subject.object) : undefined;
  if (path === undefined) return undefined;
  const template = rootOf(subject).at(...path);
  return { subject, template, spec: template.get('spec'), labels: template.at('metadata', 'labels').value };
}

export function podsOf(subjects: readonly CheckedObject[]): PodSource[] {
  return subjects.flatMap((subject) => podOf(subject) ?? []);
}

export function runsOnWindows({ value }: Field): boolean {
  return [valueAt(value, 'os', 'name'), valueAt(value, 'nodeSelector', 'kubernetes.io/os')].includes('windows');
}

/** A container's probes and lifecycle hooks, each of which may hold `exec`, `httpGet` or `tcpSocket`. */
export function handlersOf(container: Field): Field[] {
  const probes = ['livenessProbe', 'readinessProbe', 'startupProbe'].filter((key) => container.has(key));
  const handlers = probes.map((key) => container.get(key));
  return container.has('lifecycle') ? [...handlers, ...container.get('lifecycle').entries] : handlers;
}
