import type { Lifecycle } from '../../changes/plan';
import type { Condition, ResourceOutput } from '../../providers/resource-output';
import { blockToJson, postcondition } from '../../terraform/encode/blocks';
import { toHclAttributes } from '../../terraform/encode/hcl-attributes';
import { seal } from '../../terraform/encode/sealed';

// The form in which cdktf's HCL renderer prints blocks.
const asHclBlocks = (bodies: readonly unknown[]): object => ({ type: 'list', isBlock: true, value: bodies });

type Json = Record<string, unknown>;
export type Format = 'json' | 'hcl';

/** The user's may be one item or a list. */
export const joined = (given: unknown, ours: readonly unknown[]): unknown[] =>
  ([] as unknown[]).concat(given ?? [], ours);

function addReferences(lifecycle: Json, name: string, ours: readonly string[], format: Format): void {
  if (lifecycle[name] === 'all' || (lifecycle[name] ?? ours[0]) === undefined) return;
  const items = joined(lifecycle[name], ours);
  // In HCL a reference must not be quoted, and cdktf leaves text that starts with a bracket as it is.
  if (items.length > 0) lifecycle[name] = format === 'hcl' ? `[${items.join(', ')}]` : items;
}

function addConditions(lifecycle: Json, name: string, ours: readonly Condition[], format: Format): void {
  if ((lifecycle[name] ?? ours[0]) === undefined) return;
  const written = ours.map(({ condition, message }) => {
    const block = postcondition(condition, message);
    return format === 'hcl' ? seal(toHclAttributes(block.attributes ?? {}, ''), 1) : blockToJson(block);
  });
  const all = joined(lifecycle[name], written);
  if (all.length > 0) lifecycle[name] = format === 'hcl' ? asHclBlocks(all) : all;
}

/** Adds to the lifecycle that the user gave. In HCL it leaves that in a form that only cdktf's renderer can read. */
export function addLifecycle(body: Json, block: ResourceOutput & { lifecycle?: Lifecycle }, format: Format): void {
  const { ignoreChanges = [], preconditions = [], postconditions = [], lifecycle: added } = block;
  if (
    (added ?? body.lifecycle) === undefined &&
    ignoreChanges.length + preconditions.length + postconditions.length === 0
  )
    return;
  const lifecycle = { ...(body.lifecycle as Json) };
  if (added?.preventDestroy !== undefined) lifecycle.prevent_destroy = added.preventDestroy;
  addReferences(lifecycle, 'ignore_changes', ignoreChanges.concat(added?.ignoreChanges ?? []), format);
  addReferences(lifecycle, 'replace_triggered_by', added?.replaceTriggeredBy ?? [], format);
  addConditions(lifecycle, 'precondition', preconditions.concat(added?.preconditions ?? []), format);
  addConditions(lifecycle, 'postcondition', postconditions.concat(added?.postconditions ?? []), format);
  if (Object.keys(lifecycle).length > 0) body.lifecycle = format === 'hcl' ? asHclBlocks([lifecycle]) : lifecycle;
}
