import type { TerraformResource, TerraformStack } from 'cdktf';
import type { Finding } from '../../core/finding';
import { formatReport } from '../../report/text';
import { UnsafeConfigError } from '../../report/unsafe-config-error';
import { META_ARGUMENTS, type Overrides } from '../../terraform/overrides';
import type { ExaminedResource } from '../safe-resource';
import {
  addTrigger,
  complete,
  type Completion,
  type Format,
  type Fragment,
  sealedFragment,
  STACK_PASSES,
} from './write-resource';
import { examine } from '../check-stack';
import { Examiner } from '../read/read-resources';
import { internalsOf, isBare, stackOverridesOf } from '../../terraform/internals/resources';
import { constructsOf } from '../stack-tree';

const GATE = Symbol.for('cdktf-safe-k8s.gate');
const NOTHING: Completion = { attributes: {} };

/**
 * Stands before a stack's `toTerraform` and `toHclTerraform`, through which every route to output leads.
 * cdktf's own hooks won't do: validations and annotations are skipped by Testing.synth or skipValidation,
 * and an error thrown from a token comes wrapped in resolution noise and misses the stack's overrides.
 */
export class StackHook {
  private linked = false;
  private readonly warned = new Set<string>();
  /** Set while the stack is being prepared or emitted. */
  private completions?: ReadonlyMap<TerraformResource, Completion>;

  static of(stack: TerraformStack & { [GATE]?: StackHook }): StackHook {
    return (stack[GATE] ??= new StackHook(stack));
  }

  private constructor(private readonly stack: TerraformStack) {
    const { prepareStack, toTerraform, toHclTerraform } = stack;
    stack.prepareStack = () => this.prepare(() => prepareStack.call(stack));
    stack.toTerraform = () => this.emit(() => toTerraform.call(stack));
    stack.toHclTerraform = () => this.emit(() => toHclTerraform.call(stack));
  }

  /** Fills in what cdktf made of a safe resource. */
  complete(fragment: Fragment, resource: TerraformResource, format: Format): Fragment {
    if (this.completions) {
      return complete(fragment, resource, this.completions.get(resource) ?? NOTHING, format, STACK_PASSES[format]);
    }
    // Someone is looking at this resource alone, perhaps from an Aspect that will yet mend it.
    const examiner = new Examiner(this.stack, 'final');
    const [examined] = examiner.check(examiner.declare([resource]));
    return complete(fragment, resource, examined?.emission ?? NOTHING, format, 0);
  }

  /** The JSON of a resource to which cdktf would add only its metadata, where the stack is asking. */
  bareFragment(resource: TerraformResource): Fragment | undefined {
    if (this.completions === undefined || !isBare(resource, this.stack)) return undefined;
    const completion = this.completions.get(resource);
    // While the stack is prepared there is none, and nothing is left for cdktf to resolve.
    return completion ? sealedFragment(resource, completion) : {};
  }

  private prepare(prepareStack: () => void): void {
    new Examiner(this.stack, 'preparing').declare(constructsOf(this.stack));
    this.during(new Map(), prepareStack);
    this.linked = true;
  }

  private emit<T>(toOutput: () => T): T {
    const { findings, resources } = examine(this.stack, this.linked ? 'linked' : 'final');
    if (findings.some((finding) => finding.severity === 'error')) {
      throw new UnsafeConfigError(this.stack.node.id, findings);
    }
    this.warn(findings);

    const completions = new Map<TerraformResource, Completion>();
    for (const { reading, emission } of resources) {
      const { attributes, replaceOn } = emission;
      const replacedWith = replaceOn === undefined ? undefined : addTrigger(reading.resource, replaceOn);
      completions.set(reading.resource, { attributes, after: reading.after, replacedWith });
    }
    const internals = internalsOf(this.stack);
    const { rawOverrides } = internals;
    internals.rawOverrides = this.overridesLeft(rawOverrides, resources);
    try {
      return this.during(completions, toOutput);
    } finally {
      internals.rawOverrides = rawOverrides;
      for (const [resource, { replacedWith }] of completions) {
        if (replacedWith) resource.node.tryRemoveChild(replacedWith.node.id);
      }
    }
  }

  private during<T>(completions: ReadonlyMap<TerraformResource, Completion>, action: () => T): T {
    this.completions = completions;
    try {
      return action();
    } finally {
      this.completions = undefined;
    }
  }

  /** The stack's overrides, less those that are already in the attributes of its safe resources. */
  private overridesLeft(overrides: Overrides, resources: readonly ExaminedResource[]): Overrides {
    const overridden = resources.flatMap(({ reading: { resource } }) => {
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
