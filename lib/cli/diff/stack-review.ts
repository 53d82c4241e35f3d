/** Works out the diff of one stack. What can't be asked of the cluster is listed, and the rest is still shown. */
import { groupBy } from '../../core/group-by';
import { MissingProgramError, ProgramError } from '../../core/programs';
import { Unknown } from '../../core/unknown';
import { valueAt, type ValueMap } from '../../core/value';
import { remoteChartOf } from '../../helm/chart/remote-chart';
import type { ProjectFolder } from '../../project/folder';
import { counted } from '../../report/words';
import { CommandError } from '../command-error';
import { appliedThrough, findDrift } from '../drift';
import { describeDrift } from '../drift/describe';
import type { Drift } from '../drift/drift';
import { inBatches } from '../kubectl';
import { progress } from '../output';
import type { StackFolder } from '../terraform';
import { fieldChanges, nameOf, objectChange, type ReleaseChange, type Remark, type StackDiff } from './changes';
import type { Clusters } from './clusters';
import type { DryRun, Verdict } from './dry-run';
import { describeName } from './formats';
import { comparable, keyOf, type PlannedObject, plannedObjects } from './objects';
import {
  type Action,
  actionOf,
  hasWriteOnlyValues,
  type Plan,
  plannedAttributes,
  providerOf,
  type ResourceChange,
} from './plan';
import { mergedValues } from './release-values';
import { releaseName, releaseObjects, RenderError } from './releases';
import { explainError, type PlanResult } from './run-plan';
import { Secrets } from './secrets';

const LONGEST_MESSAGE = 1000;
const MOST_NAMED = 3;
const LACKS_VALUES = 'No dry run. Some values are known only to the apply, so more may change than is shown.';

/** The cluster, a chart or a program is out of reach. Any other error is a fault of ours. */
function reasonOf(error: unknown): string {
  if (error instanceof CommandError || error instanceof ProgramError || error instanceof MissingProgramError) {
    return error.message;
  }
  throw error;
}

function describeChart(before: ValueMap | undefined, after: ValueMap | undefined): string {
  const remote = remoteChartOf({ props: { ...(after ?? before), version: '' } });
  const name = remote?.name ?? valueAt(before, 'metadata', 'chart');
  const versions = [before?.version, after?.version].filter((version) => typeof version === 'string');
  return `${typeof name === 'string' ? name : 'chart'} ${[...new Set(versions)].join(' → ')}`.trim();
}

export class StackReview {
  /** With those of releases, once `readReleases` has run. */
  readonly objects: PlannedObject[] = [];
  private readonly plan: Plan;
  private readonly secrets: Secrets;
  private readonly resources: { action: Action; address: string }[] = [];
  private readonly releases: ReleaseChange[] = [];
  private readonly drift: Drift[] = [];
  private readonly unchecked: Remark[] = [];
  private readonly refusals: Remark[] = [];
  private readonly renderErrors: Remark[] = [];
  private readonly verdicts = new Map<PlannedObject, Verdict>();

  constructor(
    private readonly stack: StackFolder,
    private readonly result: PlanResult,
    private readonly clusters: Clusters,
    private readonly folder: ProjectFolder | undefined,
  ) {
    this.plan = result.plan;
    this.secrets = new Secrets(this.plan);
    for (const resource of this.plan.resource_changes ?? []) {
      const action = actionOf(resource);
      if (action === undefined || resource.type === 'terraform_data' || resource.type === 'helm_release') continue;
      const objects = plannedObjects(resource);
      if (objects === undefined) this.resources.push({ action, address: this.secrets.inName(resource.address) });
      const provider = providerOf(this.plan, resource);
      this.objects.push(...(objects ?? []).map((object) => ({ ...object, provider })));
    }
  }

  async readReleases(): Promise<void> {
    const changing = (this.plan.resource_changes ?? []).filter(
      (each) => each.type === 'helm_release' && actionOf(each),
    );
    for (const { change, objects } of await inBatches(changing, (resource) => this.readRelease(resource))) {
      this.releases.push(change);
      this.objects.push(...objects);
    }
  }

