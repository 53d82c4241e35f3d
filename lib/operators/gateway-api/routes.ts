/** Whether a Gateway takes a route, and whether a reference may cross namespaces. */
import { own, textsDiffer } from '../../core/value';
import { describeObject, isKind } from '../../kubernetes/identity';
import { lookupIn, requirementsOf, selects } from '../../kubernetes/selectors';
import { rootOf } from '../../rules/checked-object';
import type { Link } from '../../rules/wiring/relations';
import type { Field } from '../../schema/field';
import { labelsOf } from '../../rules/wiring/object-index';
import { missingReferenceGrant, routeNotAccepted } from '../../rules/wiring/rules';

export const GATEWAY_GROUP = 'gateway.networking.k8s.io';

/** Each kind of route, with the standard protocols of listeners that never take it. */
export const ROUTES: Readonly<Record<string, readonly string[]>> = {
  HTTPRoute: ['TCP', 'UDP', 'TLS'],
  GRPCRoute: ['TCP', 'UDP', 'TLS'],
  TLSRoute: ['HTTP', 'UDP'],
  TCPRoute: ['HTTP', 'HTTPS', 'UDP'],
  UDPRoute: ['HTTP', 'HTTPS', 'TCP', 'TLS'],
};

/** One test that a listener must pass. A token passes each. */
interface Condition {
  readonly admits: (listener: Field, link: Link) => boolean;
  /** The key of the parent reference that is reported. */
  readonly key: string;
  /** Completes "has no listener". */
  readonly lacks: (link: Link) => string;
  readonly fix: string;
  /** Something outside the App may yet make it hold. */
  readonly isWarning?: boolean;
}

const mayEqual = (wanted: Field, given: Field): boolean =>
  !wanted.isFilled || given.isUnknown || wanted.value === given.value;

function admitsKind(listener: Field, { user }: Link): boolean {
  const [kinds, kind = ''] = [listener.at('allowedRoutes', 'kinds'), user.identity.kind];
  if (kinds.isEmpty) return !own(ROUTES, kind)?.includes(listener.get('protocol').text ?? '');
  return kinds.isUnknown || kinds.items.some((each) => (each.get('kind').text ?? kind) === kind);
}

const areApart = ({ user, target }: Link): boolean => textsDiffer(user.identity.namespace, target.identity.namespace);

function admitsNamespace(listener: Field, link: Link): boolean {
  return listener.at('allowedRoutes', 'namespaces', 'from').textOr('Same') !== 'Same' || !areApart(link);
}

function selectsNamespace(listener: Field, { user, index }: Link): boolean {
  const namespaces = listener.at('allowedRoutes', 'namespaces');
  const namespace = index.find({ kind: 'Namespace', name: user.identity.namespace });
  const labels = namespace && labelsOf(namespace);
  if (namespaces.get('from').text !== 'Selector' || labels === undefined) return true;
  return selects(requirementsOf(namespaces.get('selector')), lookupIn(labels)) !== false;
}

const covers = (pattern: string, host: string): boolean =>
  pattern === host || (pattern.startsWith('*.') && host.endsWith(pattern.slice(1)));

function sharesHostname(listener: Field, { holder }: Link): boolean {
  const [theirs, ours] = [listener.get('hostname').text, holder.root.at('spec', 'hostnames').items];
  if (!theirs || ours.length === 0) return true;
  return ours.some(({ text }) => text === undefined || covers(theirs, text) || covers(text, theirs));
}

const CONDITIONS: readonly Condition[] = [
  {
    admits: (listener, { holder }) => mayEqual(holder.get('sectionName'), listener.get('name')),
    key: 'sectionName',
    lacks: ({ holder }) => `named ${holder.get('sectionName').shown}`,
    fix: 'name one of its listeners, or leave sectionName out.',
  },
  {
    admits: (listener, { holder }) => mayEqual(holder.get('port'), listener.get('port')),
    key: 'port',
    lacks: ({ holder }) => `for this route on port ${holder.get('port').shown}`,
    fix: 'give the port of the listener, or leave port out.',
  },
  {
    admits: admitsKind,
    key: 'name',
    lacks: ({ user }) => `for this route that takes the kind ${user.identity.kind}`,
    fix: "change the listener's protocol or allowedRoutes.kinds.",
  },
  {
    admits: admitsNamespace,
    key: 'namespace',
    lacks: () => 'for this route that takes routes from other namespaces',
    fix: "set the listener's allowedRoutes.namespaces.from to All or Selector.",
  },
  {
    admits: sharesHostname,
    key: 'name',
    lacks: () => "for any of this route's hostnames",
    fix: "make the listener's hostname cover one of them. *.example.com does not cover example.com.",
  },
  {
    admits: selectsNamespace,
    key: 'name',
    lacks: ({ user }) => `for this route that selects the Namespace ${String(user.identity.namespace)}`,
    fix: "give the Namespace the labels of the listener's allowedRoutes.namespaces.selector.",
    isWarning: true,
  },
];

export function checkParent(link: Link): void {
  const { holder, target } = link;
  if (!isKind(target.identity, GATEWAY_GROUP, 'Gateway')) return;
  const all = rootOf(target).at('spec', 'listeners').items;
  let listeners = all;
  for (const { admits, key, lacks, fix, isWarning } of all.length > 0 ? CONDITIONS : []) {
    listeners = listeners.filter((listener) => admits(listener, link));
    if (listeners.length > 0) continue;
    const message = `${describeObject(target.identity)} has no listener ${lacks(link)}.`;
    return holder.get(key).report(routeNotAccepted, message, fix, isWarning ? { severity: 'warning' } : undefined);
  }
}

export function checkGrant(link: Link): void {
  const { holder, user, target, index, otherSources } = link;
  // A route whose parent is a Service belongs to a mesh, which asks for no grant.
  const parents = holder.root.at('spec', 'parentRefs').items;
  if (!areApart(link) || parents.some((parent) => parent.get('kind').textOr('Gateway') !== 'Gateway')) return;
  const mayBe = (field: Field, value: unknown): boolean => field.isUnknown || field.value === value;
  const mayHave = (list: Field, fits: (item: Field) => boolean): boolean => list.isUnknown || list.items.some(fits);
  const isFromUser = (from: Field): boolean =>
    mayBe(from.get('kind'), user.identity.kind) && mayBe(from.get('namespace'), user.identity.namespace);
  const isToTarget = (to: Field): boolean =>
    mayBe(to.get('kind'), target.identity.kind) && mayEqual(to.get('name'), holder.get('name'));
  const grants = index.inNamespace(target.identity.namespace, 'ReferenceGrant').map((each) => rootOf(each).get('spec'));
  const isGranted = grants.some((spec) => mayHave(spec.get('from'), isFromUser) && mayHave(spec.get('to'), isToTarget));
  if (isGranted || otherSources.mayHaveAny(user, 'ReferenceGrant', target.identity.namespace)) return;
  const message = `${describeObject(target.identity)} is in another namespace, and no ReferenceGrant of the App allows this reference.`;
  const fix = `add a ReferenceGrant to ${String(target.identity.namespace)}, from the ${user.identity.kind}s of ${String(user.identity.namespace)}. If something else creates it, name it in Checks.external.`;
  holder.get('namespace').report(missingReferenceGrant, message, fix);
}
