/** What a change to a `helm_release` does to its objects. */
import { ProgramError } from '../../core/programs';
import { withValueAt } from '../../core/rewrite';
import { Unknown } from '../../core/unknown';
import { fingerprint, isMap, unknownsIn, type Value, valueAt, type ValueMap } from '../../core/value';
import { RESOURCE_POLICY } from '../../helm/marks';
import { describeObject, identify, seemsClusterScoped } from '../../kubernetes/identity';
import { isBuiltinGroup } from '../../kubernetes/kind';
import { OBJECTS_RELEASE } from '../../providers/helm/objects-chart';
import { counted } from '../../report/words';
import { builtinKind } from '../../schema/builtin';
import { inBatches, type Kubectl, type NamedObject } from '../kubectl';
import { asHelmSends, NOT_SUPERSEDED, readRecords, releaseKey, releaseOf, type ReleaseRecord } from '../release-record';
import { findChartSecrets } from './chart-secrets';
import { merged } from './fields';
import { comparable, keyOf, type PlannedObject } from './objects';
import type { Action } from './plan';
import { withoutRandomValues } from './random-values';
import { VALUES, withKnownValues } from './release-values';
import { chartOnDisk, type ChartPlaces, downloadChart, type Render, render } from './render';
import type { Secrets } from './secrets';

export interface PlannedRelease {
  readonly action: Action;
  readonly before?: ValueMap;
  readonly after?: ValueMap;
  /** It has `set_wo`, whose values are in no plan. */
  readonly hasWriteOnlyValues: boolean;
  /** Its `values` in the stack's configuration. */
  readonly configuredValues?: Value;
}

export interface ReleaseObjects {
  readonly objects: readonly PlannedObject[];
  readonly notes: readonly string[];
  readonly refusal?: string;
  /** Some values were missing from the render. */
  readonly isPartial?: boolean;
}

/** The chart fails with the plan's values. */
export class RenderError extends Error {}

export const releaseName = (attributes: ValueMap): string => releaseKey(releaseOf(attributes));
const byKey = (objects: readonly ValueMap[]): Map<string, ValueMap> =>
  new Map(objects.map((each) => [keyOf(each), each]));

/** As Helm sends it, for which the scope of its kind must be known. */
async function asSent(kubectl: Kubectl, rendered: ValueMap, attributes: ValueMap): Promise<ValueMap> {
  const [release, id] = [releaseOf(attributes), identify(rendered)];
  const { apiVersion = 'v1', kind = '', namespace = release.namespace } = id;
  const served =
    builtinKind(apiVersion, kind) ?? (await kubectl.resources(apiVersion)).find((api) => api.kind === kind);
  const isNamespaced = served?.namespaced ?? !seemsClusterScoped(id);
  return asHelmSends(comparable(rendered), release, isNamespaced ? namespace : undefined);
}

/** What Helm's patch makes of a live object. */
function patched(live: ValueMap, wanted: ValueMap, last: ValueMap | undefined): ValueMap {
  const { group = '', kind } = identify(wanted);
  const object = merged(live, wanted, last, !isBuiltinGroup(group) || kind === 'CustomResourceDefinition');
  // A patch of a strategy drops the defaults of the old one.
  const strategy = kind === 'Deployment' ? valueAt(wanted, 'spec', 'strategy') : undefined;
  if (!isMap(strategy) || strategy.type !== 'Recreate') return object;
  return withValueAt(object, ['spec', 'strategy'], strategy) as ValueMap;
}

/** The objects of the revision that Helm will compare with. */
function installedObjects(kubectl: Kubectl, records: readonly ReleaseRecord[], attributes = {}): Promise<ValueMap[]> {
  const current = records.findLast(({ status }) => status === 'deployed') ?? records.at(-1);
  return inBatches(current?.objects ?? [], (object) => asSent(kubectl, object, attributes));
}

const isKept = (object: ValueMap): boolean =>
  /^\s*keep\s*$/i.test(String(valueAt(object, 'metadata', 'annotations', RESOURCE_POLICY)));

/** Where a release is read and rendered. */
interface Place extends ChartPlaces {
  readonly kubectl: Kubectl;
  readonly secrets: Secrets;
}

/** `again` is a second render, which differs in what is random. */
async function renderToCompare(
  after: ValueMap,
  place: Place,
  { isUpgrade, isCompared }: { isUpgrade: boolean; isCompared: boolean },
): Promise<Render & { chart: string; again: Map<string, ValueMap> }> {
  const { kubectl, cwd } = place;
  const wanted = { ...after, version: after.version instanceof Unknown ? null : (after.version ?? null) };
  const chart = chartOnDisk(wanted, place) ?? (await downloadChart(wanted, cwd));
  const rendered = async (): Promise<Render> => {
    const result = await render(kubectl, after, { chart, cwd, isUpgrade });
    const send = (object: ValueMap): Promise<ValueMap> => asSent(kubectl, object, after);
    return { ...result, objects: await inBatches(result.objects, send), hooks: await inBatches(result.hooks, send) };
  };
  // The chart behind viaHelm prints its values as they are.
  const mayDraw = isCompared && after.chart !== OBJECTS_RELEASE.chart;
  const [first, second] = await Promise.all([rendered(), mayDraw ? rendered() : undefined]);
  return { ...first, chart, again: byKey((second ?? first).objects) };
}

