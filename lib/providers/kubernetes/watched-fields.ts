/**
 * Server-side apply never removes what another manager has added to a map or a list with keys, and the provider then
 * fails on the difference. So the plan looks at who owns what there, and computes such a field while that lasts.
 */
import { formatPath, isWithin, type Path } from '../../core/path';
import { isUnknownKey } from '../../core/unknown';
import { isMap, put, type Value, valueAt, type ValueMap } from '../../core/value';
import type { Kind } from '../../kubernetes/kind';
import { innerSchema, propertiesOf } from '../../schema/inner-schema';
import { isMerged } from '../../schema/list-keys';
import type { Schema } from '../../schema/schema';
import { beyondOwnFields, displacedItems, fromOtherItems } from './carried-over';
import { IDENTIFIER } from './provider-manifest';
import { isOpen, isSchemaless, providerType } from './provider-type';
import { type Rivals, rivalsOf } from './rivals';

export interface WatchedField extends Omit<Rivals, 'names'> {
  /**
   * - `additions`: computed, with a warning, while another manager has a key in it.
   * - `additions by hand`: likewise, but only for a person's. With no schema it may be a struct that a controller fills.
   * - `free-form`: the plan stops while another manager has a key in it. The provider fails on that, computed or not.
   * - `edits`: only a warning, for a key that a person has written.
   * - `autoscaler`: computed while a controller owns it through the scale subresource.
   * - `swaps`: the plan stops while a person has one of `keys`, or anyone has another of the `sources`.
   * - `rewrites`: a list without keys, which a person owns as a whole after any edit.
   */
  readonly watch: 'additions' | 'additions by hand' | 'free-form' | 'edits' | 'autoscaler' | 'swaps' | 'rewrites';
  /** As `computed_fields` takes it. */
  readonly field: string;
  /** The way to it in `managedFields`. */
  readonly owned: readonly string[];
  /** The keys there that are no cause for a warning. For `autoscaler`, `swaps` and `rewrites`, those that are watched. */
  readonly keys: readonly string[];
  /** For `env` and `volumes`: the field from which the item of each key takes its content. It may have only one. */
  readonly sources?: readonly string[];
  /** For a list: the expressions of `carried-over.ts`, for while it is not computed, and while it is. */
  readonly carriedOver?: string;
  readonly displaced?: string;
}

/** The managers of the tools with which people edit objects. Lens sends the name of its HTTP client, and a web console the browser's. */
export const BY_HAND = /^(kubectl|oc|k9s|curl|dashboard|headlamp|node-fetch|Mozilla|GoogleCloudConsole)\b/i;

/** No plan should read a Secret or a large CRD twice, and nobody can add to the others. */
const NOT_WATCHED = /\.(Secret|CustomResourceDefinition|Job|Pod|PersistentVolume(Claim)?)$/;

/** What `kubectl set` writes to a container. The provider takes it as it comes where the manifest has none. */
const SET_BY_KUBECTL: readonly Path[] = [['env'], ['resources', 'limits'], ['resources', 'requests']];

const asKey = (name: string | number): string => `f:${name}`;

/** As `managedFields` spell it. Undefined where it holds a token. */
function keyOfItem(item: Value, list: Schema): string | undefined {
  const names = list['x-kubernetes-list-map-keys'];
  if (list['x-kubernetes-list-type'] === 'set' || !Array.isArray(names)) {
    return typeof item === 'string' ? `v:${JSON.stringify(item)}` : undefined;
  }
  const key: ValueMap = {};
  for (const name of names.length > 1 ? (names as string[]).toSorted() : (names as string[])) {
    const value = valueAt(item, name) ?? innerSchema(innerSchema(list, 0), name)?.default;
    if (typeof value === 'object' || typeof value === 'bigint') return undefined;
    if (value !== undefined) put(key, name, value);
  }
  return `k:${JSON.stringify(key)}`;
}

const HAS_ONE_SOURCE = new Set(['core.v1.EnvVar', 'core.v1.Volume']);

