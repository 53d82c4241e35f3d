/** A Namespace or a CRD takes its objects along, so it stays while one of them is protected, whatever the consent. */
import { toHcl } from '../core/hcl';
import { describeObject } from '../kubernetes/identity';
import { type Consent, isOnCluster, isOwnerKind } from './consent';
import { describeOn, keyOf } from './entries';
import { CHARTS_LIST, instanceOf, KEPT_LIST, OWN_LIST } from './lists';
import { shown } from './blocks';
import type { ChangePlan } from './plan';
import type { DeclaredObject } from './protected-objects';
import type { Dependent, Stack } from './stack';

export const describeDependent = ({ id, stack }: Dependent): string => `${describeObject(id)} of stack ${stack}`;

/** Stops the plan where the state has one that the program has dropped. `staying` are the keys that are not about to go. */
export function keepOwners(stack: Stack, staying: ReadonlySet<string>, consent: Consent): ChangePlan {
  if (!consent.isForAll && !consent.namesRelease && !consent.objects.some(isOwnerKind)) return {};
  const inUse = [...stack.dependents().values()].flatMap(([first]) => (first?.owner.name ? first.owner : []));
  const named = consent.objects.filter(isOwnerKind).map(({ kind, name }) => ({ kind, name }));
  const chains = [...inUse, ...named].flatMap((owner) =>
    stack.providers.flatMap(({ type, alias, cluster }) => {
      const id = { ...owner, cluster };
      const isDeletable = consent.isForAll || consent.names(id, alias) || (consent.namesRelease && type === 'helm');
      const dependent = isDeletable ? consent.dependentOf(id) : undefined;
      if (dependent === undefined) return [];
      const key = keyOf({ id, alias, role: type === 'helm' ? 'member' : 'own' }, stack.renames);
      const lists = staying.has(key) ? [] : type === 'helm' ? [CHARTS_LIST, OWN_LIST] : [OWN_LIST];
      const message =
        `${describeOn(id, alias)}${type === 'helm' ? ' in a Helm release' : ''} would take ${describeDependent(dependent)} ` +
        'along: remove that first, or tell the clusters apart with targetCluster';
      return [[...lists.map((list) => instanceOf(list, key)), instanceOf(KEPT_LIST, message)]];
    }),
  );
  return { chains };
}

/** Where a protected object's namespace is a token, the plan compares it with the Namespaces that may go. */
export function keepComputedNamespaces(declared: readonly DeclaredObject[], consent: Consent): ChangePlan {
  const going = consent.isForAll ? [] : consent.objects.filter(({ kind }) => kind === 'Namespace');
  const lifecycles = (going.length > 0 ? declared : []).flatMap((object) => {
    const { id, alias, resource, role } = object;
    const names = going.filter((ref) => isOnCluster(ref, id, alias)).map(({ name }) => name);
    if (typeof id.namespace !== 'object' || role === 'address' || consent.covers(object)) return [];
    const condition = `!contains(${toHcl(names)}, ${shown(toHcl(id.namespace))})`;
    const message = `${describeObject(consent.written(id))} is protected, and lies in a Namespace that allowDeletion names. Remove it first.`;
    return [[resource.address, { preconditions: [{ condition, message }] }] as const];
  });
  return { lifecycles };
}
