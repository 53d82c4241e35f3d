/** A StatefulSet gives its pods a volume for each claim template, in place of any volume of that name. */
import type { Field } from '../../../schema/field';
import type { Check, TypeChecks } from '../rows';
import { Declared, isInStatefulSet } from './pod-spec';

export const claimTemplateName = (template: Field): Field => template.at('metadata', 'name');

/** The volumes that a pod has before its own. */
export function claimedVolumes(field: Field): Declared {
  const volumes = new Declared('volume');
  if (!isInStatefulSet(field)) return volumes;
  return volumes.add(field.root.at('spec', 'volumeClaimTemplates'), claimTemplateName);
}

const claimedByRoot = new WeakMap<Field, Declared>();

function isReplaced(field: Field): boolean {
  if (!isInStatefulSet(field)) return false;
  let volume: Field | undefined = field;
  while (volume !== undefined && volume.schema?.name !== 'core.v1.Volume') volume = volume.parent;
  const claimed = claimedByRoot.get(field.root) ?? claimedVolumes(field);
  claimedByRoot.set(field.root, claimed);
  return volume !== undefined && claimed.mayHave(volume.get('name'));
}

/** The same checks, for all but the volumes that the server never looks at. */
export function unlessReplaced(checks: TypeChecks): TypeChecks {
  const guarded = Object.entries(checks).map(([type, check]): [string, Check] => [
    type,
    (field) => isReplaced(field) || check(field),
  ]);
  return Object.fromEntries(guarded);
}
