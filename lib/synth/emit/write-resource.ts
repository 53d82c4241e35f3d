import type { TerraformResource } from 'cdktf';
import type { Lifecycle } from '../../changes/plan';
import type { ResourceOutput } from '../../providers/resource-output';
import { toHclAttributes } from '../../terraform/encode/hcl-attributes';
import { toTerraformJson } from '../../terraform/encode/json';
import { seal } from '../../terraform/encode/sealed';
import { META_ARGUMENTS } from '../../terraform/overrides';
import { addLifecycle, type Format, joined } from './lifecycle';
import { addressOf } from './resource-address';
import { resolveIn } from '../../terraform/tokens/references';

/** What an element gives its stack. */
export interface Fragment {
  readonly resource?: Record<string, Record<string, Record<string, unknown>>>;
}

/** What goes into a resource's block beside the meta-arguments that cdktf writes. */
export interface ResourceBlock extends ResourceOutput {
  readonly after?: Iterable<TerraformResource>;
  readonly lifecycle?: Lifecycle;
}

export const STACK_PASSES: Readonly<Record<Format, number>> = { json: 2, hcl: 1 };

function addOrdering(
  body: Record<string, unknown>,
  { after = [], createBeforeDestroy, lifecycle }: ResourceBlock,
): void {
  if (createBeforeDestroy) body.lifecycle = { create_before_destroy: true };
  const addresses = [...[...after].map(addressOf), ...(lifecycle?.dependsOn ?? [])];
  if (addresses.length > 0) body.depends_on = joined(body.depends_on, addresses.sort());
}

/** cdktf writes a construct in `replaceTriggeredBy` as an interpolation, which Terraform can't parse there. */
function unwrapTriggers(body: Record<string, unknown>, { cdktfStack }: TerraformResource): void {
  const { replace_triggered_by: given } = (body.lifecycle ?? {}) as Record<string, unknown>;
  if (!Array.isArray(given)) return;
  const references = given.map((item) => String(resolveIn(cdktfStack, item, false)).replace(/^\$\{(.*)\}$/s, '$1'));
  body.lifecycle = { ...(body.lifecycle as object), replace_triggered_by: references };
}

/** Puts encoded attributes into the fragment that cdktf made of a resource, sealed for as many passes. */
export function writeResource(
  fragment: Fragment,
  resource: TerraformResource,
  block: ResourceBlock,
  format: Format,
  passes: number,
): Fragment {
  const blocks = fragment.resource?.[resource.terraformResourceType];
  if (blocks === undefined) return fragment;
  const body: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(blocks[resource.friendlyUniqueId] ?? {})) {
    if (value !== undefined && META_ARGUMENTS.has(name)) body[name] = value;
  }
  const { attributes } = block;
  const encoded =
    format === 'hcl' ? toHclAttributes(attributes, resource.terraformResourceType) : toTerraformJson(attributes);
  for (const [name, value] of Object.entries(encoded as object)) body[name] = seal(value, passes);

  unwrapTriggers(body, resource);
  addOrdering(body, block);
  addLifecycle(body, block, format);
  blocks[resource.friendlyUniqueId] = body;
  return fragment;
}

/** The whole JSON of a bare resource, sealed so that neither of its stack's passes looks inside. */
export function sealedFragment(resource: TerraformResource, block: ResourceBlock): Fragment {
  const body = { ...(toTerraformJson(block.attributes) as Record<string, unknown>) };
  body['//'] = { metadata: { path: resource.node.path, uniqueId: resource.friendlyUniqueId } };
  const { provider, dependsOn, cdktfStack } = resource;
  if (provider) body.provider = resolveIn(cdktfStack, provider.fqn, false);
  if (dependsOn) body.depends_on = resolveIn(cdktfStack, dependsOn, false);
  addOrdering(body, block);
  addLifecycle(body, block, 'json');
  const blocks = { [resource.friendlyUniqueId]: seal(body, 1) };
  return seal({ resource: { [resource.terraformResourceType]: blocks } }, 1) as Fragment;
}
