/** What keeps a change to an applied stack from deleting data. docs/protecting-data.md gives the user's view. */
import { toHcl } from '../core/hcl';
import { describeObject } from '../kubernetes/identity';
import { type Block, expression } from '../terraform/encode/blocks';
import { addressChains, withCompanions } from './addresses';
import { importObject, isImported } from './adoption';
import { compareObject } from './adoption-losses';
import { Consent } from './consent';
import { watchCrdFields } from './crd-fields';
import { keepComputedNamespaces, keepOwners } from './dependents';
import { keyOf } from './entries';
import { watchHandEdits } from './hand-edits';
import { planFormerResources } from './former-resources';
import { markersFor } from './markers';
import { withDistinctSources } from './moves';
import { type ChangePlan, merge } from './plan';
import { type DeclaredObject, formerlyProtected, protectedObjectsOf } from './protected-objects';
import { protectionOf } from './protection';
import { watchReleaseMembers } from './release-members';
import { releasedAs, releasedByConsent } from './released';
import { planReleases } from './releases';
import { watchReplacement } from './replacement';
import { watchScaleDown } from './scale-down';
import { keepSharedOwners } from './shared-owners';
import type { Resource, Stack } from './stack';
import { holdUnknownNames } from './unknown-names';
import { keepWebhookAdditions } from './webhook-additions';

/** Consent stays in the output until the next synth, so each plan warns of it. */
function announce({ isForAll, objects }: Consent): Block {
  const what = isForAll
    ? 'every protected object'
    : objects.map((ref) => describeObject({ ...ref, cluster: undefined })).join(', ');
  const error_message = `This stack was synthesized with consent to delete ${what}.`;
  // A condition must refer to something.
  const assert = {
    type: 'assert',
    attributes: { condition: expression(`terraform.workspace == ${toHcl('')}`), error_message },
  };
  return { type: 'check', labels: ['deletion_allowed'], blocks: [assert] };
}

export function planChanges(stack: Stack): Required<ChangePlan> {
  const { resources, addresses, renames } = stack;
  const consent = new Consent(stack);
  const chains = addressChains(stack);
  const objects = new Map<Resource, readonly DeclaredObject[]>();
  const ended = resources.flatMap((resource) => {
    const some = protectedObjectsOf(resource);
    if (some.length > 0) objects.set(resource, some);
    return formerlyProtected(resource, some);
  });
  const declared = [...objects.values()].flat();
  const sources = new Set([...chains.values()].flat());
  const formerResources = planFormerResources(
    stack,
    (address) => !addresses.has(address) && !sources.has(address),
    consent,
  );
  const keys = new Set(declared.map((object) => keyOf(object, renames)));
  const unlisted = [...ended, ...formerResources.released].filter((object) => !keys.has(keyOf(object, renames)));
  const releasing = [
    ...unlisted.map((object) => releasedAs(object, stack)),
    ...releasedByConsent(stack, declared, consent),
  ];
  const staying = new Set([...keys, ...unlisted.map((object) => keyOf(object, renames))]);

  const plan = merge([
    { chains: [...chains].flatMap(([resource, chain]) => withCompanions(resource, chain)) },
    markersFor([...objects.keys()].map((resource) => chains.get(resource) ?? [resource.address])),
    // The first move from an entry counts, so these two come before those that let entries go.
    keepOwners(stack, staying, consent),
    keepComputedNamespaces(declared, consent),
    watchReleaseMembers(stack, declared, consent),
    protectionOf(stack, objects, releasing, consent),
    keepSharedOwners(stack, consent),
    formerResources,
    planReleases(stack, consent),
    watchHandEdits(resources),
    ...resources.flatMap((resource) => [
      watchReplacement(resource, consent),
      watchScaleDown(resource, consent),
      watchCrdFields(resource, consent),
      keepWebhookAdditions(resource, stack),
      holdUnknownNames(resource, consent),
      ...(isImported(resource) ? [importObject(resource), compareObject(resource, consent)] : []),
    ]),
    { blocks: consent.isInForce ? [announce(consent)] : [] },
  ]);
  return { ...plan, chains: withDistinctSources(plan.chains) };
}
