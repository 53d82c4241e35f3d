import { App, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { StackHook } from './stack-hook';
import { stacksIn } from '../stack-tree';

interface ChildAdder {
  addChild(child: IConstruct, id: string): void;
}

/**
 * Puts the gate before the stack that holds a construct, and before all stacks below it, those yet to be made too.
 * An Aspect can't do this: cdktf never runs those of the App.
 */
export function hookStacksAround(scope: IConstruct): void {
  const hookAll = (): void => stacksIn(scope).forEach((stack) => StackHook.of(stack));
  hookAll();
  const holder = scope.node.scopes.findLast(TerraformStack.isStack);
  if (holder) return void StackHook.of(holder);

  const node = scope.node as unknown as ChildAdder;
  const { addChild } = node;
  node.addChild = (child, id) => {
    addChild.call(node, child, id);
    // Its constructor is still running, so it has yet to get the mark of a stack.
    if ('prepareStack' in child) StackHook.of(child as TerraformStack);
  };
  const app = scope.node.root;
  if (!App.isApp(app)) return;
  const { synth } = app;
  app.synth = () => {
    hookAll();
    synth.call(app);
  };
}
