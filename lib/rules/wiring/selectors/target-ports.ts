/** The ports that a selector's object expects of what it selects. */
import { oncePerObject } from '../../../core/once';
import { MOST_LISTED } from '../../../core/suggest';
import { describeObject } from '../../../kubernetes/identity';
import type { Field } from '../../../schema/field';
import { containerLists } from '../../builtin/pod/pod-spec';
import { rootOf } from '../../checked-object';
import { sharedSelector } from '../../clashes/rules';
import { fieldsAt } from '../fields-at';
import { MOST_COMPARED } from '../near-names';
import type { Labelled } from '../object-index';
import { podOf } from '../pods';
import type { Selection } from '../relations';
import { unmatchedPort, unmatchedTargetPort } from '../rules';

/** The ports of some pods or Services, each as `8080/TCP` and, if it has a name, as `http/TCP`. */
interface Ports {
  readonly declared: Set<string>;
  /** One of them declares no port, so it may listen on any number. */
  anyNumber: boolean;
}

/** Undefined where a token hides a port. */
function readPorts(selected: readonly Labelled[]): Ports | undefined {
  const result: Ports = { declared: new Set(), anyNumber: false };
  for (const { subject } of selected) {
    const pod = podOf(subject);
    const containers = pod ? containerLists(pod.spec) : [];
    const holders = pod ? containers.flatMap((list) => list.items) : [rootOf(subject).get('spec')];
    const lists = holders.map((holder) => holder.get('ports'));
    if ([...containers, ...lists].some((list) => list.isUnknown)) return undefined;
    result.anyNumber ||= lists.every((list) => list.isEmpty);
    for (const port of lists.flatMap((list) => list.items)) {
      const number = port.get(pod ? 'containerPort' : 'port');
      const [name, protocol] = [port.get('name'), port.get('protocol')];
      if ([number, name, protocol].some((field) => field.isUnknown)) return undefined;
      for (const id of [number.number, name.text]) if (id) result.declared.add(`${id}/${protocol.textOr('TCP')}`);
    }
  }
  return result;
}

/** Equal selectors give the same list, whose ports are read once. */
const portsOf = oncePerObject(readPorts);

/** The port as `8080/TCP`, if it is certainly not among those of the selected, and theirs for a message. */
function lacking(port: Field, protocol: Field, selected: readonly Labelled[]): [id: string, theirs: string] | [] {
  const [ports, id, over] = [portsOf(selected), port.text ?? port.number, protocol.textOr('TCP')];
  if (!ports || !id || over === undefined) return [];
  // A number in quotes is taken as a name.
  const wanted = `${/^\d+$/.test(port.text ?? '') ? port.shown : id}/${over}`;
  if (ports.declared.has(wanted)) return [];
  if (typeof id === 'number' && ports.anyNumber) return [];
  const { declared } = ports;
  return [wanted, declared.size > 0 && declared.size <= MOST_LISTED ? `: ${[...declared].join(', ')}` : ''];
}

/** A number is sent to every pod that is selected. A name is sent only to those that have it. */
function checkPodsWithoutPort(spec: Field, targets: readonly Field[], pods: readonly Labelled[]): void {
  if (pods.length < 2 || pods.length > MOST_COMPARED || spec.get('clusterIP').text === 'None') return;
  const ids = targets.flatMap(({ number, parent }) =>
    number ? `${number}/${parent?.get('protocol').textOr('TCP')}` : [],
  );
  const declared = pods.map((pod) => readPorts([pod])?.declared);
  const id = ids.find((each) => declared.some((ports) => ports?.has(each)));
  const withoutPort = pods.find(
    ({ subject }, at) => !subject.conditional && ids.every((each) => declared[at]?.has(each) === false),
  );
  if (id === undefined || withoutPort === undefined) return;
  const message = `This also selects the pods of ${describeObject(withoutPort.subject.identity)}, which declare no port ${id}, so they would get a share of the requests.`;
  spec.get('selector').report(sharedSelector, message, 'select by a label that only the serving pods have.');
}

/** A container may listen on a number that it doesn't declare, so such a number passes where another port fits. */
export function checkTargetPorts(spec: Field, pods: readonly Labelled[]): void {
  const ports = spec.get('ports').items.map((port) => {
    const target = port.get(port.get('targetPort').isEmpty ? 'port' : 'targetPort');
    const [id, theirs] = lacking(target, port.get('protocol'), pods);
    return { port, target, id, theirs };
  });
  const targets = ports.map(({ target }) => target);
  checkPodsWithoutPort(spec, targets, pods);
  const numbersPass = ports.some(({ id }) => id === undefined);
  for (const { port, target, id, theirs } of ports) {
    if (id === undefined) continue;
    // But not where the pods have a port of the same name under another number.
    const isNamedThere =
      port.get('name').isFilled && lacking(port.get('name'), port.get('protocol'), pods).length === 0;
    if (numbersPass && target.number && !isNamedThere) continue;
    const fix = `add it to the ports of a container, or set targetPort to a port that the pods have${theirs}.`;
    target.report(unmatchedTargetPort, `No pod that the Service selects declares the port ${id}.`, fix);
  }
}

/** With `allowsUndeclared`, a number that nothing declares passes where another port fits. */
export function portsAt(path: string, what: string, allowsUndeclared = false): Selection['checkPorts'] {
  return (spec, selected) => {
    const ports = fieldsAt(spec, path).map((port) => {
      const holder = port.parent ?? port;
      const [id, theirs] = holder.has('endPort') ? [] : lacking(port, holder.get('protocol'), selected);
      return { port, id, theirs };
    });
    const numbersPass = allowsUndeclared && ports.some(({ id }) => id === undefined);
    for (const { port, id, theirs } of ports) {
      if (id === undefined || (numbersPass && port.number)) continue;
      const message = `No ${what} that this selects has the port ${id}.`;
      port.report(unmatchedPort, message, `use a port of the ${what}${theirs}.`);
    }
  };
}

export const checkPolicyPorts = portsAt('ingress[].ports[].port', 'pod', true);
