/** An adoption first compares the cluster with the program, and stops if it would lose something. */
import { toHcl } from '../core/hcl';
import { joinParts, keyValue, partsOf, Unknown } from '../core/unknown';
import { isMap, type Value, valueAt } from '../core/value';
import { MANAGED_BY } from '../helm/marks';
import { asName, describeObject, isKind } from '../kubernetes/identity';
import { type Block, expression, postcondition } from '../terraform/encode/blocks';
import { addressBeside } from './addresses';
import { lookUpObject } from './adoption';
import { lifecycle, naming, repeatedAs, resourceAt, shown } from './blocks';
import type { Consent } from './consent';
import { isOfRelease } from './live-claims';
import { HIDDEN, type Lookup, lookUp } from './lookups';
import { type ChangePlan, merge, NO_CHANGES } from './plan';
import { isVouchedFor, membersOf } from './protected-objects';
import type { Resource, StoredObject } from './stack';

/** Remembers what the first plan with `adopt` found, since what happens to the object later is no part of the adoption. */
export function onAdoption(resource: Resource, found: string, conditions: readonly Block[]): ChangePlan {
  const address = addressBeside(resource.address, 'adopted');
  const attributes = { ...repeatedAs(resource), input: expression(found) };
  return {
    blocks: [resourceAt(address, { attributes, blocks: [lifecycle(false, 'input', conditions)] })],
    lifecycles: [[resource.address, { dependsOn: [address] }]],
  };
}

/** Takes an expression for the list of what the adoption would lose. */
function stopLoss(resource: Resource, lost: string, cure: string, consent: Consent): ChangePlan {
  const subject = describeObject(consent.written(resource.id));
  const message = naming(
    `Adopting ${subject} may delete `,
    'self.input',
    `. ${cure}, or call ${consent.callFor(resource)}.`,
  );
  return onAdoption(resource, consent.allows(resource) ? '[]' : lost, [
    postcondition('length(self.input) == 0', message),
  ]);
}

function keysOf({ normalised: { data, stringData } }: StoredObject): string {
  const ofMap = (map: Value | undefined): string =>
    map instanceof Unknown ? `keys(${toHcl(map)})` : toHcl(isMap(map) ? Object.keys(map).map(keyValue) : []);
  return `concat(${ofMap(data)}, ${ofMap(stringData)})`;
}

/** An expression for the keys that the live Secrets of a list have, and that are not among `ours`. */
function missingKeys(secrets: string, ours: string, condition: string): string {
  const lost = `[for key in setsubtract(try(keys(secret.data), []), ${ours}) : "the key \${key} of Secret \${secret.metadata.name}"]`;
  return `flatten([for secret in ${secrets} : ${lost} if ${condition}])`;
}

function compareSecret(resource: Resource, object: StoredObject, lookup: Lookup, consent: Consent): ChangePlan {
  const { data, data_wo, immutable = false, type = 'Opaque' } = resource.attributes;
  // The provider leaves other keys alone unless it sets all of the data, or replaces the Secret.
  const setsAll =
    resource.type === 'kubernetes_secret_v1' && (data !== undefined || data_wo !== undefined || immutable !== false);
  const isReplaced = `secret.type != ${toHcl(type)} || secret.immutable == true`;
  return stopLoss(
    resource,
    missingKeys(lookup.objects, keysOf(object), setsAll ? 'true' : isReplaced),
    'Add that to its data',
    consent,
  );
}

function compareStatefulSet(
  resource: Resource,
  { normalised }: StoredObject,
  lookup: Lookup,
  consent: Consent,
): ChangePlan {
  const policy = 'spec.persistentVolumeClaimRetentionPolicy.whenDeleted';
  const isWritten = valueAt(normalised, ...policy.split('.')) !== undefined;
  const lost = `[for set in ${lookup.objects} : "its claims at a later edit" if try(set.${policy}, "") == "Delete"]`;
  return stopLoss(
    resource,
    isWritten ? '[]' : lost,
    `The cluster has ${policy}: Delete. Write that field out`,
    consent,
  );
}

