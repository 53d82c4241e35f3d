/** Where the library takes the place of cdktf. Its public hooks won't do, since `Testing.synth` and `skipValidation` skip them. */
import { Aspects, type TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { invokeAspects } from './elements';

/** Every member that is replaced. */
type Intercepted =
  // Of an App and its first stack, to check all stacks before any is written.
  | 'synth'
  | 'synthesizer'
  // Of a synthesizer, to print its stack faster.
  | 'synthesize'
  | 'stack'
  // Of a stack and of its safe resources, through which every route to output leads.
  | 'prepareStack'
  | `to${'Terraform' | 'HclTerraform' | 'Metadata'}`
  | `synthesize${'Attributes' | 'HclAttributes'}`
  // To name what other stacks read after the object, and not after the construct.
  | 'registerOutgoingCrossStackReference'
  // With these cdktf would run `terraform version`.
  | 'hasResourceMove'
  | 'importFrom'
  | 'addValidation'
  // For the two functions below.
  | 'all'
  | 'addChild';

/** Replaces members of one object. What it returns puts them back. */
export function intercept<T extends object>(
  target: T,
  members: { [Name in Intercepted]?: Name extends keyof T ? T[Name] : unknown },
): () => void {
  const before: Record<string, PropertyDescriptor | undefined> = {};
  for (const name in members) {
    before[name] = Object.getOwnPropertyDescriptor(target, name);
    Object.defineProperty(target, name, { value: members[name as Intercepted], writable: true, configurable: true });
  }
  return () => {
    for (const [name, own] of Object.entries(before)) {
      if (own) Object.defineProperty(target, name, own);
      else Reflect.deleteProperty(target, name);
    }
  };
}

/** Runs the Aspects of these stacks now, and hides them from cdktf until what it returns is called. */
export function runAspectsEarly(stacks: readonly TerraformStack[]): () => void {
  for (const stack of stacks) invokeAspects(stack);
  const all = stacks.flatMap((stack) => stack.node.findAll()).map((construct) => Aspects.of(construct));
  const hidden = all.filter((aspects) => aspects.all.length > 0).map((aspects) => intercept(aspects, { all: [] }));
  return () => hidden.forEach((show) => show());
}

/** Calls `listener` for each child that a construct gets from now on, while the child's constructor is running. */
export function onChildAdded({ node }: IConstruct, listener: (child: IConstruct) => void): void {
  const { addChild } = node as unknown as { addChild(child: IConstruct, id: string): void };
  intercept(node, {
    addChild(child: IConstruct, id: string) {
      addChild.call(node, child, id);
      listener(child);
    },
  });
}
