import { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { onChildAdded } from '../../terraform/internals/elements';
import { stacksIn } from '../stack-tree';
import { hookApp } from './app-hook';
import { StackHook } from './stack-hook';

/**
 * Hooks the stack that holds a construct, and all stacks below it, those yet to be made too.
 * An Aspect can't do this: cdktf never runs those of the App.
 */
export function hookStacksAround(scope: IConstruct): void {
  hookApp(scope);
  for (const stack of stacksIn(scope)) StackHook.of(stack);
  const holder = scope.node.scopes.findLast(TerraformStack.isStack);
  if (holder) return void StackHook.of(holder);

  onChildAdded(scope, (child) => {
    // Its constructor is still running, so it has yet to get the mark of a stack.
    if ('prepareStack' in child) StackHook.of(child as TerraformStack);
  });
}