  async findDrift(): Promise<void> {
    const staying = (this.plan.resource_changes ?? []).filter(
      ({ mode, type, change }) =>
        mode === 'managed' && change.after && /^(kubernetes_manifest|helm_release)$/.test(type),
    );
    const driftOf = async ([provider, resources]: [string | undefined, ResourceChange[]]): Promise<Drift[]> => {
      const state = resources.flatMap(({ type, change: { before } }) => (before ? { type, values: before } : []));
      const declared = this.clusters.declared(this.stack, this.plan, provider, resources);
      if (declared.length === 0) return [];
      // With no state there may be no cluster yet, and all that can be amiss is an install that was cut off.
      const isNew = state.length === 0;
      try {
        const kubectl = await this.clusters.kubectlFor(this.stack, this.plan, provider);
        return await findDrift(kubectl, appliedThrough({ resources: declared }, state));
      } catch (error) {
        const message = `Changes by hand are not shown. ${this.masked(reasonOf(error))}`;
        if (!isNew && !this.unchecked.some((each) => each.message === message)) this.unchecked.push({ message });
        return [];
      }
    };
    const byProvider = groupBy(staying, (resource) => providerOf(this.plan, resource));
    this.drift.push(...(await Promise.all([...byProvider].map(driftOf))).flat());
  }

  async dryRun(dryRun: DryRun): Promise<void> {
    const sent = this.objects.filter(({ request }) => request);
    if (sent.length > 0) progress(`Trying ${counted(sent.length, 'object')} of ${this.stack.name} in a dry run`);
    const tryOn = async ([provider, objects]: [string | undefined, PlannedObject[]]): Promise<void> => {
      const verdicts = await this.clusters
        .kubectlFor(this.stack, this.plan, provider)
        .then((kubectl) => dryRun.verdicts(kubectl, objects))
        .catch((error: unknown) =>
          objects.map((each) => [each, { outcome: 'unchecked', reason: reasonOf(error) }] as const),
        );
      for (const [object, verdict] of verdicts) this.verdicts.set(object, verdict);
    };
    await Promise.all([...groupBy(sent, ({ provider }) => provider)].map(tryOn));
  }

  /** With `createsMore`, a chart that fails is no refusal: the apply may first create what its `lookup` misses. */
  toDiff(createsMore: boolean): StackDiff {
    // This comes first, since it finds more secrets.
    const drift = describeDrift(this.drift, this.secrets, { cwd: this.stack.path, folder: this.folder });
    const [refusals, skipped] = [[...this.refusals], [] as { name: string; reason: string }[]];
    for (const object of this.objects) {
      const verdict = this.verdicts.get(object);
      if (verdict === undefined || verdict.outcome === 'accepted') continue;
      const name = describeName(nameOf(object.after ?? {}, this.secrets, object));
      const quoted = [object.before ?? {}, object.after ?? {}, object.request?.object ?? {}];
      if (verdict.outcome === 'refused')
        refusals.push({ subject: name, message: this.masked(verdict.message, ...quoted) });
      else skipped.push({ name, reason: this.masked(verdict.reason, ...quoted) });
    }
    const withoutDryRun = [...groupBy(skipped, ({ reason }) => reason)].map(([reason, all]) => ({
      subject: all.length > MOST_NAMED ? counted(all.length, 'object') : all.map(({ name }) => name).join(', '),
      message: `No dry run. ${reason}`,
    }));
    const adopted = new Set(this.objects.filter(({ action }) => action === 'adopt').map(({ after }) => keyOf(after)));
    return {
      stack: this.stack.name,
      objects: this.objects
        .filter(({ action, before, isHook }) => !isHook && (action !== 'forget' || !adopted.has(keyOf(before))))
        .flatMap((object) => objectChange(this.asStored(object), this.secrets) ?? []),
      releases: this.releases,
      resources: this.resources,
      drift,
      unchecked: [...this.unchecked, ...(createsMore ? this.renderErrors : []), ...withoutDryRun],
      refusals: [...(createsMore ? [] : this.renderErrors), ...refusals, ...this.planErrors('refusals')],
      stops: this.planErrors('stops'),
      errors: this.planErrors('errors'),
    };
  }