function sourceOf(item: Value): string {
  const source = isMap(item) ? Object.keys(item).find((key) => key !== 'name') : undefined;
  return source === undefined ? '' : `f:${source}`;
}

/** Without a CRD, any list may have keys, and `name` is the usual one. */
const ANY_LIST: Schema = { 'x-kubernetes-list-map-keys': ['name'] };

interface Place {
  readonly field: string;
  readonly owned: readonly string[];
  /** It is computed for a webhook's sake. An edit is then merged with the live object, so only a swap can fail it. */
  readonly isMutated: boolean;
}

class Watcher {
  readonly found: WatchedField[] = [];

  constructor(
    private readonly computed: ReadonlySet<string>,
    private readonly mutated: ReadonlySet<string>,
    private readonly hasSchema: boolean,
  ) {}

  visit(value: Value, schema: Schema | undefined, around: Place): void {
    if (this.computed.has(around.field)) return;
    const place = this.mutated.has(around.field) ? { ...around, isMutated: true } : around;
    if (isMap(value)) this.map(value, schema, place);
    if (!Array.isArray(value)) return;
    const isKeyed = schema !== undefined && isMerged(schema);
    if (!isKeyed) this.listWithoutKeys(value, schema, place);
    if (isKeyed || !this.hasSchema) this.list(value, schema ?? ANY_LIST, place);
  }

  private additions({ field, owned, isMutated }: Place, keys: string[], more?: Partial<WatchedField>): void {
    if (!isMutated)
      this.found.push({ watch: this.hasSchema ? 'additions' : 'additions by hand', field, owned, keys, ...more });
  }

  private listWithoutKeys(items: Value[], schema: Schema | undefined, { field, owned, isMutated }: Place): void {
    // In free-form data, a list has no field that it leaves out.
    const isTyped = !this.hasSchema || providerType(innerSchema(schema, 0)) === 'struct';
    const carriedOver = isTyped && !isMutated && beyondOwnFields(items, schema, field);
    if (!carriedOver) return;
    this.found.push({ watch: 'rewrites', field, owned: owned.slice(0, -1), keys: owned.slice(-1), carriedOver });
  }

  private list(items: Value[], schema: Schema, place: Place): void {
    const { field, owned, isMutated } = place;
    const [keys, inner] = [items.map((item) => keyOfItem(item, schema)), innerSchema(schema, 0)];
    const sources = HAS_ONE_SOURCE.has(inner?.name ?? '') && items.map(sourceOf);
    if (keys.every((key) => key !== undefined)) {
      const [carriedOver, displaced] = [fromOtherItems, displacedItems].map((find) => find(items, schema, field));
      this.additions(place, keys, { ...(sources && { sources }), carriedOver, displaced });
      if (isMutated && sources) this.found.push({ watch: 'swaps', field, owned, keys, sources });
    }
    keys.forEach((key, at) => {
      if (key === undefined || key === 'k:{}' || inner?.name === 'core.v1.Volume') return;
      this.visit(items[at] ?? null, inner, { field: `${field}[${at}]`, owned: [...owned, key], isMutated });
    });
  }

  private map(map: ValueMap, schema: Schema | undefined, place: Place): void {
    const { field, owned, isMutated } = place;
    const type = providerType(schema);
    const isFree = type === 'dynamic' || schema === undefined;
    const rivals = type === 'struct' && rivalsOf(map, schema);
    if (rivals) {
      const { names, ...rest } = rivals;
      this.found.push({ watch: 'swaps', field, owned, keys: names.map(asKey), ...rest });
    }
    const keys = type === 'struct' || field === '' ? undefined : Object.keys(map);
    if (keys && !keys.some(isUnknownKey)) {
      this.additions(place, keys.map(asKey), this.hasSchema && isFree ? { watch: 'free-form' } : {});
    }
    // `computed_fields` can't name an entry of a typed map.
    if (type === 'map') return;
    for (const key in map) {
      const inner = map[key] ?? null;
      if (typeof inner !== 'object' || !IDENTIFIER.test(key)) continue;
      const below = { field: field ? `${field}.${key}` : key, owned: [...owned, asKey(key)], isMutated };
      this.visit(inner, innerSchema(schema, key), below);
    }
    if (schema?.name !== 'core.v1.Container' || isMutated) return;
    for (const below of SET_BY_KUBECTL) {
      const absent = [field, ...below].join('.');
      if (valueAt(map, ...below) !== undefined || this.computed.has(absent)) continue;
      this.found.push({ watch: 'edits', field: absent, owned: [...owned, ...below.map(asKey)], keys: [] });
    }
  }
}