/** By the keys of the objects that were asked for. */
async function liveObjects(kubectl: Kubectl, objects: readonly ValueMap[]): Promise<Map<string, ValueMap>> {
  const named = objects.map((object) => ({ key: keyOf(object), id: identify(object) as NamedObject }));
  const found = await kubectl.find(named.filter(({ id }) => id.apiVersion && id.kind && id.name));
  return new Map(found.flatMap(({ key, live }) => (live ? [[key, comparable(live)] as const] : [])));
}

/** What Helm does to one rendered object. `last` is that of the installed revision. */
function planObject(
  wanted: ValueMap,
  { live, last }: { live?: ValueMap; last?: ValueMap },
  { isUpgrade, isPartial }: { isUpgrade: boolean; isPartial: boolean },
): PlannedObject | undefined {
  const create = isPartial ? undefined : { command: ['create'], object: wanted, mayExist: true };
  if (live === undefined) return { action: 'create', after: wanted, request: create };
  if (!isUpgrade && last && !isKept(last)) return { action: 'replace', before: last, after: wanted, request: create };
  // Helm leaves a CRD of crds/ as it finds it.
  if (!isUpgrade && wanted.kind === 'CustomResourceDefinition') return undefined;
  const sent = patched(live, wanted, last);
  const isChanged = fingerprint(sent) !== fingerprint(live);
  const request = isChanged && !isPartial ? { command: ['replace'], object: sent, live } : undefined;
  if (last === undefined) return { action: 'adopt', before: live, after: sent, request };
  // Without a dry run, the two renders are compared: the live object spells its values in the server's way.
  return { action: 'update', before: isChanged ? last : wanted, after: wanted, request };
}

export async function releaseObjects(release: PlannedRelease, place: Place): Promise<ReleaseObjects> {
  const [{ action, before, after: planned, hasWriteOnlyValues }, { kubectl, secrets }] = [release, place];
  const removal = (object: ValueMap): PlannedObject => ({
    action: isKept(object) ? 'forget' : 'delete',
    before: object,
    release: releaseName(before ?? {}),
  });
  const records = before ? await readRecords(kubectl, releaseOf(before), NOT_SUPERSEDED) : [];
  const installed = await installedObjects(kubectl, records, before);
  if (planned === undefined) {
    if (before) findChartSecrets({ attributes: [before], records, chart: chartOnDisk(before, place) }, secrets);
    return { objects: installed.map(removal), notes: [] };
  }

  const isPartial = hasWriteOnlyValues || VALUES.some((name) => unknownsIn(planned[name]).length > 0);
  const isUpgrade = before !== undefined && action !== 'replace';
  const after = withKnownValues(planned, before, release.configuredValues);
  const isCompared = before !== undefined || after.take_ownership === true;
  const result = await renderToCompare(after, place, { isUpgrade, isCompared }).catch((error: unknown) => {
    const isChartsFault = error instanceof ProgramError && /execution error|template: |parse error/.test(error.message);
    throw isChartsFault && !isPartial ? new RenderError(error.message) : error;
  });
  const { objects: rendered, chart, again, hooks, refusal } = result;
  const attributes = before ? [before, after] : [after];
  findChartSecrets({ attributes, records, chart, rendered: [...rendered, ...hooks] }, secrets);
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: releaseOf(after).namespace } };
  const namespaces = after.create_namespace === true && !isUpgrade ? [namespace] : [];
  const [old, live] = [byKey(installed), await liveObjects(kubectl, [...namespaces, ...rendered])];
  for (const object of live.values()) secrets.addObject(object);

  const isRandom = (object: ValueMap, ...path: string[]): boolean =>
    fingerprint(valueAt(object, ...path)) !== fingerprint(valueAt(again.get(keyOf(object)) ?? object, ...path));
  const objects = rendered.flatMap((object) => {
    const key = keyOf(object);
    const wanted = withoutRandomValues(object, again.get(key), old.get(key)) as ValueMap;
    const change = planObject(wanted, { live: live.get(key), last: old.get(key) }, { isUpgrade, isPartial });
    const facts = { hasRandomTemplate: isRandom(object, 'spec', 'template'), hasUnknownSecrets: hasWriteOnlyValues };
    return change ? { ...change, ...facts, release: releaseName(after) } : [];
  });
  const random = rendered.filter((object) => old.has(keyOf(object)) && isRandom(object)).length;
  const hookNames = hooks.map((hook) => describeObject({ ...identify(hook), namespace: undefined }));
  const staying = byKey(rendered);
  return {
    objects: [
      ...installed.filter((object) => !staying.has(keyOf(object))).map(removal),
      ...namespaces.flatMap((each) => (live.has(keyOf(each)) ? [] : ({ action: 'create', after: each } as const))),
      ...objects,
      ...(isPartial ? [] : hooks).map((object): PlannedObject => {
        const request = { command: ['create'], object, mayExist: true };
        return { action: 'create', after: object, release: releaseName(after), request, isHook: true };
      }),
    ],
    notes: [
      ...(hooks.length > 0 ? [`Its hooks run: ${secrets.inName(hookNames.join(', '))}.`] : []),
      ...(random > 0
        ? [`The chart draws random values anew in ${counted(random, 'object')}. Those are not shown.`]
        : []),
    ],
    refusal: isPartial ? undefined : refusal,
    isPartial,
  };
}
