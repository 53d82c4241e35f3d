import { Checks, type KubeObject, SafeManifest } from 'cdktf-safe-k8s';
import type { ValueMap } from '../../../lib/core/value';
import { type Json, toJson } from '../../cluster/api';
import type { ControlPlane } from '../../cluster/control-plane';
import { Workspace } from '../../cluster/workspace';
import { findingsTogether } from '../library';
import { seededPicker } from '../mutants';
import { Batch, type Entry, type Failure } from './batch';
import { Editor } from './edits';
import { isValidEdit, kubectlDiff, leftovers } from './oracle';

export interface TripOptions {
  /** Namespaced objects of built-in kinds. Each takes turns at being created and edited. */
  readonly objects: readonly ValueMap[];
  /** Where edits find their values. */
  readonly examples: readonly ValueMap[];
  readonly minor: number;
  readonly seed: number;
  readonly edits: number;
  /** How many objects are edited in one apply. */
  readonly width: number;
  readonly onRound?: (steps: readonly Step[]) => void;
}

/** One creation or edit, and how it went. */
export interface Step {
  readonly kind: string;
  /** Undefined for a creation. */
  readonly edit?: string;
  readonly object: ValueMap;
  readonly failure?: Failure;
}

const DRAWS_FOR_AN_EDIT = 60;

/** The server also takes an edit after which no pod starts, and synth is right to refuse that. */
const canRun = (object: ValueMap): boolean => findingsTogether([object]).every(({ severity }) => severity !== 'error');

class Trips {
  private readonly batch: Batch;
  private readonly editor: Editor;
  private readonly waiting: ValueMap[];
  private live = new Map<string, ValueMap>();
  private named = 0;

  constructor(
    private readonly plane: ControlPlane,
    private readonly options: TripOptions,
  ) {
    const pick = seededPicker(options.seed);
    this.batch = new Batch(new Workspace(plane), (stack) => Checks.of(stack).targetKubernetes(`1.${options.minor}`));
    this.editor = new Editor(options.examples, options.minor, pick);
    const unshuffled = [...options.objects];
    this.waiting = options.objects.flatMap(() => unshuffled.splice(pick([...unshuffled.keys()]), 1));
  }

  /** Edits up to so many objects, creates others in place of those that have failed, and judges each change. */
  async round(edits: number): Promise<Step[]> {
    const changes = new Map<string, Step>();
    for (const [id, object] of this.live) {
      const step = changes.size < edits ? await this.validEdit(object) : undefined;
      if (step) changes.set(id, step);
    }
    for (let free = this.options.width - this.live.size; free > 0; free--) {
      const object = await this.nextValidObject();
      if (object) changes.set(`trip-${this.named}`, { kind: String(object.kind), object });
    }
    for (const [id, { object }] of changes) this.live.set(id, object);

    const entries = [...this.live].map(([id, object]): [string, Entry] => [
      id,
      (scope, provider) => new SafeManifest(scope, 'object', { manifest: object as KubeObject, provider }),
    ]);
    const { failures } = await this.batch.deploy(new Map(entries));
    await this.compare(changes, failures);
    const steps = [...this.live].flatMap(([id, object]) => {
      const step = changes.get(id) ?? (failures.has(id) && { kind: String(object.kind), object, edit: 'no change' });
      return step ? { ...step, failure: failures.get(id) } : [];
    });
    this.live = new Map([...this.live].filter(([id]) => !failures.has(id)));
    return steps;
  }

  private async compare(changes: ReadonlyMap<string, Step>, failures: Map<string, Failure>): Promise<void> {
    const applied = [...changes].filter(([id]) => !failures.has(id));
    // kubectl can't merge a list whose key is written as '' or null into the stored one, and would fail for all.
    const mergeable: ValueMap[] = [];
    for (const [, { object }] of applied) if ((await this.plane.api.dryRun(object)).ok) mergeable.push(object);
    const diffs = await kubectlDiff(this.plane, mergeable);
    for (const [id, { kind, object }] of applied) {
      const detail = diffs.get(`${kind}/${id}`) ?? (await leftovers(this.plane.api, object)).join('\n');
      if (detail !== '') failures.set(id, { stage: 'comparison', detail });
    }
  }

  private async validEdit(object: ValueMap): Promise<Step | undefined> {
    for (let draw = 0; draw < DRAWS_FOR_AN_EDIT; draw++) {
      const edit = this.editor.edit(object);
      if (edit && canRun(edit.object) && (await isValidEdit(this.plane.api, edit.object))) {
        return { kind: String(object.kind), object: edit.object, edit: edit.description };
      }
    }
    return undefined;
  }

  private async nextValidObject(): Promise<ValueMap | undefined> {
    for (let original = this.waiting.shift(); original !== undefined; original = this.waiting.shift()) {
      const metadata: Json = { ...(original.metadata as Json), name: `trip-${++this.named}`, namespace: 'default' };
      const object = { ...original, metadata };
      if (!(await this.plane.api.dryRun(object)).ok) continue;
      // A second copy would ask for the same port or address.
      if (!/"(nodePort|healthCheckNodePort)":|"clusterIP":"\d/.test(toJson(object))) this.waiting.push(original);
      return object;
    }
    return undefined;
  }
}

/** Creates objects through Terraform and edits them, round after round, until there have been enough edits. */
export async function runTrips(plane: ControlPlane, options: TripOptions): Promise<Step[]> {
  const trips = new Trips(plane, options);
  const steps = await trips.round(0);
  options.onRound?.(steps);
  for (let left = options.edits; left > 0;) {
    const round = await trips.round(left);
    const edits = round.filter(({ edit }) => edit !== undefined).length;
    steps.push(...round);
    options.onRound?.(round);
    left = edits === 0 ? 0 : left - edits;
  }
  return steps;
}