/** The fields that are computed for a webhook's sake, but for the annotation of `kubectl rollout restart`. */
function hiddenEdits(manifest: ValueMap, mutated: readonly Path[]): WatchedField[] {
  const tops = new Set(mutated.map(([top]) => String(top)));
  const hasPods = valueAt(manifest, 'spec', 'template', 'spec') !== undefined;
  const leftOut = [
    ...(hasPods ? ['f:template'] : []),
    ...(valueAt(manifest, 'spec', 'replicas') === undefined ? ['f:replicas'] : []),
  ];
  return [...[...tops].map((top) => [top]), ...(hasPods && tops.has('spec') ? [['spec', 'template', 'spec']] : [])].map(
    (path) => ({
      watch: 'edits',
      field: formatPath(path),
      owned: path.map(asKey),
      keys: leftOut,
    }),
  );
}

/** The lookup reads the status too. The provider crashes on free-form data in a list of lists, and fails on it in a map. */
function isReadable(schema: Schema | undefined, isInList = false): boolean {
  if (!isOpen(schema)) return true;
  const type = providerType(schema);
  if (type === 'struct') return Object.values(propertiesOf(schema) ?? {}).every((each) => isReadable(each, isInList));
  return type === 'dynamic' || (type === 'list' && !isInList && isReadable(innerSchema(schema, 0), true));
}

/** Where synth lacks the CRD, it knows that only of these. */
const NOT_READABLE = /^argoproj\.io\/\w+ (Application|WorkflowTaskSet)$/;

function isWatched({ apiVersion, kind: name }: ValueMap, kind: Kind, schema: Schema | undefined): boolean {
  if (kind.origin === 'unknown') return !NOT_READABLE.test(`${String(apiVersion)} ${String(name)}`);
  if (schema === undefined || isSchemaless(kind)) return false;
  return kind.origin === 'builtin' ? !NOT_WATCHED.test(schema.name ?? '') : isReadable(innerSchema(schema, 'status'));
}

/** `mutated` are computed for a webhook's sake, and `computed` for any other. */
export function watchedFields(
  manifest: ValueMap,
  kind: Kind,
  schema: Schema | undefined,
  { computed, mutated }: { readonly computed: readonly string[]; readonly mutated: readonly Path[] },
): WatchedField[] {
  if (!isWatched(manifest, kind, schema)) return [];
  const all = [...computed, ...mutated.map(formatPath)];
  const hasSchema = schema !== undefined;
  const skipped = new Set(hasSchema ? computed : [...computed, 'metadata']);
  const watcher = new Watcher(skipped, new Set(mutated.map(formatPath)), hasSchema);
  watcher.visit(manifest, schema, { field: '', owned: [], isMutated: false });
  const replicas = replicasPathOf(kind);
  if (
    hasSchema &&
    replicas &&
    valueAt(manifest, ...replicas) !== undefined &&
    !all.some((each) => isWithin(formatPath(replicas), each))
  ) {
    const owned = replicas.map(asKey);
    watcher.found.push({
      watch: 'autoscaler',
      field: formatPath(replicas),
      owned: owned.slice(0, -1),
      keys: owned.slice(-1),
    });
  }
  return [
    ...watcher.found,
    ...hiddenEdits(
      manifest,
      mutated.filter((path) => !computed.includes(String(path[0]))),
    ),
  ];
}

export const replicasPathOf = (kind: Kind): readonly string[] | undefined =>
  kind.origin === 'custom' ? kind.version.replicasPath : ['spec', 'replicas'];
