/**
 * A typed Secret or ConfigMap has no computed fields, so each plan would take out again what a webhook has added.
 * No field manager owns such an entry, while Terraform owns those that have left the code. So the unowned ones are kept.
 */
import { derive } from '../core/hcl';
import { isMap, unknownsIn, type Value, type ValueMap } from '../core/value';
import { asName } from '../kubernetes/identity';
import { shown } from './blocks';
import { byName, HIDDEN, lookUp } from './lookups';
import { type ChangePlan, NO_CHANGES } from './plan';
import type { Resource, Stack } from './stack';

/** The provider ignores these labels and annotations by itself. */
const IS_INTERNAL =
  'can(regex("^[^/]*kubernetes[.]io(/|$)", key)) && !can(regex("^(app|service[.]beta)[.]kubernetes[.]io/", key))';

/** The cluster may not exist yet. And data that is unknown at plan, as a repeated lookup's may be, replaces an immutable object. */
function isReadAtPlan({ alias, id, attributes, repetition }: Resource, { providers }: Stack): boolean {
  const { connection = {} } = providers.find((each) => each.type === 'kubernetes' && each.alias === alias) ?? {};
  const names = repetition && attributes.immutable ? [id.name ?? null, id.namespace ?? null] : [];
  return unknownsIn([connection, names]).every(({ knownAtPlan }) => knownAtPlan);
}

export function keepWebhookAdditions(resource: Resource, stack: Stack): ChangePlan {
  const { address, id, attributes, isMutated } = resource;
  const { metadata } = attributes;
  if (!isMutated || !isMap(metadata) || id.name === undefined || !isReadAtPlan(resource, stack)) return NO_CHANGES;
  const { blocks, objects } = lookUp(resource, 'live', {
    api_version: 'v1',
    kind: id.kind ?? '',
    namespace: asName(id.namespace),
    field_selector: byName(id.name),
    objects: HIDDEN,
  });
  const live = `${shown(objects)}[0]`;
  const withAdditions = (written: Value | undefined, ...path: string[]): Value => {
    const owned = [...path, '${key}'].map((key) => `["f:${key}"]`).join('');
    const isOwned = `anytrue([for entry in ${live}.metadata.managedFields : can(entry.fieldsV1${owned})])`;
    const isLeft = path[0] === 'metadata' ? `${isOwned} || ${IS_INTERNAL}` : isOwned;
    const added = `try({for key, value in ${live}.${path.join('.')} : key => value if !(${isLeft})}, {})`;
    return derive(written ?? {}, 'map', (hcl) => `merge(${added}, ${hcl})`);
  };
  const kept: ValueMap = {
    metadata: {
      ...metadata,
      labels: withAdditions(metadata.labels, 'metadata', 'labels'),
      annotations: withAdditions(metadata.annotations, 'metadata', 'annotations'),
    },
    // A Secret keeps the keys of others as it is.
    ...(id.kind === 'ConfigMap' && {
      data: withAdditions(attributes.data, 'data'),
      binary_data: withAdditions(attributes.binary_data, 'binaryData'),
    }),
  };
  return { blocks, lifecycles: [[address, { attributes: kept }]] };
}