  /** The dry run's answer has the server's defaults and spelling, so it compares with the live object exactly. */
  private asStored(object: PlannedObject): PlannedObject {
    const [verdict, live] = [this.verdicts.get(object), object.request?.live];
    const stored = verdict?.outcome === 'accepted' ? verdict.stored : undefined;
    return live && stored ? { ...object, before: live, after: comparable(stored) } : object;
  }

  private masked(message: string, ...objects: ValueMap[]): string {
    const text = this.secrets.inMessage(message, ...objects);
    return text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}…` : text;
  }

  /** A resource and its entry in a list of protected objects may fail alike. */
  private planErrors(list: 'stops' | 'refusals' | 'errors'): Remark[] {
    const errors = this.result.errors.map(explainError).filter((error) => error.list === list);
    const distinct = new Map(errors.map((error) => [`${error.subject} ${error.message}`, error]));
    // An object's name is hidden as it is elsewhere, so that the consent can be copied.
    const hide = (text: string): string => (list === 'stops' ? this.secrets.inName(text) : this.masked(text));
    return [...distinct.values()].map(({ subject, message }) => ({
      subject: subject && this.secrets.inName(subject),
      message: hide(message),
    }));
  }

  private async readRelease(resource: ResourceChange): Promise<{ change: ReleaseChange; objects: PlannedObject[] }> {
    const { stack, plan, secrets, folder } = this;
    const action = actionOf(resource) ?? 'update';
    const [before, after] = [resource.change.before ?? undefined, plannedAttributes(resource)];
    const [release, provider] = [secrets.inName(releaseName(after ?? before ?? {})), providerOf(plan, resource)];
    const chart = secrets.inName(describeChart(before, after));
    const change = { action, release, provider: provider?.split('.')[1], chart, fields: [], notes: [] };
    const subject = `release ${release}`;
    if (action === 'forget') return { change, objects: [] };
    progress(`Reading the ${subject}`);
    try {
      if ([after?.name, after?.namespace].some((name) => name instanceof Unknown)) {
        throw new CommandError('Its name is known only after the apply.');
      }
      const kubectl = await this.clusters.kubectlFor(stack, plan, provider);
      const block = resource.module_address
        ? undefined
        : valueAt(this.result.configuration?.(), 'resource', 'helm_release');
      const configuredValues = valueAt(block, resource.name, 'values');
      const { objects, notes, refusal, isPartial } = await releaseObjects(
        { action, before, after, hasWriteOnlyValues: hasWriteOnlyValues(plan, resource), configuredValues },
        { kubectl, cwd: stack.path, folder, secrets },
      );
      if (refusal) this.refusals.push({ subject, message: this.masked(refusal) });
      if (isPartial) this.unchecked.push({ subject, message: LACKS_VALUES });
      return { change: { ...change, notes }, objects: objects.map((object) => ({ ...object, provider })) };
    } catch (error) {
      if (error instanceof RenderError)
        this.renderErrors.push({ subject, message: `Its chart fails: ${this.masked(error.message)}` });
      else this.unchecked.push({ subject, message: `Its objects are not shown. ${this.masked(reasonOf(error))}` });
      const isKnown = before && after && ![after.values].flat().some((document) => document instanceof Unknown);
      const values = (attributes: ValueMap): ValueMap => ({ values: mergedValues(attributes) });
      return {
        change: { ...change, fields: isKnown ? fieldChanges(values(before), values(after), secrets) : [] },
        objects: [],
      };
    }
  }
}
