/** Hands the fields of an object's old managers to Terraform. Otherwise its edits conflict with them. */
import { isMap, own, put, type ValueMap } from '../../core/value';

export interface ManagedFields {
  readonly manager: string;
  readonly operation: 'Apply' | 'Update';
  readonly apiVersion: string;
  readonly subresource?: string;
  readonly fieldsV1?: ValueMap;
}

/** The Helm provider's manager is the name of its program. `before-first-apply` holds what had no manager yet. */
const OLD_MANAGER = /^(kubectl|helm|terraform-provider-helm|before-first-apply)(?![a-z])(?!-controller)/i;

/** An empty set means the field itself. Beside fields below it, that is written as the key `.`. */
function union(a: ValueMap, b: ValueMap): ValueMap {
  const merged = { ...a };
  for (const [key, theirs] of Object.entries(b)) {
    const ours = own(a, key);
    if (!isMap(ours) || !isMap(theirs)) put(merged, key, theirs);
    else {
      const [isOursLeaf, isTheirsLeaf] = [ours, theirs].map((fields) => Object.keys(fields).length === 0);
      put(merged, key, union(isOursLeaf === isTheirsLeaf ? ours : { '.': {}, ...ours }, theirs));
    }
  }
  return merged;
}

/** The entries of kubectl and Helm. A status is not Terraform's to own. */
export function oldManagers(entries: readonly ManagedFields[], fieldManager: string): ManagedFields[] {
  return entries.filter(
    ({ manager, subresource }) => manager !== fieldManager && OLD_MANAGER.test(manager) && subresource !== 'status',
  );
}

/** The entries, with those of kubectl and Helm merged into one that `fieldManager` applied. */
export function handedOver(entries: readonly ManagedFields[], fieldManager: string): ManagedFields[] {
  const isOurs = ({ manager, operation, subresource }: ManagedFields): boolean =>
    manager === fieldManager && operation === 'Apply' && !subresource;
  const merged = [...entries.filter(isOurs), ...oldManagers(entries, fieldManager)];
  const [first] = merged;
  if (first === undefined) return [...entries];
  const fieldsV1 = merged.reduce<ValueMap>((all, entry) => union(all, entry.fieldsV1 ?? {}), {});
  return [
    { ...first, manager: fieldManager, operation: 'Apply', subresource: undefined, fieldsV1 },
    ...entries.filter((entry) => !merged.includes(entry)),
  ];
}
