import { TerraformResource, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { DeferredFinding } from '../../core/finding';
import { intercept } from '../../terraform/internals/intercept';
import { isBare } from '../../terraform/internals/resources';
import type { ConstructOrigin } from '../construct-origin';
import { SAFE_RESOURCE, type SafeResource, type WithDeferred, DEFERRED } from '../safe-resource';
import { hookStack, hookStacksAround } from './app-hook';
import { StackHook } from './stack-hook';
import type { Format } from './lifecycle';
import type { Fragment } from './write-resource';
import { noteTakeover } from '../changes/other-stacks';

function writing(method: 'toTerraform' | 'toHclTerraform', format: Format): (this: TerraformResource) => Fragment {
  return function (this: TerraformResource): Fragment {
    const inherited = (Object.getPrototypeOf(this) as TerraformResource)[method];
    const hook = StackHook.of(this.cdktfStack);
    const shortcut = inherited === TerraformResource.prototype.toTerraform ? hook.bareFragment(this) : undefined;
    return shortcut ?? hook.write(inherited.call(this) as Fragment, this, format);
  };
}

/** For a bare resource cdktf gives three keys with nothing under them, and then resolves each. */
function toMetadata(this: TerraformResource): unknown {
  const inherited = (Object.getPrototypeOf(this) as TerraformResource).toMetadata;
  return inherited === TerraformResource.prototype.toMetadata && isBare(this, this.cdktfStack)
    ? {}
    : inherited.call(this);
}

/** Any other stack may hold the object in its state, even one that has no safe construct left. */
export function takeOver(scope: IConstruct): void {
  if (noteTakeover(scope)) hookStacksAround(scope.node.root);
}

function importFrom(this: TerraformResource, ...given: Parameters<TerraformResource['importFrom']>): void {
  // The validation that cdktf adds here runs `terraform version`.
  const restore = intercept(this.node, { addValidation: () => undefined });
  (Object.getPrototypeOf(this) as TerraformResource).importFrom.apply(this, given);
  restore();
  takeOver(this);
}

// cdktf is left to write the meta-arguments alone: it would merge overrides into the user's own objects.
const SAFE_METHODS = {
  synthesizeAttributes: () => ({}),
  synthesizeHclAttributes: () => ({}),
  toTerraform: writing('toTerraform', 'json'),
  toMetadata,
  importFrom,
  toHclTerraform: writing('toHclTerraform', 'hcl'),
};

/** Has the stack's hook read, check and encode all of a resource's attributes in cdktf's place. */
export function registerSafeResource(resource: TerraformResource, safe: SafeResource): void {
  intercept(Object.assign(resource, { [SAFE_RESOURCE]: safe }), SAFE_METHODS);
  hookStack(resource.cdktfStack);
  if (safe.adopt) takeOver(resource);
}

/** Keeps a finding for synth, which reports all of them at once. */
export function deferFinding(origin: ConstructOrigin, finding: DeferredFinding): void {
  const owner: WithDeferred = origin.owner;
  (owner[DEFERRED] ??= []).push({ origin, finding });
  const stack = owner.node.scopes.findLast(TerraformStack.isStack);
  if (stack) hookStack(stack);
}
