import type { TerraformResource } from 'cdktf';
import { internalsOf, stackOverridesOf } from './resources';

/** A meta-argument as the overrides of a resource or its stack set it, by its name in Terraform. */
export function overriddenMeta(resource: TerraformResource, name: string): unknown {
  return stackOverridesOf(resource, resource.cdktfStack)?.[name] ?? internalsOf(resource).rawOverrides[name];
}

/** How a resource has any number of instances but one, if it has. */
export function repetitionOf(resource: TerraformResource): 'count' | 'for_each' | undefined {
  if (resource.forEach !== undefined || overriddenMeta(resource, 'for_each') !== undefined) return 'for_each';
  return (resource.count ?? overriddenMeta(resource, 'count')) === undefined ? undefined : 'count';
}

/** The alias of a resource's provider, or `''` for the default one. */
export function providerAliasOf(resource: TerraformResource): string {
  const override = overriddenMeta(resource, 'provider');
  return override === undefined ? (resource.provider?.alias ?? '') : String(override).replace(/^\w+\.?/, '');
}
