import { PORT_NAME } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { reportRepeats } from '../dsl/relations';
import { type Check, fields, named, portNumber, required, unlessEmpty } from '../dsl/values';
import { conflictingFields } from '../rules';
import { allContainers, isInPod } from './pod-spec';

export const containerPort: Check = fields({
  name: unlessEmpty(named(PORT_NAME)),
  containerPort: [required, unlessEmpty(portNumber)],
  hostPort: unlessEmpty(portNumber),
});

const portsOf = (container: Field): Field[] => container.get('ports').items;

/** Of containers that run at the same time. In a Pod on the host's network, each port is a host port. */
function checkDistinctHostPorts(ports: readonly Field[], defaultsToContainerPort: boolean): void {
  const places = ports
    .map((port) => port.get(defaultsToContainerPort && port.get('hostPort').isEmpty ? 'containerPort' : 'hostPort'))
    .filter((place) => place.number);
  reportRepeats(places, 'port on the host', ({ number, parent }) => {
    const parts = [number, parent?.get('protocol').textOr('TCP'), parent?.get('hostIP').textOr('')];
    return parts.includes(undefined) ? undefined : parts.join('/');
  });
}

function checkHostNetworkPort(port: Field): void {
  const [hostPort, { number }] = [port.get('hostPort'), port.get('containerPort')];
  if (!hostPort.number || number === undefined || hostPort.number === number) return;
  const message = "On the host's network, the hostPort must be the containerPort.";
  hostPort.report(conflictingFields, message, `remove it, or write ${number}.`);
}

export function checkHostPorts(spec: Field): void {
  const onHost = spec.get('hostNetwork').boolean === true;
  if (!onHost && !allContainers(spec).some((container) => portsOf(container).some((port) => port.has('hostPort'))))
    return;
  const ports = spec.get('containers').items.flatMap(portsOf);
  if (onHost) ports.forEach(checkHostNetworkPort);
  for (const group of [ports, ...spec.get('initContainers').items.map(portsOf)]) {
    if (group.length > 1) checkDistinctHostPorts(group, onHost && isInPod(spec));
  }
}
