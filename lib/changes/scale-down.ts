/** A StatefulSet with `whenScaled: Delete` deletes the claims of each pod that it loses. */
import { toHcl } from '../core/hcl';
import { valueAt } from '../core/value';
import { describeObject } from '../kubernetes/identity';
import { deletesClaims } from '../rules/data-loss/holds-data';
import { lookUpObject } from './adoption';
import { shown } from './blocks';
import { allowDeletionCall, type Consent } from './consent';
import { type ChangePlan, merge, NO_CHANGES } from './plan';
import { membersOf } from './protected-objects';
import type { Resource, StoredObject } from './stack';

/** An expression: the apply leaves the live StatefulSet, `set`, all of its pods. */
function keepsPods({ normalised }: StoredObject): string {
  const [replicas, start = 0] = [['replicas'], ['ordinals', 'start']].map((path) => valueAt(normalised.spec, ...path));
  const isOurs = 'can(regex("(?i)^terraform", entry.manager)) && can(entry.fieldsV1["f:spec"]["f:replicas"])';
  // Without `replicas` the count returns to 1, unless someone else has set it.
  const unset = `anytrue([for entry in set.metadata.managedFields : ${isOurs}]) ? 1 : set.spec.replicas`;
  const count = replicas === undefined || replicas === null ? `(${unset})` : toHcl(replicas);
  const [ours, theirs] = [toHcl(start), 'try(set.spec.ordinals.start + 0, 0)'];
  return `set.spec.replicas == 0 || (${ours} <= ${theirs} && ${ours} + ${count} >= ${theirs} + set.spec.replicas)`;
}

/** Stops a plan that would scale one down, in a manifest or in a release. */
export function watchScaleDown(resource: Resource, consent: Consent): ChangePlan {
  const { object, address, alias, keepsReplicas } = resource;
  const sets = (object ? [object] : membersOf(resource)).filter(
    (each) =>
      deletesClaims(each, 'whenScaled') &&
      valueAt(each.normalised.spec, 'volumeClaimTemplates', 0) !== undefined &&
      !consent.names(each.identity, alias),
  );
  if (sets.length === 0 || keepsReplicas || consent.allows(resource)) return NO_CHANGES;
  const plans = sets.map((each, index): ChangePlan => {
    const { blocks, objects } = lookUpObject(resource, each.identity, `pods${index}`);
    const id = consent.written(each.identity);
    const condition = `alltrue([for set in ${shown(objects)} : ${keepsPods(each)}])`;
    const message =
      `This takes pods from ${describeObject(id)}, and with whenScaled: Delete their claims would go. ` +
      `Set whenScaled: Retain, or call ${allowDeletionCall(id)}.`;
    return { blocks, lifecycles: [[address, { preconditions: [{ condition, message }] }]] };
  });
  return merge(plans);
}
