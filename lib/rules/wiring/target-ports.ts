import { fingerprint } from '../../core/value';
import { isKind } from '../../kubernetes/identity';
import type { Field } from '../../schema/field';
import { containerLists } from '../builtin/pod/pod-spec';
import type { CheckedObject } from '../checked-object';
import { neighbourhoodOf, type PodSource, rootOf } from './pods';
import { unmatchedTargetPort } from './rules';

/** The ports of some pods, each as `8080/TCP` and, if it has a name, as `http/TCP`. */
interface Ports {
  readonly declared: Set<string>;
  /** A pod declares no port, so it may listen on any number. */
  anyNumber: boolean;
}

/** Undefined where a token hides a port. */
function portsOf(pods: readonly PodSource[]): Ports | undefined {
  const result: Ports = { declared: new Set(), anyNumber: false };
  for (const { template } of pods) {
    const containers = containerLists(template.get('spec'));
    const lists = containers.flatMap((list) => list.items.map((container) => container.get('ports')));
    if ([...containers, ...lists].some((list) => list.isUnknown)) return undefined;
    result.anyNumber ||= lists.every((list) => list.isEmpty);
    for (const port of lists.flatMap((list) => list.items)) {
      const [number, name, protocol] = [port.get('containerPort'), port.get('name'), port.get('protocol')];
      if ([number, name, protocol].some((field) => field.isUnknown)) return undefined;
      for (const id of [number.number, name.text]) if (id) result.declared.add(`${id}/${protocol.textOr('TCP')}`);
    }
  }
  return result;
}

function labelIds(subject: CheckedObject, labels: Field): string[] {
  const neighbourhood = neighbourhoodOf(subject);
  return labels.entries.map(({ key, value }) => `${neighbourhood}/${key}=${fingerprint(value)}`);
}

/** Finds the pods of a selector by way of its rarest label, and once for each selector. */
class PodIndex {
  private readonly byLabel = new Map<string, Set<PodSource>>();
  private readonly bySelector = new Map<string, Ports | undefined>();

  constructor(pods: readonly PodSource[]) {
    for (const pod of pods) {
      for (const id of labelIds(pod.subject, pod.template.at('metadata', 'labels'))) {
        this.byLabel.set(id, (this.byLabel.get(id) ?? new Set<PodSource>()).add(pod));
      }
    }
  }

  /** Undefined where no pod of the stack is selected. */
  portsSelectedBy(service: CheckedObject, selector: Field): Ports | undefined {
    const ids = labelIds(service, selector).sort();
    const key = JSON.stringify(ids);
    if (!this.bySelector.has(key)) {
      const sets = ids.map((id) => this.byLabel.get(id) ?? new Set<PodSource>()).sort((a, b) => a.size - b.size);
      const selected = [...(sets[0] ?? [])].filter((pod) => sets.every((set) => set.has(pod)));
      this.bySelector.set(key, selected.length > 0 ? portsOf(selected) : undefined);
    }
    return this.bySelector.get(key);
  }
}

const MOST_LISTED = 12;

function checkPort(port: Field, { declared, anyNumber }: Ports): void {
  const target = port.get(port.get('targetPort').isEmpty ? 'port' : 'targetPort');
  const [id, protocol] = [target.text ?? target.number, port.get('protocol').textOr('TCP')];
  if (id === undefined || protocol === undefined || declared.has(`${id}/${protocol}`)) return;
  if (typeof id === 'number' && anyNumber) return;
  const theirs = declared.size > 0 && declared.size <= MOST_LISTED ? `: ${[...declared].join(', ')}` : '';
  const fix = `add it to the ports of a container, or set targetPort to a port that the pods have${theirs}.`;
  target.report(unmatchedTargetPort, `No pod that the Service selects declares the port ${id}/${protocol}.`, fix);
}

export function checkTargetPorts(subjects: readonly CheckedObject[], pods: readonly PodSource[]): void {
  let index: PodIndex | undefined;
  for (const subject of subjects) {
    if (!isKind(subject.identity, '', 'Service')) continue;
    const spec = rootOf(subject).get('spec');
    if (spec.get('type').text === 'ExternalName') continue;
    const ports = (index ??= new PodIndex(pods)).portsSelectedBy(subject, spec.get('selector'));
    if (ports) for (const port of spec.get('ports').items) checkPort(port, ports);
  }
}
