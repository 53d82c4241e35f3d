/** Checks the stacks of an App cluster by cluster. Each step runs once, and only when a stack's result needs it. */
import { groupBy } from '../core/group-by';
import { once, oncePer } from '../core/once';
import { type Cluster, compareClusters, UNNAMED_CLUSTER } from '../kubernetes/cluster';
import type { DeclaredObject } from '../rules/checked-object';
import { helmChecks } from '../rules/helm/lazy';
import { checkPlanOrder } from '../rules/providers';
import { ObjectIndex } from '../rules/wiring/object-index';
import { type Crd, readCrd } from '../schema/crd';
import { crdsOfChart, startRenders } from './check-chart';
import { checkInput } from './check-input';
import type { CheckedInput } from './check-resource';
import { checkTogether } from './check-together';
import type { FindingCollector } from './finding-collector';
import type { Input } from './input';
import { objectsOf } from './objects-of';
import { runCustomRules } from './run-custom-rules';

/** What one stack creates. */
export interface StackContents {
  readonly inputs: readonly Input[];
  /** What the providers' own resources create. No rule runs on it, unless an audit has made an input of it too. */
  readonly rawObjects: readonly DeclaredObject[];
  readonly collector: FindingCollector;
}

export interface StackSource {
  /** Those that its inputs go to, and perhaps more. */
  readonly clusters: readonly Cluster[];
  /** It must give the same each time. */
  readonly read: () => StackContents;
}

const isAudited = ({ resource }: Input): boolean => resource?.raw === true;
const clusterKeyOf = ({ cluster = UNNAMED_CLUSTER }: Input): string => cluster.key;

const crdsOf = (input: Input): Crd[] => [
  ...(input.objects ?? []).flatMap(({ object }) => readCrd(object) ?? []),
  ...crdsOfChart(input),
];

const possibleObjects = (): typeof import('./possible-objects') => require('./possible-objects');

/** The methods take a cluster by its key. */
export class Checker {
  /** The order of the stacks decides which of two objects a clash is reported on. */
  constructor(private readonly stacks: () => readonly StackSource[]) {}

  private readonly clusters = once(() => {
    const clusters = new Map<string, { readonly cluster: Cluster; readonly stacks: Set<StackSource> }>();
    for (const stack of this.stacks()) {
      for (const cluster of stack.clusters) {
        const entry = clusters.get(cluster.key) ?? { cluster, stacks: new Set() };
        clusters.set(cluster.key, entry);
        entry.stacks.add(stack);
      }
    }
    return clusters;
  });

  /** A stack's inputs in their order, after every check. Its collector then holds all its findings. */
  check(stack: StackSource): readonly CheckedInput[] {
    for (const input of stack.read().inputs) this.startRendersIn(clusterKeyOf(input));
    const checked = this.checkEach(stack);
    for (const key of new Set(checked.map(({ cluster }) => cluster.key))) this.indexOf(key);
    return checked;
  }

  /** For a caller that will check every stack. `check` starts only the renders of a stack's own clusters. */
  readonly startAllRenders = once(() => {
    try {
      startRenders(this.stacks().flatMap((stack) => stack.read().inputs));
    } catch {
      // The check of the stack that can't be read throws again, and the others go on.
    }
  });

  /** Runs the checks that need nothing of other inputs but their CRDs. */
  checkOne(input: Input, collector: FindingCollector): CheckedInput {
    const key = clusterKeyOf(input);
    // An audit must leave the output as it is, so what it reads is unknown to the other inputs.
    const known = (): readonly Crd[] => (isAudited(input) ? this.crdsWithAudited(key) : this.crdsIn(key));
    return checkInput(input, { known, possible: () => this.possibleCrds(key) }, collector);
  }

  /** The objects of a cluster, after the checks across them. It has those of charts, and no raw ones. */
  readonly indexOf = oncePer((key: string): ObjectIndex => {
    const inputs = this.checkedIn(key);
    const { index, withAudited } = checkTogether(inputs, this.rawIn(key), () => {
      const own = possibleObjects().besideIndex(inputs, this.rawIn(key));
      const near = new Set(this.perhapsSameAs(key));
      return { own, elsewhere: near.size > 0 ? { objects: this.allObjects(), clusters: near } : undefined };
    });
    const raw = groupBy(this.rawIn(key), ({ stack }) => stack);
    for (const [stack, ofStack] of groupBy(inputs, ({ input }) => input.stack)) {
      checkPlanOrder(ofStack.flatMap(objectsOf), raw.get(stack) ?? []);
    }
    for (const input of inputs) runCustomRules(input, withAudited);
    return index;
  });

  readonly crdsIn = oncePer((key: string): readonly Crd[] => [
    ...this.inputsIn(key).flatMap((input) => (isAudited(input) ? [] : crdsOf(input))),
    ...this.rawIn(key).flatMap(({ normalised }) => readCrd(normalised) ?? []),
  ]);

  /** As `indexOf`, with each reference to a name left as it is. The output rests on this one. */
  readonly writtenIndexOf = oncePer((key: string): ObjectIndex => {
    const index = this.indexOf(key);
    const written = this.checkedIn(key).flatMap((checked) => (isAudited(checked.input) ? [] : objectsOf(checked)));
    return written.every((each, at) => each === index.all[at]) ? index : new ObjectIndex(written);
  });

  private readonly startRendersIn = oncePer((key: string) => startRenders(this.inputsIn(key)));

  /** The other clusters that may be this one. */
  private readonly perhapsSameAs = oncePer((key: string): string[] => {
    const { cluster = UNNAMED_CLUSTER } = this.clusters().get(key) ?? {};
    const all = [...this.clusters().values()].map((other) => other.cluster);
    return all.filter((other) => compareClusters(cluster, other) === 'unknown').map((other) => other.key);
  });

  private readonly checkEach = oncePer((stack: StackSource): readonly CheckedInput[] => {
    const { inputs, collector } = stack.read();
    const checked = inputs.map((input) => this.checkOne(input, collector));
    if (checked.some(({ chart }) => chart)) helmChecks().checkHelmPresent(checked);
    return checked;
  });

  private readonly crdsWithAudited = oncePer((key: string) => [
    ...this.inputsIn(key).filter(isAudited).flatMap(crdsOf),
    ...this.crdsIn(key),
  ]);

  private readonly possibleCrds = oncePer((key: string) => this.perhapsSameAs(key).flatMap(this.crdsIn));

  private readonly allObjects = once(() =>
    possibleObjects().indexAll([...this.clusters().keys()].map((key) => [this.checkedIn(key), this.rawIn(key)])),
  );

  private readonly rawIn = oncePer((key: string) =>
    this.sourcesOf(key).flatMap((stack) =>
      stack.read().rawObjects.filter(({ identity }) => identity.cluster?.key === key),
    ),
  );

  private sourcesOf(key: string): StackSource[] {
    return [...(this.clusters().get(key)?.stacks ?? [])];
  }

  private inputsIn(key: string): Input[] {
    return this.sourcesOf(key).flatMap((stack) => stack.read().inputs.filter((input) => clusterKeyOf(input) === key));
  }

  private checkedIn(key: string): CheckedInput[] {
    return this.sourcesOf(key).flatMap((stack) => this.checkEach(stack).filter(({ cluster }) => cluster.key === key));
  }
}
