/** The port of a Service that an Ingress, a route or the API server sends to. */
import { MOST_LISTED } from '../../../core/suggest';
import { quote } from '../../../core/value';
import { describeObject, isKind } from '../../../kubernetes/identity';
import type { Field } from '../../../schema/field';
import { type CheckedObject, rootOf } from '../../checked-object';
import { INGRESS_CLASS } from '../fields-at';
import type { Link } from '../relations';
import { missingServicePort } from '../rules';

/** `targetPortWorks` is for a controller that also looks among the target ports. */
function checkPort(wanted: Field, service: CheckedObject, targetPortWorks = false, fallback?: number): void {
  const [id, spec] = [wanted.isAbsent ? fallback : (wanted.text ?? wanted.number), rootOf(service).get('spec')];
  const [type, ports] = [spec.get('type').textOr('ClusterIP'), spec.get('ports')];
  if (!id || type === undefined || type === 'ExternalName' || ports.isUnknown) return;
  const key = typeof id === 'string' ? 'name' : 'port';
  const theirs = ports.items.map((port) => port.get(key));
  if (theirs.some((port) => port.isUnknown || port.value === id)) return;

  const behind = ports.items.find((port) => port.get('targetPort').value === id)?.get('port');
  const listed = theirs.flatMap((port) => (port.isFilled ? port.shown : [])).slice(0, MOST_LISTED);
  const fix = behind
    ? `use the Service's own port, ${behind.shown}. ${quote(id)} is its targetPort.`
    : `add that port to the Service${listed.length > 0 ? `, or use one that it has: ${listed.join(', ')}` : ''}.`;
  const message = `${describeObject(service.identity)} has no port ${quote(id)}${wanted.isAbsent ? ', which is the default' : ''}.`;
  wanted.report(missingServicePort, message, fix, behind && targetPortWorks ? { severity: 'warning' } : undefined);
}

export function checkServicePort({ holder, target }: Link): void {
  if (isKind(target.identity, '', 'Service') && holder.get('port').number) checkPort(holder.get('port'), target);
}

/** For a webhook or an APIService. */
export const checkServerPort = ({ holder, target }: Link): void => checkPort(holder.get('port'), target, false, 443);

export function checkIngressPort({ holder, target }: Link): void {
  const { root } = holder;
  const classes = [root.at('spec', 'ingressClassName'), root.at('metadata', 'annotations', INGRESS_CLASS)];
  const mayBeNginx = classes.some((name) => name.isUnknown || name.text?.includes('nginx'));
  for (const port of [holder.at('port', 'number'), holder.at('port', 'name')]) {
    // With this name, the AWS Load Balancer Controller reads the backend from an annotation.
    if (port.text !== 'use-annotation') checkPort(port, target, mayBeNginx);
  }
}
