import { DNS_LABEL, PORT_NAME, QUALIFIED_NAME } from '../../../kubernetes/formats/names';
import { SINCE } from '../../../kubernetes/versions';
import type { Field } from '../../../schema/field';
import { invalidFormat, outOfRange } from '../../../schema/rules';
import { demand, reportRepeats, unique } from '../dsl/relations';
import { type Check, each, fields, forbid, form, named, portNumber, required, unlessEmpty } from '../dsl/values';
import { conflictingFields } from '../rules';

const KUBELET_PORT = 10250;

/** An int-or-string: the number of a port, or its name. */
export const portOrName: Check = (port) => {
  if (port.text !== undefined && /^\d{1,5}$/.test(port.text)) {
    const message = `${port.shown} is a string, so the server takes it for the name of a port.`;
    return port.report(invalidFormat, message, `write the number ${Number(port.text)}, unquoted.`);
  }
  portNumber(port);
  form(PORT_NAME)(port);
};

/** What the ports of a Service and of Endpoints have in common. */
export const namedPorts: Check = (ports) => {
  each(port)(ports);
  const { items } = ports;
  if (items.length > 1) for (const item of items) demand(item.get('name'), 'when there is more than one port');
};

const port = fields({
  name: unlessEmpty(named(DNS_LABEL)),
  port: [required, unlessEmpty(portNumber)],
  appProtocol: form(QUALIFIED_NAME),
});

function withProtocol(number: Field): string | undefined {
  const protocol = number.parent?.get('protocol').textOr('TCP');
  return number.number && protocol ? `${number.number}/${protocol}` : undefined;
}

const nodePort = unlessEmpty(portNumber, (field) => {
  const { number = 0 } = field;
  if (number < 1 || number > 65535 || (number >= 30000 && number <= 32767)) return;
  const message = `${number} is outside 30000 to 32767, the range of node ports that a cluster has by default.`;
  const fix = "use a port in that range, unless your cluster's range is another.";
  field.report(outOfRange, message, fix, { severity: 'warning' });
});

/** The server hands out a node port once. Only ports of the same number, in different protocols, share one. */
function checkNodePorts(ports: readonly Field[], healthCheck: Field): void {
  const owners = new Map<number, number | undefined>();
  for (const field of [...ports.map((item) => item.get('nodePort')), healthCheck]) {
    nodePort(field);
    if (!field.number) continue;
    const [owner, number] = [owners.get(field.number), field === healthCheck ? 0 : field.parent?.get('port').number];
    if (owner !== undefined && number !== undefined && owner !== number) {
      field.report(conflictingFields, 'An earlier port has this node port.', 'use another, or leave it out.');
    }
    owners.set(field.number, number);
  }
}

export function checkServicePorts(spec: Field, type: string | undefined): void {
  const ports = spec.get('ports');
  const { items } = ports;
  const column = (key: string): Field[] => items.map((item) => item.get(key));
  const clusterIp = spec.get('clusterIP');
  if (type !== undefined && type !== 'ExternalName' && !clusterIp.isUnknown && clusterIp.text !== 'None') {
    demand(ports, 'unless the Service is headless or of the type ExternalName');
  }
  namedPorts(ports);
  column('targetPort').forEach(unlessEmpty(portOrName));
  unique('name')(ports);
  reportRepeats(column('nodePort'), 'node port and protocol', withProtocol);
  // The walker has compared the list's keys as written, but '' and null are TCP too.
  if (column('protocol').some(({ value }) => value === '' || value === null)) {
    reportRepeats(column('port'), 'port and protocol', withProtocol);
  }
  if (type === 'ClusterIP') for (const field of column('nodePort')) forbid(field, 'when the type is ClusterIP');
  if (type === 'NodePort' || type === 'LoadBalancer') checkNodePorts(items, spec.get('healthCheckNodePort'));
  if (type === 'LoadBalancer' && spec.context.target.kubernetes < SINCE.kubeletPortOnLoadBalancer) {
    const field = column('port').find(({ number }) => number === KUBELET_PORT);
    field?.report(outOfRange, "A load balancer may not expose the kubelet's port.", 'use another port.');
  }
}
