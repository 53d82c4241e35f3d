/** Reads an App once, and gives each of its stacks the engine's result. */
import type { TerraformResource, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { Stack } from '../changes/stack';
import type { CheckedInput } from '../check/check-resource';
import { Checker, type StackContents, type StackSource } from '../check/checker';
import type { Findings } from '../check/finding-collector';
import { objectsOf } from '../check/objects-of';
import { reportDeferred } from '../core/finding';
import { groupBy } from '../core/group-by';
import { once, oncePer } from '../core/once';
import { hasForeignSymbol } from '../core/shared-symbol';
import { ObjectIndex } from '../rules/wiring/object-index';
import type { Crd } from '../schema/crd';
import { hasMovedAway } from '../terraform/internals/resources';
import type { Phase } from '../terraform/tokens/token-scope';
import { reportUnusedAcknowledgements } from './acknowledgements';
import { Addresses } from './changes/addresses';
import { checkCrdsUpgrade } from './changes/chart-crds';
import { checkChanges } from './changes/findings';
import { readStack } from './changes/read-stack';
import type { CheckedResource } from './checked-resource';
import { checkAddresses } from './emit/resource-address';
import { type Order, orderResources } from './order';
import { type NamespaceCreators, namespaceCreatorsIn } from './order/release-namespaces';
import { checkProviderEnvironment } from './provider-environment';
import { StackClusters } from './read/clusters';
import { type RawObject, readRawObjects } from './read/raw-objects';
import { type ReadResource, StackReader } from './read/stack-reader';
import { DEFERRED, isSafeResource, type WithDeferred } from './safe-resource';
import { ownSettings } from './settings';
import { constructsOf, stacksIn } from './stack-tree';

export interface StackResult extends Findings {
  /** The safe resources, in the order of the tree. */
  readonly resources: readonly CheckedResource[];
  /** The raw resources under audit. */
  readonly audited: readonly CheckedResource[];
  /** The safe resources that were given `moveTo`, which are not among `resources`. */
  readonly movedAway: readonly CheckedResource[];
  readonly order: Order;
  /** The ConfigMaps and Secrets that stay, when they are renamed, until their users have the new name. */
  readonly createdBeforeDestroy: ReadonlySet<TerraformResource>;
  readonly addresses: Addresses;
  /** As plain data, with its resources in the same order. */
  readonly stack: Stack;
  readonly app: CheckedApp;
}

interface ReadStack extends StackContents {
  readonly reader: StackReader;
  readonly constructs: readonly IConstruct[];
  /** The first of the inputs are theirs. */
  readonly safe: readonly ReadResource[];
  readonly audited: readonly ReadResource[];
  readonly rawObjects: readonly RawObject[];
}

export interface AppOptions {
  /** The only stack whose result is wanted. Without it, what concerns several stacks is reported in one of them. */
  readonly only?: TerraformStack;
  /** For `only`, or else for every stack. The others are read without a trace. */
  readonly phase?: Phase;
}

function encoded(
  { resource, input, encode, after }: ReadResource,
  checked: CheckedInput,
  index: ObjectIndex,
): CheckedResource {
  const output = encode?.(checked, index) ?? { attributes: input.resource?.attributes ?? {} };
  return { resource, after, output, ...checked };
}

/**
 * An App as it stands, without running its Aspects. A stack is read when a result first needs it, and nothing here
 * notices a later change to the tree: make a new one for each synth.
 */
export class CheckedApp {
  constructor(
    private readonly root: IConstruct,
    private readonly options: AppOptions = {},
  ) {}

  /** The stacks at or below a construct. They are sorted by name, so that their order in the program changes nothing. */
  readonly stacksIn = oncePer((scope: IConstruct) =>
    stacksIn(scope).sort((a, b) => (a.node.path < b.node.path ? -1 : 1)),
  );

  /** The safe resources of every stack. */
  readonly resources = once(() => this.stacksIn(this.root).flatMap(this.resourcesOf));

  /** What `build` makes of this App, such as an index. It is built once for all the stacks. */
  shared<T>(build: (app: CheckedApp) => T): T {
    return this.built(build) as T;
  }

  /** Whether the findings of a construct above the stacks are reported in this one. */
  reportsFor(scope: IConstruct, stack: TerraformStack): boolean {
    return this.options.only !== undefined || this.stacksIn(scope)[0] === stack;
  }

  /** The CRDs that the App installs anywhere. */
  crds(): Crd[] {
    const clusters = this.stacksIn(this.root).flatMap((stack) => this.sourceOf(stack).clusters);
    return [...new Set(clusters.map(({ key }) => key))].flatMap(this.checker().crdsIn);
  }

  /** The stacks whose Namespaces and CRDs each stack needs. */
  readonly neededStacks = once((): Map<TerraformStack, Set<TerraformStack>> => {
    const stacks = this.stacksIn(this.root);
    if (stacks.length < 2) return new Map();
    const { relateStacks } = require('./order/stacks') as typeof import('./order/stacks');
    return relateStacks(
      this.resources(),
      stacks.flatMap((stack) => this.read(stack).rawObjects),
      this.creatorsOn,
    );
  });

  resultOf(stack: TerraformStack): StackResult {
    const { reader, constructs } = this.read(stack);
    const result = this.finish(stack);
    reportUnusedAcknowledgements(reader, constructs, this.stacksIn, (other) => {
      this.finish(other);
      return this.read(other).collector.used;
    });
    return { ...reader.collector.results(), ...result };
  }

  /** Some safe resources of a stack, with no finding, and none of the checks across objects. */
  checkAlone(stack: TerraformStack, resources: readonly IConstruct[]): CheckedResource[] {
    const reader = new StackReader(stack, 'final', this.clustersOf(stack));
    return reader.readResources(resources).map((read) => {
      const checked = this.checker().checkOne(read.input, reader.collector);
      return encoded(read, checked, new ObjectIndex(objectsOf(checked)));
    });
  }

  private readonly built = oncePer((build: (app: CheckedApp) => unknown) => build(this));
  private readonly hasOtherVersion = once(() =>
    (this.options.only
      ? [...this.options.only.node.scopes, ...constructsOf(this.options.only)]
      : this.root.node.findAll()
    ).some(hasForeignSymbol),
  );
  private readonly clustersOf = oncePer((stack: TerraformStack) => new StackClusters(stack));
  private readonly checker = once(() => new Checker(once(() => this.stacksIn(this.root).map(this.sourceOf))));

  private readonly sourceOf = oncePer((stack: TerraformStack): StackSource => ({
    clusters: this.clustersOf(stack).all(),
    read: () => this.read(stack),
  }));

  private readonly read = oncePer((stack: TerraformStack): ReadStack => {
    const { only, phase = 'final' } = this.options;
    const reader = new StackReader(stack, (only ?? stack) === stack ? phase : 'final', this.clustersOf(stack));
    const [above, constructs] = [stack.node.scopes.slice(0, -1), constructsOf(stack)];
    const reportedHere: WithDeferred[] = above.filter((scope) => this.reportsFor(scope, stack));
    for (const construct of reportedHere.concat(constructs)) {
      for (const { origin, finding } of construct[DEFERRED] ?? []) reportDeferred(reader.reporterFor(origin), finding);
    }
    const present = constructs.filter((construct) => !hasMovedAway(construct));
    const safe = reader.readResources(present);
    const audited = [...above, ...constructs].some((construct) => ownSettings(construct)?.audit !== undefined)
      ? (require('./audit') as typeof import('./audit')).readAudited(present, reader)
      : [];
    const inputs = [...safe, ...audited].map(({ input }) => input);
    const rawObjects = readRawObjects(present, reader.clusters);
    return { reader, constructs, safe, audited, inputs, rawObjects, collector: reader.collector };
  });

  private readonly resourcesOf = oncePer((stack: TerraformStack) => this.checked(stack, this.read(stack).safe, 0));

  /** `first` is their position among the stack's inputs. */
  private checked(stack: TerraformStack, resources: readonly ReadResource[], first: number): CheckedResource[] {
    const inputs = this.checker().check(this.sourceOf(stack));
    return resources.map((read, at) => {
      const checked = inputs[first + at] as CheckedInput;
      return encoded(read, checked, this.checker().writtenIndexOf(checked.cluster.key));
    });
  }

  private readonly stacksByCluster = once(() => {
    const uses = this.stacksIn(this.root).flatMap((stack) =>
      [...new Set(this.sourceOf(stack).clusters.map(({ key }) => key))].map((key) => ({ key, stack })),
    );
    return groupBy(uses, ({ key }) => key);
  });

  private readonly creatorsOn = oncePer((key: string): NamespaceCreators => {
    const stacks = this.stacksByCluster().get(key) ?? [];
    return namespaceCreatorsIn(
      stacks.flatMap(({ stack }) => this.resourcesOf(stack)).filter(({ cluster }) => cluster.key === key),
      stacks
        .flatMap(({ stack }) => this.read(stack).rawObjects)
        .filter(({ identity }) => identity.cluster?.key === key),
    );
  });

  /** The checks that need cdktf's constructs. */
  private readonly finish = oncePer((stack: TerraformStack): Omit<StackResult, keyof Findings> => {
    if (this.hasOtherVersion()) {
      throw new Error(
        'This App uses two versions of cdktf-safe-k8s, and neither can check what the other makes. ' +
          'Find them with "npm ls cdktf-safe-k8s". A package of constructs should have it as a peer dependency.',
      );
    }
    const { reader, constructs, safe, rawObjects } = this.read(stack);
    if (this.options.only === undefined) this.checker().startAllRenders();
    const resources = this.resourcesOf(stack);
    checkProviderEnvironment(reader, safe);
    const indexOf = ({ cluster }: CheckedResource): ObjectIndex => this.checker().indexOf(cluster.key);
    const ordered = orderResources({ stack, constructs, resources, rawObjects, indexOf, creatorsOn: this.creatorsOn });
    checkAddresses(constructs, resources);
    resources.forEach(checkCrdsUpgrade);
    const addresses = new Addresses(constructs, resources);
    const plain = readStack(stack, resources, addresses, reader.clusters, this);
    checkChanges(plain, resources, reader, constructs, this);
    const movedAway = this.checkAlone(stack, constructs.filter(isSafeResource).filter(hasMovedAway));
    const audited = this.checked(stack, this.read(stack).audited, safe.length);
    // This marks the acknowledgements that are used, which another stack may ask for.
    reader.collector.results();
    return { resources, audited, movedAway, ...ordered, addresses, stack: plain, app: this };
  });
}

/** Checks one stack among the others of its App. */
export function checkStack(stack: TerraformStack, phase: Phase = 'final'): StackResult {
  return new CheckedApp(stack.node.root, { only: stack, phase }).resultOf(stack);
}

/** For a look at some resources before the App is complete. */
export function checkAlone(stack: TerraformStack, resources: readonly TerraformResource[]): CheckedResource[] {
  return new CheckedApp(stack.node.root, { only: stack }).checkAlone(stack, resources);
}
