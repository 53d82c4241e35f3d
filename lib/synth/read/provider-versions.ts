import type { TerraformStack } from 'cdktf';
import { once } from '../../core/once';
import type { Target } from '../../core/target';
import { DEFAULT_TARGET, type ProviderName, providerRelease } from '../../providers/versions';
import { internalsOf } from '../../terraform/internals/resources';
import { isOverrideTree } from '../../terraform/overrides';
import { providersIn } from '../stack-tree';

function overriddenConstraint(stack: TerraformStack, name: ProviderName): unknown {
  // Terraform also takes a bare constraint in place of the map that holds `version`.
  return ['terraform', 'required_providers', name, 'version'].reduce<unknown>(
    (tree, key) => (isOverrideTree(tree) ? tree[key] : key === 'version' ? tree : undefined),
    internalsOf(stack).rawOverrides,
  );
}

function bindingsConstraint(stack: TerraformStack, name: ProviderName): string | undefined {
  const metadata = providersIn(stack).findLast(
    (each) => each.terraformResourceType === name,
  )?.terraformGeneratorMetadata;
  return metadata && (metadata.providerVersion || metadata.providerVersionConstraint || '');
}

/** The provider releases that a stack asks for. Few checks need them, so each is looked up on first use. */
export function providerVersionsOf(stack: TerraformStack): Target['providers'] {
  const lookUp = (name: ProviderName): (() => string) =>
    once(() => {
      const constraint = overriddenConstraint(stack, name) ?? bindingsConstraint(stack, name);
      return typeof constraint === 'string' ? providerRelease(name, constraint) : DEFAULT_TARGET.providers[name];
    });
  const [kubernetes, helm] = [lookUp('kubernetes'), lookUp('helm')];
  return {
    get kubernetes() {
      return kubernetes();
    },
    get helm() {
      return helm();
    },
  };
}
