import type { TerraformResource, TerraformStack } from 'cdktf';
import { own } from '../../core/value';
import { isOverrideTree, type Overrides } from '../overrides';

/** The members that cdktf keeps from us. */
interface Internals {
  rawOverrides: Overrides;
  readonly _hasMoved?: boolean;
  readonly _imported?: unknown;
  synthesizeAttributes(): Record<string, unknown>;
}

export const internalsOf = (construct: TerraformResource | TerraformStack): Internals =>
  construct as unknown as Internals;

/** What `stack.addOverride` has set inside one resource. */
export function stackOverridesOf(
  resource: TerraformResource,
  stack: TerraformStack,
  all: Overrides = internalsOf(stack).rawOverrides,
): Overrides | undefined {
  let overrides: unknown = all.resource;
  if (overrides === undefined) return undefined;
  for (const key of [resource.terraformResourceType, resource.friendlyUniqueId]) {
    overrides = isOverrideTree(overrides) ? own(overrides, key) : undefined;
  }
  return isOverrideTree(overrides) ? overrides : undefined;
}

/** Whether a resource has no meta-argument, override, move or import: nothing that cdktf must write or resolve. */
export function isBare(resource: TerraformResource, stack: TerraformStack): boolean {
  const { dependsOn, count, provider, lifecycle, forEach, connection, provisioners } = resource;
  const { rawOverrides, _hasMoved, _imported } = internalsOf(resource);
  return (
    (dependsOn ?? count ?? provider ?? lifecycle ?? forEach ?? connection ?? provisioners ?? _imported) === undefined &&
    !_hasMoved &&
    !resource.hasResourceMove() &&
    Object.keys(rawOverrides).length === 0 &&
    stackOverridesOf(resource, stack) === undefined
  );
}