export function compareObject(resource: Resource, consent: Consent): ChangePlan {
  const { id, object } = resource;
  const compare = isKind(id, '', 'Secret') ? compareSecret : isKind(id, 'apps', 'StatefulSet') && compareStatefulSet;
  return object && compare ? compare(resource, object, lookUpObject(resource), consent) : NO_CHANGES;
}

const INSTANCE = 'app.kubernetes.io/instance';

/** The state holds what a lookup finds, so these leave out what is labelled as another release's. */
function lostBesideClaims(resource: Resource, consent: Consent): ChangePlan & { readonly lost: readonly string[] } {
  const labelled = joinParts([`${MANAGED_BY}=Helm,${INSTANCE}=`, ...partsOf(resource.id.name ?? '')]);
  const ofKind = (kind: string): StoredObject[] => membersOf(resource).filter(({ identity }) => identity.kind === kind);
  const allowed = (kind: string): string[] =>
    consent.objects.filter((ref) => ref.kind === kind).map(({ name }) => name);
  const isLost = (item: string, staying: Value): string =>
    `${isOfRelease(`${item}.metadata`, resource)} && !contains(${toHcl(staying)}, ${item}.metadata.name)`;

  const query = {
    api_version: 'v1',
    kind: 'Secret',
    namespace: asName(resource.attributes.namespace),
    objects: HIDDEN,
  };
  const secrets = [labelled, `${MANAGED_BY}=Helm,!${INSTANCE}`].map((label_selector, index) =>
    lookUp(resource, `secrets${index}`, { ...query, label_selector }),
  );
  // A Secret that the chart leaves empty is filled by something else, whose keys Helm leaves alone.
  const isEmpty = ({ normalised }: StoredObject): boolean =>
    Object.keys(normalised.data ?? normalised.stringData ?? {}).length === 0;
  const filled = ofKind('Secret')
    .filter(isEmpty)
    .map(({ identity }) => identity.name ?? '');
  const rendered = ofKind('Secret').map(
    (each) => `[for key in ${keysOf(each)} : key if secret.metadata.name == ${toHcl(each.identity.name ?? '')}]`,
  );
  const keys = secrets.map(({ objects }) =>
    missingKeys(
      shown(objects),
      `flatten([${rendered.join(', ')}])`,
      isLost('secret', [...filled, ...allowed('Secret')]),
    ),
  );
  const owners = Object.entries({ Namespace: 'v1', CustomResourceDefinition: 'apiextensions.k8s.io/v1' }).map(
    ([kind, api_version]) => {
      const lookup = lookUp(resource, kind, { api_version, kind, label_selector: labelled });
      const staying = [...ofKind(kind).map(({ identity }) => identity.name ?? ''), ...allowed(kind)];
      return {
        ...lookup,
        lost: `[for live in ${lookup.objects} : "${kind} \${live.metadata.name}" if ${isLost('live', staying)}]`,
      };
    },
  );
  return { ...merge([...secrets, ...owners]), lost: [...keys, ...owners.map(({ lost }) => lost)] };
}

/** Helm's upgrade deletes what the old release had and this one lacks. Takes the claims that synth can't vouch for. */
export function compareRelease(resource: Resource, claims: string | undefined, consent: Consent): ChangePlan {
  if (!isVouchedFor(resource)) {
    const cure = 'Run "npx cdktf-safe-k8s pull" and synthesize with helm, so that synth can show what stays';
    return stopLoss(resource, claims ?? '[]', cure, consent);
  }
  const { lost, ...lookups } = lostBesideClaims(resource, consent);
  const cure = 'Give the values that the release has now, which "helm get values" prints';
  return merge([lookups, stopLoss(resource, `flatten([${lost.join(', ')}])`, cure, consent)]);
}
