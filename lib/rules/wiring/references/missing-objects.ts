/** Follows the table of references. Something else may create an object, so only a likely mistake is reported. */
import { once } from '../../../core/once';
import { describeObject, type ObjectId, qualifiedKind, seemsClusterScoped } from '../../../kubernetes/identity';
import { type CheckedObject, type DeclaredObject, rootOf } from '../../checked-object';
import { fieldsAt } from '../fields-at';
import { KnownNames } from './known-names';
import { MOST_COMPARED } from '../near-names';
import { lookupKey, type ObjectIndex } from '../object-index';
import type { OtherSources } from '../other-sources';
import { OWN_NAMESPACE, type Use, usesBelow, usesOf } from '.';
import { missingObject } from '../rules';
import { TermIndex } from '../object-index/term-index';

function usesIn(index: ObjectIndex, raw: readonly DeclaredObject[]): Use[] {
  const hasNamespaces =
    index.ofKind('Namespace').length > 0 || raw.some(({ identity }) => identity.kind === 'Namespace');
  return index.all.flatMap((subject) =>
    hasNamespaces && subject.kind.namespaced !== false
      ? [...usesBelow(rootOf(subject), [OWN_NAMESPACE], subject), ...usesOf(subject)]
      : usesOf(subject),
  );
}

/** In a Namespace that the App creates, these come from the App. A Secret is often put there by hand. */
const FROM_THE_APP = /^(Service|ServiceAccount|ConfigMap|PersistentVolumeClaim|(Deployment|\w+Set)\.apps)$/;

/** What meshes, OpenShift and the Prometheus operator put into namespaces under a name of their own. */
const FROM_CONTROLLERS =
  /^(istio-ca-root-cert|openshift-service-ca\.crt|(prometheus(-agent)?|alertmanager|thanos-ruler)-operated)$/;

/** The claims of a StatefulSet are named for a template, the set and a pod's number. */
function claimStems(index: ObjectIndex): Set<string> {
  const stemsOf = (set: CheckedObject): string[] => {
    const templates = fieldsAt(rootOf(set), 'spec.volumeClaimTemplates[].metadata.name');
    return templates.map(({ text }) => `${text}-${String(set.identity.name)}`);
  };
  return new Set(index.ofKind('StatefulSet.apps').flatMap(stemsOf));
}

const IF_EXTERNAL = 'If something else creates it, name it in Checks.external.';

const describe = (id: ObjectId): string =>
  describeObject(seemsClusterScoped(id) ? { ...id, namespace: undefined } : id);

/** The object that was probably meant, and how to get to it. */
function meantBy({ user, id }: Use, name: string, known: KnownNames, uses: TermIndex<Use>): [ObjectId, string] | [] {
  const usersOf = (other: ObjectId): readonly Use[] => uses.having(lookupKey(other));
  const elsewhere = known.inOtherNamespace(id);
  // Where one object refers to this name in both namespaces, the two are meant to differ.
  const otherUses = elsewhere ? usersOf(elsewhere).slice(0, MOST_COMPARED) : [];
  const namesBoth = otherUses.some((use) => use.user === user);
  if (elsewhere && !namesBoth) return [elsewhere, 'correct the namespace of one of the two.'];
  const near = known.withNearName(id, name);
  if (near) return [near, `did you mean ${String(near.name)}?`];
  const other = known.ofOtherKind(id);
  // A ConfigMap and a Secret often share a name, so one of them that is in use is no sign.
  const isInUse =
    other && /^(ConfigMap|Secret|PersistentVolume)$/.test(qualifiedKind(other)) && usersOf(other).length > 0;
  return other && !isInUse ? [other, `did you mean the ${other.kind}?`] : [];
}

export function checkReferences(index: ObjectIndex, otherSources: OtherSources, raw: readonly DeclaredObject[]): void {
  const uses = usesIn(index, raw);
  const known = once(() => new KnownNames(index, raw));
  const usesByTarget = once(() => new TermIndex(uses, ({ id }) => [lookupKey(id)]));
  const reported = new Set<readonly Use[]>();
  const stems = once(() => claimStems(index));
  const mustBeInApp = ({ id, name: field }: Use, name: string): boolean =>
    // The Service of a StatefulSet lets its pods find each other, and installs with one pod often have none.
    !(field.key === 'serviceName' && field.parent?.get('replicas').number === 1) &&
    FROM_THE_APP.test(qualifiedKind(id)) &&
    !FROM_CONTROLLERS.test(name) &&
    !(id.kind === 'PersistentVolumeClaim' && stems().has(name.replace(/-\d+$/, ''))) &&
    otherSources.isCreated(index.find({ kind: 'Namespace', name: id.namespace }), id.namespace);
  for (const use of uses) {
    const { user, name, id, reference } = use;
    const [holder, target, { text }] = [name.parent ?? name, index.find(id), name];
    const [, , ...checks] = reference;
    if (target) for (const check of checks) check({ holder, user, target, index, otherSources });
    if (target || text === undefined || !holder.get('optional').isEmpty) continue;
    if (known().has(id) || known().mayHave(id, text)) continue;
    const [meant, fix] = meantBy(use, text, known(), usesByTarget());
    if ((meant === undefined && !mustBeInApp(use, text)) || otherSources.mayHave(user, id, text)) continue;
    if (meant === undefined) {
      const message = `The App creates the Namespace ${String(id.namespace)}, and no ${id.kind} ${text} in it.`;
      name.report(missingObject, message, `add it, or correct the name. ${IF_EXTERNAL}`);
      continue;
    }
    // One wrong namespace is one mistake, however many objects have it.
    const alike = meant.name === text && meant.kind === id.kind ? usesByTarget().having(lookupKey(id)) : [];
    if (alike.length > 0 && reported.has(alike)) continue;
    reported.add(alike);
    const more = alike.length > 1 ? ` ${alike.length} references name it so.` : '';
    const message = `The App has no ${describe(id)}, but there is ${describe(meant)}.${more}`;
    name.report(missingObject, message, `${fix} ${IF_EXTERNAL}`);
  }
}
