/** The Terraform blocks and expressions that several protections are made of. */
import { toHcl } from '../core/hcl';
import { joinParts, type Unknown } from '../core/unknown';
import type { Value, ValueMap } from '../core/value';
import { type Block, expression } from '../terraform/encode/blocks';
import { labelOf } from './addresses';
import type { Repetition, Resource } from './stack';

export function resourceAt(address: string, body: Omit<Block, 'type' | 'labels'>): Block {
  return { type: 'resource', labels: address.split('.'), ...body };
}

export function lifecycle(preventDestroy: boolean, ignored?: string, conditions?: readonly Block[]): Block {
  return {
    type: 'lifecycle',
    attributes: preventDestroy ? { prevent_destroy: true } : undefined,
    references: { ignore_changes: ignored === undefined ? undefined : [ignored] },
    blocks: conditions,
  };
}

export const local = (name: string, value: Value): Block => ({ type: 'locals', attributes: { [name]: value } });

/** A block with many instances. Terraform parses a `for_each` once for each instance, and a local only once. */
export function forEachIn(address: string, instances: Value, body: Omit<Block, 'type' | 'labels'> = {}): Block[] {
  const name = `safe_k8s_${labelOf(address)}`;
  const isEmpty = Object.keys(instances as object).length === 0;
  const attributes = { for_each: isEmpty ? {} : expression(`local.${name}`), ...body.attributes };
  return [...(isEmpty ? [] : [local(name, instances)]), resourceAt(address, { ...body, attributes })];
}

/** Terraform refuses a sensitive `for_each` or message, and before 1.7 a `nonsensitive` of what isn't sensitive. */
export const shown = (hcl: string): string => `nonsensitive(sensitive(${hcl}))`;

/** A message that names the items of a list which Terraform works out. */
export function naming(before: string, list: string, after: string): string | Unknown {
  return joinParts([before, ...expression(`join(", ", ${shown(list)})`).parts, after]);
}

export const instanceKey = ({ argument }: Repetition): string => (argument === 'count' ? 'count.index' : 'each.key');

/** An address for use in a block that repeats as the resource does. */
export function instanceAt(address: string, { repetition }: Resource): string {
  return repetition ? `${address}[${instanceKey(repetition)}]` : address;
}

export function repeatedAs({ repetition }: Resource): ValueMap {
  return repetition ? { [repetition.argument]: repetition.value } : {};
}

/** The head of a `for` expression in which `each` or `count` means what it does in the resource. */
export function loopOver({ argument, value }: Repetition): string {
  return argument === 'count'
    ? `for count in [for index in range(${toHcl(value)}) : {index = index}]`
    : `for each in [for key, value in ${toHcl(value)} : {key = key, value = value}]`;
}

export const PINNED = 'self.triggers_replace';

/**
 * A `terraform_data` that keeps the first value that it is given, for the conditions to compare with. It is made after
 * the resource, so that it remembers nothing of a first apply that failed. With no conditions it follows the value.
 */
export function pinned(address: string, value: Value, resource: Resource, conditions: readonly Block[]): Block {
  const attributes = { ...repeatedAs(resource), triggers_replace: value };
  if (conditions.length === 0) return resourceAt(address, { attributes });
  return resourceAt(address, {
    attributes,
    references: { depends_on: [resource.address] },
    blocks: [lifecycle(false, 'triggers_replace', conditions)],
  });
}
