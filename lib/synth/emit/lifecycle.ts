import type { Postcondition } from '../../providers/resource-output';
import { blockToJson, postcondition } from '../../terraform/encode/blocks';
import { toHclAttributes } from '../../terraform/encode/hcl-attributes';
import { seal } from '../../terraform/encode/sealed';
import type { Format, ResourceBlock } from './write-resource';

/** What a resource's meta-arguments gain so that a change to it is safe. */
export interface Lifecycle {
  dependsOn?: string[];
  replaceTriggeredBy?: string[];
  ignoreChanges?: string[];
  postconditions?: Postcondition[];
  /** The user's `prevent_destroy` is left out. */
  mayBeDestroyed?: boolean;
}

// The form in which cdktf's HCL renderer prints blocks.
const asHclBlocks = (bodies: readonly unknown[]): object => ({ type: 'list', isBlock: true, value: bodies });

/** Adds to the lifecycle that the user gave. In HCL it leaves that in a form that only cdktf's renderer can read. */
export function addLifecycle(body: Record<string, unknown>, block: ResourceBlock, format: Format): void {
  const { ignoreChanges = [], postconditions = [], lifecycle: added } = block;
  if (added === undefined && ignoreChanges.length + postconditions.length === 0) return;
  const lifecycle = { ...(body.lifecycle as Record<string, unknown>) };
  if (added?.mayBeDestroyed) delete lifecycle.prevent_destroy;
  const lists = {
    ignore_changes: [...ignoreChanges, ...(added?.ignoreChanges ?? [])],
    replace_triggered_by: added?.replaceTriggeredBy ?? [],
  };
  for (const [name, ours] of Object.entries(lists)) {
    if (ours.length === 0 || lifecycle[name] === 'all') continue;
    const items = [lifecycle[name] ?? [], ours].flat();
    // In HCL a reference must not be quoted, and cdktf leaves text that starts with a bracket as it is.
    lifecycle[name] = format === 'hcl' ? `[${items.join(', ')}]` : items;
  }
  const conditions = [...postconditions, ...(added?.postconditions ?? [])].map(({ condition, message }) => {
    const ours = postcondition(condition, message);
    return format === 'hcl' ? seal(toHclAttributes(ours.attributes ?? {}, ''), 1) : blockToJson(ours);
  });
  if (conditions.length > 0) {
    const all = [lifecycle.postcondition ?? [], conditions].flat();
    lifecycle.postcondition = format === 'hcl' ? asHclBlocks(all) : all;
  }
  body.lifecycle = format === 'hcl' ? asHclBlocks([lifecycle]) : lifecycle;
}
