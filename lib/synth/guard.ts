import { TerraformResource, TerraformStack } from 'cdktf';
import { GUARD, type Guard, type Noted, NOTES } from './declaration';
import type { Format, Fragment } from './emit';
import { Gate } from './gate';
import type { Note, Origin } from './ledger';

function completing(method: 'toTerraform' | 'toHclTerraform', format: Format): (this: TerraformResource) => Fragment {
  return function (this: TerraformResource): Fragment {
    const inherited = (Object.getPrototypeOf(this) as TerraformResource)[method];
    const gate = Gate.of(this.cdktfStack);
    const shortcut = inherited === TerraformResource.prototype.toTerraform ? gate.bareFragment(this) : undefined;
    return shortcut ?? gate.complete(inherited.call(this) as Fragment, this, format);
  };
}

// cdktf is left to write the meta-arguments alone: it would merge overrides into the user's own objects.
const GUARDED_METHODS = {
  synthesizeAttributes: () => ({}),
  synthesizeHclAttributes: () => ({}),
  toTerraform: completing('toTerraform', 'json'),
  toHclTerraform: completing('toHclTerraform', 'hcl'),
};

/** Has the gate read, check and encode all of a resource's attributes in cdktf's place. */
export function guardResource(resource: TerraformResource, guard: Guard): void {
  Object.assign(resource, GUARDED_METHODS, { [GUARD]: guard });
  Gate.of(resource.cdktfStack);
}

/** Keeps a finding for synth, which reports all of them at once. */
export function addNote(origin: Origin, note: Note): void {
  const owner: Noted = origin.owner;
  (owner[NOTES] ??= []).push({ origin, note });
  const stack = owner.node.scopes.findLast(TerraformStack.isStack);
  if (stack) Gate.of(stack);
}
