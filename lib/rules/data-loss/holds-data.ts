import { isMap, type Value, valueAt } from '../../core/value';
import { isKind } from '../../kubernetes/identity';
import type { CheckedObject } from '../checked-object';

const KINDS_WITH_DATA = new Set([
  '/Namespace',
  '/PersistentVolume',
  '/PersistentVolumeClaim',
  'apiextensions.k8s.io/CustomResourceDefinition',
]);

/** How operators name a claim, its class or its size. */
const CLAIM_FIELD =
  /volumeClaim(Template|Spec)s?$|^pvc(Template|Spec)?$|^storageClass(Name)?$|^(storage|disk|volume)Size$/i;
const STORAGE_FIELD = /(^s|[a-z]S)torage$|^persistence$|^volume$/;
/** What is below these goes with its pod, or is only a limit. */
const NOT_STORED = new Set(['ephemeral', 'ephemeralStorage', 'emptyDir', 'hard', 'limits']);

function isSize(value: Value | undefined): boolean {
  if (isMap(value))
    return value.enabled === true || (value.enabled !== false && [value.size, value.capacity].some(isSize));
  return typeof value === 'string' ? /^\d/.test(value) : value !== undefined && typeof value !== 'boolean';
}

function declaresStorage(value: Value | undefined): boolean {
  if (Array.isArray(value)) return value.some(declaresStorage);
  if (!isMap(value) || value.enabled === false) return false;
  return Object.entries(value).some(
    ([key, item]) =>
      !NOT_STORED.has(key) &&
      (CLAIM_FIELD.test(key) || (STORAGE_FIELD.test(key) && isSize(item)) || declaresStorage(item)),
  );
}

export function deletesClaims({ identity, normalised }: Pick<CheckedObject, 'identity' | 'normalised'>): boolean {
  const policy = valueAt(normalised, 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted');
  return isKind(identity, 'apps', 'StatefulSet') && (policy ?? 'Retain') !== 'Retain';
}

/** Whether the cluster deletes stored data, or other people's objects, along with this object. */
export function holdsData(object: CheckedObject): boolean {
  const { identity, kind, normalised } = object;
  if (kind.origin !== 'builtin') return declaresStorage(normalised.spec);
  return KINDS_WITH_DATA.has(`${identity.group}/${identity.kind}`) || deletesClaims(object);
}
