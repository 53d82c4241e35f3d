import { TerraformProvider, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import * as path from 'node:path';

/** A stack and all that it emits, in the order of the tree. */
export function constructsOf(scope: IConstruct, found: IConstruct[] = []): IConstruct[] {
  found.push(scope);
  for (const child of scope.node.children) if (!TerraformStack.isStack(child)) constructsOf(child, found);
  return found;
}

export function providersIn(stack: TerraformStack): TerraformProvider[] {
  return constructsOf(stack).filter(TerraformProvider.isTerraformProvider);
}

/** The stacks at or below a construct. */
export function stacksIn(scope: IConstruct): TerraformStack[] {
  return scope.node.findAll().filter(TerraformStack.isStack);
}

/** A relative path starts at cdktf.json's folder under the cdktf CLI, and otherwise at the working directory. */
export function resolvePath(scope: IConstruct, file: string): string {
  const project: unknown = scope.node.tryGetContext('cdktfJsonPath');
  return path.resolve(typeof project === 'string' ? path.dirname(project) : '', file);
}
