import { type TerraformResource, TerraformStack } from 'cdktf';
import type { Finding } from '../../core/finding';
import { sharedSymbol } from '../../core/shared-symbol';
import { formatReport } from '../../report/text';
import { UnsafeConfigError } from '../../report/unsafe-config-error';
import { assertOneFramework } from '../../terraform/internals/framework';
import { intercept } from '../../terraform/internals/intercept';
import { internalsOf, isBare, stackOverridesOf } from '../../terraform/internals/resources';
import { META_ARGUMENTS, type Overrides } from '../../terraform/overrides';
import { checkAlone, checkStack, type StackResult } from '../check-app';
import type { CheckedResource } from '../checked-resource';
import { withCreateBeforeDestroy } from '../order';
import { StackReader } from '../read/stack-reader';
import { constructsOf, stacksIn } from '../stack-tree';
import type { Format } from './lifecycle';
import { writeResource, type ResourceBlock, type Fragment, sealedFragment, STACK_PASSES } from './write-resource';
import { Changes } from '../changes';
import { nameOutputsByIdentity } from '../changes/cross-stack-outputs';

const HOOK: unique symbol = sharedSymbol('hook') as never;
const NOTHING: ResourceBlock = { attributes: {} };

/**
 * Stands before a stack's `toTerraform` and `toHclTerraform`, through which every route to output leads.
 * cdktf's own hooks won't do: validations and annotations are skipped by Testing.synth or skipValidation,
 * and an error thrown from a token comes wrapped in resolution noise and misses the stack's overrides.
 */
export class StackHook {
  private linked = false;
  private hasOthers = true;
  private readonly warned = new Set<string>();
  /** Set while the stack is being prepared or emitted. */
  private blocks?: ReadonlyMap<TerraformResource, ResourceBlock>;
  /** Set while the App is synthesized, which checks all of its stacks first. */
  private checked?: StackResult;

  static isOn(stack: TerraformStack): boolean {
    return HOOK in stack;
  }

  static of(stack: TerraformStack & { [HOOK]?: StackHook }): StackHook {
    return (stack[HOOK] ??= new StackHook(stack));
  }

  private constructor(private readonly stack: TerraformStack) {
    // A stack whose constructor is still running has no node yet.
    if (stack.node) assertOneFramework([...stack.node.scopes, ...stack.node.children]);
    const { prepareStack, toTerraform, toHclTerraform } = stack;
    intercept(stack, {
      prepareStack: () => this.prepare(() => prepareStack.call(stack)),
      toTerraform: () => this.emit('json', () => toTerraform.call(stack)),
      toHclTerraform: () => this.emit('hcl', () => toHclTerraform.call(stack)),
      hasResourceMove: () => false,
    });
    nameOutputsByIdentity(stack);
  }

  /** Keeps a result for the next output, or until `forgetCheck`. */
  keep(result: StackResult): StackResult {
    return (this.checked = result);
  }

  forgetCheck(): void {
    this.checked = undefined;
  }

  /** Fills in what cdktf made of a safe resource. */
  write(fragment: Fragment, resource: TerraformResource, format: Format): Fragment {
    if (this.blocks) {
      return writeResource(fragment, resource, this.blocks.get(resource) ?? NOTHING, format, STACK_PASSES[format]);
    }
    // Someone is looking at this resource alone, perhaps from an Aspect that will yet correct it.
    return writeResource(fragment, resource, checkAlone(this.stack, [resource])[0]?.output ?? NOTHING, format, 0);
  }

  /** The JSON of a resource to which cdktf would add only its metadata, where the stack is asking. */
  bareFragment(resource: TerraformResource): Fragment | undefined {
    if (this.blocks === undefined || !isBare(resource, this.stack)) return undefined;
    const block = this.blocks.get(resource);
    // While the stack is prepared there is none, and cdktf only looks for references to other stacks.
    if (block) return sealedFragment(resource, block);
    return this.hasOthers ? ({ dependsOn: resource.dependsOn } as Fragment) : {};
  }

  private prepare(prepareStack: () => void): void {
    // Reading the resources links this stack to those whose tokens they hold.
    const { root } = this.stack.node;
    this.hasOthers = root.node.children.filter(TerraformStack.isStack).length > 1 || stacksIn(root).length > 1;
    if (this.hasOthers) new StackReader(this.stack, 'preparing').readResources(constructsOf(this.stack));
    this.during(new Map(), prepareStack);
    this.linked = true;
  }

  private emit<T extends Record<string, unknown>>(format: Format, toOutput: () => T): T {
    const result = this.checked ?? checkStack(this.stack, this.linked ? 'linked' : 'final');
    // It is large, and cdktf has yet to turn the output into text.
    this.forgetCheck();
    const { findings, resources, order } = result;
    if (findings.some((finding) => finding.severity === 'error')) {
      throw new UnsafeConfigError(this.stack.node.id, findings);
    }
    this.warn(findings);

    const blocks = new Map<TerraformResource, ResourceBlock>();
    const changes = new Changes(result);
    for (const checked of resources) {
      const { resource } = checked;
      const lifecycle = changes.lifecycleOf(resource);
      blocks.set(resource, {
        after: order.get(resource),
        lifecycle,
        ...(result.createdBeforeDestroy.has(resource) ? withCreateBeforeDestroy(checked) : checked.output),
        attributes: { ...checked.output.attributes, ...lifecycle?.attributes },
      });
    }
    const internals = internalsOf(this.stack);
    const { rawOverrides } = internals;
    internals.rawOverrides = this.overridesLeft(rawOverrides, resources);
    try {
      const output = this.during(blocks, toOutput);
      if (format === 'json') changes.finishJson(output);
      else changes.finishHcl(output as T & { hcl: string });
      return output;
    } finally {
      internals.rawOverrides = rawOverrides;
    }
  }

  private during<T>(blocks: ReadonlyMap<TerraformResource, ResourceBlock>, action: () => T): T {
    this.blocks = blocks;
    try {
      return action();
    } finally {
      this.blocks = undefined;
    }
  }

  /** The stack's overrides, less those that are already in the attributes of its safe resources. */
  private overridesLeft(overrides: Overrides, resources: readonly CheckedResource[]): Overrides {
    const overridden = resources.flatMap(({ resource }) => {
      const ofResource = stackOverridesOf(resource, this.stack);
      return ofResource ? [{ resource, entries: Object.entries(ofResource) }] : [];
    });
    if (overridden.length === 0) return overrides;
    const byType = { ...(overrides.resource as Record<string, Overrides>) };
    for (const { resource, entries } of overridden) {
      const meta = Object.fromEntries(entries.filter(([name]) => META_ARGUMENTS.has(name)));
      const type = resource.terraformResourceType;
      byType[type] = { ...byType[type], [resource.friendlyUniqueId]: meta };
    }
    return { ...overrides, resource: byType };
  }

  private warn(findings: readonly Finding[]): void {
    const fresh = findings.filter((finding) => !this.warned.has(JSON.stringify(finding)));
    for (const finding of fresh) this.warned.add(JSON.stringify(finding));
    if (fresh.length > 0) console.warn(`${formatReport(this.stack.node.id, fresh)}\n`);
  }
}
