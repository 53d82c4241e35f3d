import { TerraformResource } from 'cdktf';
import { digest } from '../../core/digest';
import type { Value } from '../../core/value';
import type { ResourceOutput } from '../../providers/resource-output';
import { toHclAttributes } from '../../terraform/encode/hcl-attributes';
import { toTerraformJson } from '../../terraform/encode/json';
import { seal } from '../../terraform/encode/sealed';
import { overriddenMeta, repetitionOf } from '../../terraform/internals/meta-arguments';
import { META_ARGUMENTS } from '../../terraform/overrides';
import { addLifecycle } from './lifecycle';
import { addressOf } from './resource-address';

export type Format = 'json' | 'hcl';

/** What an element gives its stack. */
export interface Fragment {
  readonly resource?: Record<string, Record<string, Record<string, unknown>>>;
}

/** What goes into a resource's block beside the meta-arguments that cdktf writes. */
export interface ResourceBlock extends ResourceOutput {
  readonly after?: Iterable<TerraformResource>;
  readonly replacedWith?: TerraformResource;
}

export const STACK_PASSES: Readonly<Record<Format, number>> = { json: 2, hcl: 1 };

function addReplacement(body: Record<string, unknown>, trigger: TerraformResource, format: Format): void {
  const lifecycle = (body.lifecycle ?? {}) as { replace_triggered_by?: string[] };
  const instance = { for_each: '[each.key]', count: '[count.index]', once: '' }[repetitionOf(trigger) ?? 'once'];
  const references = [...(lifecycle.replace_triggered_by ?? []), addressOf(trigger) + instance];
  // In HCL a reference must not be quoted, and cdktf leaves text that starts with a bracket as it is.
  const inHcl = `[${references.join(', ')}]`;
  body.lifecycle = { ...lifecycle, replace_triggered_by: format === 'hcl' ? inHcl : references };
}

function addOrdering(body: Record<string, unknown>, { after = [], replacedWith }: ResourceBlock, format: Format): void {
  const addresses = [...after].map(addressOf);
  if (addresses.length > 0) body.depends_on = [body.depends_on ?? [], addresses.sort()].flat();
  if (replacedWith) addReplacement(body, replacedWith, format);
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

  addOrdering(body, block, format);
  addLifecycle(body, block, format);
  blocks[resource.friendlyUniqueId] = body;
  return fragment;
}

/** The whole JSON of a bare resource, sealed so that neither of its stack's passes looks inside. */
export function sealedFragment(resource: TerraformResource, block: ResourceBlock): Fragment {
  const body = { ...(toTerraformJson(block.attributes) as Record<string, unknown>) };
  body['//'] = { metadata: { path: resource.node.path, uniqueId: resource.friendlyUniqueId } };
  addOrdering(body, block, 'json');
  addLifecycle(body, block, 'json');
  const blocks = { [resource.friendlyUniqueId]: seal(body, 1) };
  return seal({ resource: { [resource.terraformResourceType]: blocks } }, 1) as Fragment;
}

const TRIGGER_ID = 'replacement';

/** Terraform can replace a resource only on a change to another one: this is that other one. */
class ReplacementTrigger extends TerraformResource {
  constructor(
    target: TerraformResource,
    private readonly watched: Value,
  ) {
    super(target, TRIGGER_ID, {
      terraformResourceType: 'terraform_data',
      count: target.count,
      forEach: target.forEach,
    });
    for (const name of ['count', 'for_each']) {
      const override = overriddenMeta(target, name);
      if (override !== undefined) this.addOverride(name, override);
    }
  }

  override toTerraform(): Fragment {
    return this.written(super.toTerraform(), 'json');
  }

  override toHclTerraform(): Fragment {
    return this.written(super.toHclTerraform(), 'hcl');
  }

  private written(fragment: Fragment, format: Format): Fragment {
    const attributes = { triggers_replace: digest(this.watched) };
    return writeResource(fragment, this, { attributes }, format, STACK_PASSES[format]);
  }
}

/** Adds a trigger below the resource. The caller removes it once the stack is emitted. */
export function addTrigger(target: TerraformResource, watched: Value): TerraformResource {
  return new ReplacementTrigger(target, watched);
}
