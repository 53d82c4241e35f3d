/** A plan looks for a release's claims in the cluster, to see which of them synth can't show to stay. */
import { toHcl } from '../core/hcl';
import { joinParts, partsOf, type Unknown } from '../core/unknown';
import { fingerprint, type Value } from '../core/value';
import { HOOK, MANAGED_BY, RELEASE_NAME, RELEASE_NAMESPACE, RESOURCE_POLICY } from '../helm/marks';
import { asName, describeObject, type ObjectId } from '../kubernetes/identity';
import { expression } from '../terraform/encode/blocks';
import { labelOf } from './addresses';
import { local, naming, shown } from './blocks';
import { type Consent, isOnCluster, namespacesOf } from './consent';
import { HIDDEN, type Lookup, lookUp } from './lookups';
import type { ChangePlan } from './plan';
import { isVouchedFor, membersOf } from './protected-objects';
import type { Resource, Stack } from './stack';

export const CLAIM = 'PersistentVolumeClaim';

export interface LiveClaims extends ChangePlan {
  /** An expression for the descriptions of the claims that a change may delete. */
  readonly atRisk: string;
}

const described = ({ kind, namespace = '', name = '' }: ObjectId): string | Unknown =>
  joinParts([`${kind} `, ...partsOf(namespace), '/', ...partsOf(name)]);

/** An expression: Helm has marked an object, given by its metadata, as this release's, and would delete it. */
export function isOfRelease(metadata: string, { id, attributes }: Resource): string {
  const has = (key: string, text: Value): string => `try(${metadata}.annotations["${key}"], "") == ${toHcl(text)}`;
  const marks = [has(RELEASE_NAME, id.name ?? ''), has(RELEASE_NAMESPACE, attributes.namespace ?? 'default')];
  return `(${marks.join(' && ')} && !(${has(RESOURCE_POLICY, 'keep')}))`;
}

function namespacesOfClaims(resource: Resource): (string | Unknown)[] {
  const { release, attributes } = resource;
  const named = [
    asName(attributes.namespace) ?? 'default',
    ...(release?.source === 'chart' && !isVouchedFor(resource) ? release.namespaces : []),
    ...membersOf(resource).flatMap(({ identity }) => (identity.kind === CLAIM && identity.namespace) || []),
  ];
  return [...new Map(named.map((namespace) => [fingerprint(namespace), namespace])).values()];
}

/** A StatefulSet owns its claims only if it deletes them. The lookup of StatefulSets matches none unless one does. */
function lookUpClaims(resource: Resource, namespace: string | Unknown, index: number): [Lookup, Lookup] {
  const claims = lookUp(resource, `claims${index || ''}`, { api_version: 'v1', kind: CLAIM, namespace });
  const isOwned = `anytrue([for claim in ${claims.objects} : can(claim.metadata.ownerReferences[0])])`;
  const label_selector = joinParts([`${MANAGED_BY}=`, ...expression(`${isOwned} ? "Helm" : "none"`).parts]);
  const query = { api_version: 'apps/v1', kind: 'StatefulSet', namespace, label_selector, objects: HIDDEN };
  return [claims, lookUp(resource, `claim_owners${index || ''}`, query)];
}

/** The claims and StatefulSets that synth can show to stay, or that may go. */
function accountedFor(resource: Resource, stack: Stack, consent: Consent): Value[] {
  const isOfKind = ({ kind }: Pick<ObjectId, 'kind'>): boolean => kind === CLAIM || kind === 'StatefulSet';
  const rendered = membersOf(resource).filter((each) => isOfKind(each.identity) && each.rendered?.isCertain !== false);
  // The list stops a claim that leaves a rendered release, so one that is now a manifest has been let out.
  const manifests = isVouchedFor(resource) ? stack.resources.filter(({ id }) => id.kind === CLAIM) : [];
  const allowed = consent.objects.filter((ref) => isOfKind(ref) && isOnCluster(ref, resource.id, resource.alias));
  return [
    ...rendered.map(({ identity }) => described(identity)),
    ...manifests.map(({ id }) => described(id)).filter((each) => typeof each === 'string'),
    ...allowed.map((ref) => described({ ...ref, cluster: undefined, namespace: namespacesOf(ref).at(-1) })),
  ];
}

/** `isRetry` is an expression: Helm will install the release, which deletes nothing. */
export function liveClaimsOf(resource: Resource, isRetry: string, stack: Stack, consent: Consent): LiveClaims {
  const lookups = namespacesOfClaims(resource).map((namespace, index) => lookUpClaims(resource, namespace, index));
  const found = (at: 0 | 1): string =>
    `flatten([${lookups.map((pair) => `[for found in ${shown(pair[at].objects)} : found.metadata]`).join(', ')}])`;
  const name = toHcl(resource.id.name ?? '');
  // Helm doesn't mark a hook, so only a label can tell that it is another release's.
  const isHook =
    `can(claim.annotations["${HOOK}"]) && ` +
    `try(claim.labels["app.kubernetes.io/instance"], claim.labels["release"], ${name}) == ${name}`;
  const belongs = [
    isOfRelease('claim', resource),
    `contains([for set in ${found(1)} : set.uid if ${isOfRelease('set', resource)}], try(claim.ownerReferences[0].uid, ""))`,
    ...(isVouchedFor(resource) ? [] : [`(${isHook})`]),
  ];
  const self = `"${CLAIM} \${claim.namespace}/\${claim.name}"`;
  const owner = `try("\${claim.ownerReferences[0].kind} \${claim.namespace}/\${claim.ownerReferences[0].name}", "")`;
  const conditions = [
    `!${isRetry}`,
    'try(claim.deletionTimestamp, null) == null',
    `(${belongs.join(' || ')})`,
    `length(setintersection([${self}, ${owner}], ${toHcl(accountedFor(resource, stack, consent))})) == 0`,
  ];
  const atRisk = `[for claim in ${found(0)} : ${self} if ${conditions.join(' && ')}]`;
  const blocks = lookups.flat().flatMap((lookup) => lookup.blocks);
  if (resource.repetition) return { blocks, atRisk };
  // Terraform prints the source of a condition that fails, so a local keeps that short. It can't know `each`.
  const localName = `safe_k8s_${labelOf(resource.address)}___at_risk`;
  return { blocks: [...blocks, local(localName, expression(atRisk))], atRisk: `local.${localName}` };
}

/** With a render to compare with, the release itself refuses to plan, also under `-target`. */
export function requireRendered(resource: Resource, { atRisk }: LiveClaims, consent: Consent): ChangePlan {
  const message = naming(
    `${describeObject(consent.written(resource.id))} has `,
    atRisk,
    ' in the cluster, but not in what it would now install, so Helm would delete it. Give the values that keep it, ' +
      'annotate it with helm.sh/resource-policy=keep, or name it in allowDeletion.',
  );
  return { lifecycles: [[resource.address, { preconditions: [{ condition: `length(${atRisk}) == 0`, message }] }]] };
}
