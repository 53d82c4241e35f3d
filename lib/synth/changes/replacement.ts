/** A `terraform_data` beside a resource remembers what was applied, to replace the object or to stop its replacement. */
import { digest } from '../../core/digest';
import { toHcl } from '../../core/hcl';
import { joinParts } from '../../core/unknown';
import { unknownsIn, type Value } from '../../core/value';
import { describeObject } from '../../kubernetes/identity';
import { type ImmutablePart, immutableParts, MAIN_PART } from '../../providers/kubernetes/replacement';
import type { CheckedObject } from '../../rules/checked-object';
import { deletesClaims } from '../../rules/data-loss/holds-data';
import { type Block, expression, postcondition } from '../../terraform/encode/blocks';
import { logicalIdBelow } from '../emit/resource-address';
import type { Additions } from './additions';
import { addressBeside } from './addresses';
import { foundForAdoption } from './adoption';
import { allowDeletionCall, instanceAt, type Managed, repeatedAs, resourceAt } from './managed';
import { mayTurnUnknown } from './unknown-names';

export const APPLIED = 'self.triggers_replace';

/**
 * Keeps the first value that it is given, for the conditions to compare with. It is made after the resource, so that
 * it remembers nothing of a first apply that failed. With no conditions it follows the value.
 */
export function remembered(address: string, value: Value, managed: Managed, conditions: readonly Block[]): Block {
  const attributes = { ...repeatedAs(managed), triggers_replace: value };
  if (conditions.length === 0) return resourceAt(address, { attributes });
  return resourceAt(address, {
    attributes,
    references: { depends_on: [managed.address] },
    blocks: [{ type: 'lifecycle', references: { ignore_changes: ['triggers_replace'] }, blocks: conditions }],
  });
}

function watchPart(part: ImmutablePart, object: CheckedObject, managed: Managed, additions: Additions): void {
  const { resource, output } = managed.checked;
  // The edit that stops a StatefulSet from deleting its claims must be applied before any that replaces it.
  const address = addressBeside(managed.address, deletesClaims(object) ? 'claims' : part.name);
  // Write-only data may be ephemeral, and the provider doesn't see it change.
  const revision = part.isContent ? output.attributes.data_wo_revision : undefined;
  const value = revision ?? digest(part.value);
  if (managed.isProtected && !managed.mayGo) {
    const identity = additions.spell(managed.identity);
    const message =
      `${describeObject(identity)} is protected, and Kubernetes can make this edit only by deleting it. ` +
      `Undo the edit (see ${part.fields}), or call ${allowDeletionCall(identity)}.`;
    additions.blocks.push(
      remembered(address, value, managed, [postcondition(`${APPLIED} == ${toHcl(value)}`, message)]),
    );
  } else if (object.delivery === 'manifest' || revision !== undefined) {
    // The other typed resources replace their objects themselves.
    if (!part.isContent && unknownsIn(part.value).some(mayTurnUnknown)) return;
    additions.blocks.push(remembered(address, value, managed, []));
    (additions.lifecycleOf(resource).replaceTriggeredBy ??= []).push(instanceAt(address, managed));
  }
  // Version 0.1 hashed the defaults too. A hash that differs must not be carried over, or it would rerun a Job.
  if (part.isContent && part.isAsWritten && object.delivery === 'manifest') {
    additions.chains.push([`terraform_data.${logicalIdBelow(resource, MAIN_PART)}`, address]);
  }
}

/** The provider replaces a custom resource for a new apiVersion, and for any edit where its CRD has no schema. */
function watchCustomResource({ normalised }: CheckedObject, managed: Managed, additions: Additions): void {
  const address = addressBeside(managed.address, 'applied');
  const self = instanceAt(managed.address, managed);
  const { apiVersion = null } = normalised;
  const hash = `sha256(jsonencode(${self}.manifest))`;
  const found = managed.mayGo ? undefined : foundForAdoption(managed);
  // Without a schema the provider's `object` has only the fields of the manifest.
  const hasSchema = `can(${self}.object.metadata.uid)`;
  const identity = additions.spell(managed.identity);
  const orReplace = `To have it deleted and created again, call ${allowDeletionCall(identity)}.`;
  const conditions = [
    postcondition(
      `${APPLIED}.apiVersion == ${toHcl(apiVersion)}`,
      joinParts([
        `${describeObject(identity)} was applied as `,
        ...expression(`${APPLIED}.apiVersion`).parts,
        `, and the provider would delete it to change that. To keep it, run "terraform state rm ${managed.address} ` +
          `${address}", and set adopt: true. ${orReplace}`,
      ]),
    ),
    postcondition(
      `${APPLIED}.manifest == ${hash} && !${APPLIED}.adopted ? true : ${hasSchema}`,
      `The CRD of ${describeObject(identity)} has no schema, so the provider would delete the object to edit or ` +
        `adopt it. To keep it, deliver it in a SafeManifestSet with viaHelm and adopt: true. ${orReplace}`,
    ),
  ];
  const value = { apiVersion, manifest: expression(hash), adopted: found ? expression(`length(${found}) > 0`) : false };
  additions.blocks.push(remembered(address, value, managed, managed.mayGo ? [] : conditions));
}

/** Replaces an object for an edit that the server refuses, and stops a replacement that would lose something. */
export function watchReplacement(managed: Managed, additions: Additions): void {
  const { resource, objects } = managed.checked;
  const [object] = objects;
  if (object === undefined || resource.terraformResourceType === 'helm_release') return;
  if (object.kind.origin !== 'builtin' && object.delivery === 'manifest')
    watchCustomResource(object, managed, additions);
  for (const part of immutableParts(object.normalised, object.identity)) watchPart(part, object, managed, additions);
}
