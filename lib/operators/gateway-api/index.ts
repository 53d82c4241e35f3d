/** Gateway API's CRDs validate each object, so these rules are about what fits together. */
import { conflictingListeners } from '../../rules/clashes/rules';
import { stated } from '../../rules/wiring/references';
import { checkServicePort } from '../../rules/wiring/references/service-ports';
import type { Reference } from '../../rules/wiring/relations';
import type { Field } from '../../schema/field';
import type { Operator } from '../operator';
import { checkGrant, checkParent, GATEWAY_GROUP, ROUTES } from './routes';

/** Listeners can share a port where their protocols have the same way to tell hosts apart. */
const TOLD_APART_BY = new Map([
  ['HTTP', 'Host header'],
  ['HTTPS', 'SNI'],
  ['TLS', 'SNI'],
  ['TCP', 'nothing'],
]);

function conflictOf(a: Field, b: Field): string | undefined {
  const [ours, theirs] = [a, b].map((listener) => TOLD_APART_BY.get(listener.get('protocol').text ?? ''));
  if (!ours || !theirs || !a.get('port').number || a.get('port').number !== b.get('port').number) return undefined;
  if (ours !== theirs) return `the protocol ${b.get('protocol').text} on this port`;
  const [host, other] = [a, b].map((listener) => listener.get('hostname').textOr(''));
  return host !== undefined && host === other ? 'this port and hostname too' : undefined;
}

function checkListeners(gateway: Field): void {
  // The CRD takes no more than these.
  const listeners = gateway.at('spec', 'listeners').items.slice(0, 64);
  for (const [at, listener] of listeners.entries()) {
    const other = listeners.slice(0, at).find((each) => conflictOf(listener, each));
    if (other === undefined) continue;
    const message = `The listener ${other.get('name').shown} has ${conflictOf(listener, other)}, so the Gateway would not take both.`;
    listener.get('port').report(conflictingListeners, message, 'give it another port, or join the two.');
  }
}

const OF_ROUTE: readonly Reference[] = [
  ['spec.parentRefs[].name', stated(GATEWAY_GROUP, 'Gateway'), checkParent],
  ['spec.rules[].backendRefs[].name', stated('', 'Service'), checkServicePort, checkGrant],
  ['spec.rules[].filters[].requestMirror.backendRef.name', stated('', 'Service'), checkServicePort, checkGrant],
];

export const operator: Operator = {
  name: 'Gateway API',
  allKinds: { scope: 'Namespaced', holdsData: false, onlyConfigures: true },
  kinds: {
    [`GatewayClass.${GATEWAY_GROUP}`]: { scope: 'Cluster' },
    [`Gateway.${GATEWAY_GROUP}`]: {
      check: checkListeners,
      references: [
        ['spec.gatewayClassName', `GatewayClass.${GATEWAY_GROUP}`],
        ['spec.listeners[].tls.certificateRefs[].name', stated('', 'Secret'), checkGrant],
      ],
    },
    ...Object.fromEntries(Object.keys(ROUTES).map((kind) => [`${kind}.${GATEWAY_GROUP}`, { references: OF_ROUTE }])),
  },
};
