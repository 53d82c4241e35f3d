/** Stops a change to a release that has data which synth can't show to stay. */
import { digest } from '../core/digest';
import { toHcl } from '../core/hcl';
import { isMap } from '../core/value';
import { expression } from '../terraform/encode/blocks';
import { addressBeside } from './addresses';
import { instanceAt, lifecycle, loopOver, resourceAt, shown } from './blocks';
import { memoryOf } from './charts-list';
import { type Consent, namespacesOf } from './consent';
import { isFitForKey, keyOf } from './entries';
import { CLAIM, type LiveClaims } from './live-claims';
import { CHOOSE_SERVER } from './lookups';
import { type ChangePlan, merge } from './plan';
import { protectedMembersOf } from './protected-objects';
import type { Provider, Resource, Stack } from './stack';

/** Users' states hold this key: the words may never change. */
export const UNVOUCHED_KEY =
  'A change stops if the release has data that synth cannot show to stay: run cdktf-safe-k8s pull, ' +
  'synthesize with helm, and let no token decide what the chart stores; or name the release in allowDeletion';

const NEW_GUARD = 'has_data_so_run_pull_or_allowDeletion';

/** An expression: the release holds nothing that synth can't vouch for. */
function isSafeToChange(resource: Resource, { atRisk }: LiveClaims, stack: Stack, consent: Consent): string {
  const { alias, release } = resource;
  // The cluster is asked only about claims. For other objects the last render must do.
  const uncertain = protectedMembersOf(resource).filter(
    ({ identity, rendered }) => identity.kind !== CLAIM && !rendered?.isCertain && !consent.names(identity, alias),
  );
  if (uncertain.length > 0) return 'false';
  if (release?.objects !== undefined) return `length(${atRisk}) == 0`;
  const allowed = consent.objects.flatMap((ref) =>
    namespacesOf(ref).map((namespace) =>
      keyOf({ id: { ...ref, namespace, cluster: undefined }, alias, role: 'member' }, stack.renames),
    ),
  );
  return `length(${atRisk}) == 0 && length(setsubtract(keys(${memoryOf(resource)}.input), ${toHcl(allowed)})) == 0`;
}

function guard(address: string, passes: string | undefined): ChangePlan {
  const attributes = { for_each: { [UNVOUCHED_KEY]: '' }, triggers_replace: passes ? expression(shown(passes)) : true };
  return { blocks: [resourceAt(address, { attributes, blocks: passes ? [lifecycle(true)] : [] })] };
}

/** The lookups are surely read at plan: nothing that they need may be still to be made. */
function isSurelyReadAtPlan(
  { id, attributes, repetition }: Resource,
  { connection = {}, prerequisites = [] }: Provider,
): boolean {
  const needed = [
    isMap(connection) ? CHOOSE_SERVER.map((name) => connection[name] ?? null) : connection,
    id.name ?? null,
  ];
  return prerequisites.length === 0 && isFitForKey([needed, attributes.namespace ?? null, repetition?.value ?? null]);
}

/** The state must have the guard before it is needed, so a release with nothing to stop has it too. */
export const idleGuard = ({ address }: Resource): ChangePlan => guard(addressBeside(address, 'data'), undefined);

/**
 * Conditions can't tell whether a resource is about to change, since Terraform puts them off while a value is unknown.
 * But an unknown `triggers_replace` replaces a `terraform_data`, which `prevent_destroy` then stops.
 */
export function stopUnvouchedChange(
  resource: Resource,
  claims: LiveClaims,
  provider: Provider,
  stack: Stack,
  consent: Consent,
): ChangePlan {
  const { address, repetition, attributes } = resource;
  const either = (...conditions: string[]): string => {
    const one = `anytrue([${conditions.join(', ')}])`;
    return repetition ? `alltrue([${loopOver(repetition)} : ${one}])` : one;
  };
  const [self, after] = [instanceAt(address, resource), addressBeside(address, 'data')];
  const isUnchanged = `"\${${self}.id}\${${self}.metadata.revision}" != ""`;
  const isSafe = isSafeToChange(resource, claims, stack, consent);
  const plans = [guard(after, either(isUnchanged, isSafe))];
  if (isSurelyReadAtPlan(resource, provider)) {
    // A guard that is new stops nothing, as when this was a raw release. An unknown count does, and prints its source.
    const passes = shown(either(isUnchanged, `length(${claims.atRisk}) == 0`));
    const count = expression(`length([for passes in [${passes}] : ${toHcl(UNVOUCHED_KEY)} if !passes])`);
    const block = { attributes: { count }, references: { depends_on: [after] } };
    plans.push({ blocks: [resourceAt(addressBeside(address, NEW_GUARD), block)] });
  }
  if (repetition) return merge(plans);
  // `-target` leaves out what comes after the release. So another guard comes before it, and watches its arguments.
  const [hash, before] = [addressBeside(address, 'arguments'), addressBeside(address, 'data_before')];
  const input = expression(`sensitive(${toHcl(digest(attributes))})`);
  return merge([
    ...plans,
    guard(before, either(`${hash}.output != ""`, isSafe)),
    { blocks: [resourceAt(hash, { attributes: { input } })], lifecycles: [[address, { dependsOn: [before] }]] },
  ]);
}
