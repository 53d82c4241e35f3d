import { TerraformResource, TerraformStack } from 'cdktf';
import { GUARD, type Guard, type Noted, NOTES } from '../safe-resource';
import type { Format, Fragment } from './write-resource';
import { StackHook } from './stack-hook';
import { isBare } from '../../terraform/internals/resources';
import type { DeferredFinding, Origin } from '../../check/finding-collector';

function completing(method: 'toTerraform' | 'toHclTerraform', format: Format): (this: TerraformResource) => Fragment {
  return function (this: TerraformResource): Fragment {
    const inherited = (Object.getPrototypeOf(this) as TerraformResource)[method];
    const gate = StackHook.of(this.cdktfStack);
    const shortcut = inherited === TerraformResource.prototype.toTerraform ? gate.bareFragment(this) : undefined;
    return shortcut ?? gate.complete(inherited.call(this) as Fragment, this, format);
  };
}

/** For a bare resource cdktf gives three keys with nothing under them, and then resolves each. */
function toMetadata(this: TerraformResource): unknown {
  const inherited = (Object.getPrototypeOf(this) as TerraformResource).toMetadata;
  return inherited === TerraformResource.prototype.toMetadata && isBare(this, this.cdktfStack)
    ? {}
    : inherited.call(this);
}

// cdktf is left to write the meta-arguments alone: it would merge overrides into the user's own objects.
const GUARDED_METHODS = {
  synthesizeAttributes: () => ({}),
  synthesizeHclAttributes: () => ({}),
  toTerraform: completing('toTerraform', 'json'),
  toMetadata,
  toHclTerraform: completing('toHclTerraform', 'hcl'),
};

/** Has the gate read, check and encode all of a resource's attributes in cdktf's place. */
export function registerSafeResource(resource: TerraformResource, guard: Guard): void {
  Object.assign(resource, GUARDED_METHODS, { [GUARD]: guard });
  StackHook.of(resource.cdktfStack);
}

/** Keeps a finding for synth, which reports all of them at once. */
export function deferFinding(origin: Origin, note: DeferredFinding): void {
  const owner: Noted = origin.owner;
  (owner[NOTES] ??= []).push({ origin, note });
  const stack = owner.node.scopes.findLast(TerraformStack.isStack);
  if (stack) StackHook.of(stack);
}
