/**
 * Server-side apply never removes what another manager has added to a map or a list with keys, and the provider then
 * fails on the difference. So the plan looks at who owns what there, and computes such a field while that lasts.
 */
import { formatPath, isWithin, type Path } from '../../core/path';
import { isUnknownKey } from '../../core/unknown';
import { isMap, put, type Value, valueAt, type ValueMap } from '../../core/value';
import type { Kind } from '../../kubernetes/kind';
import { innerSchema } from '../../schema/inner-schema';
import { isMerged } from '../../schema/list-keys';
import type { Schema } from '../../schema/schema';
import { IDENTIFIER } from './provider-manifest';
import { isOpen, isSchemaless, providerType } from './provider-type';

export interface WatchedField {
  /**
   * `additions`: computed, with a warning, while another manager has a key in it. `edits`: only a warning, for a key
   * that a person has written. `autoscaler`: computed while a controller owns it through the scale subresource.
   */
  readonly watch: 'additions' | 'edits' | 'autoscaler';
  /** As `computed_fields` takes it. */
  readonly field: string;
  /** The way to it in `managedFields`. */
  readonly owned: readonly string[];
  /** The keys there that are no cause for a warning. For an autoscaler, that of the count. */
  readonly keys: readonly string[];
  /** For `env` and `volumes`: the field from which the item of each key takes its content. It may have only one. */
  readonly sources?: readonly string[];
}

/** The managers of the tools with which people edit objects. Lens sends the name of its HTTP client, and a web console the browser's. */
export const BY_HAND = /^(kubectl|oc|k9s|curl|dashboard|headlamp|node-fetch|Mozilla|GoogleCloudConsole)\b/i;

/** No plan should read a Secret or a large CRD twice, and nobody can add to the others. */
const NOT_WATCHED = /\.(Secret|CustomResourceDefinition|Job|Pod|PersistentVolume(Claim)?)$/;

/** What `kubectl set` writes to a container. The provider takes it as it comes where the manifest has none. */
const SET_BY_KUBECTL: readonly Path[] = [['env'], ['resources', 'limits'], ['resources', 'requests']];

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

class Watcher {
  readonly found: WatchedField[] = [];

  constructor(private readonly computed: ReadonlySet<string>) {}

  visit(value: Value, schema: Schema | undefined, field: string, owned: readonly string[]): void {
    if (this.computed.has(field)) return;
    if (Array.isArray(value) && schema && isMerged(schema)) this.list(value, schema, field, owned);
    else if (isMap(value)) this.map(value, schema, field, owned);
  }

  private list(items: Value[], schema: Schema, field: string, owned: readonly string[]): void {
    const [keys, inner] = [items.map((item) => keyOfItem(item, schema)), innerSchema(schema, 0)];
    const hasSources = HAS_ONE_SOURCE.has(inner?.name ?? '');
    if (keys.every((key) => key !== undefined)) {
      this.found.push({ watch: 'additions', field, owned, keys, ...(hasSources && { sources: items.map(sourceOf) }) });
    }
    if (hasSources) return;
    keys.forEach((key, at) => key && this.visit(items[at] ?? null, inner, `${field}[${at}]`, [...owned, key]));
  }

  private map(map: ValueMap, schema: Schema | undefined, field: string, owned: readonly string[]): void {
    const type = providerType(schema);
    const keys = type === 'struct' ? undefined : Object.keys(map);
    if (keys && !keys.some(isUnknownKey)) {
      this.found.push({ watch: 'additions', field, owned, keys: keys.map((key) => `f:${key}`) });
    }
    // `computed_fields` can't name an entry of a typed map.
    if (type === 'map') return;
    for (const key in map) {
      const inner = map[key] ?? null;
      if (typeof inner !== 'object' || !IDENTIFIER.test(key)) continue;
      this.visit(inner, innerSchema(schema, key), field ? `${field}.${key}` : key, [...owned, `f:${key}`]);
    }
    if (schema?.name !== 'core.v1.Container') return;
    for (const below of SET_BY_KUBECTL) {
      if (valueAt(map, ...below) !== undefined) continue;
      const absent = [field, ...below].join('.');
      if (this.computed.has(absent)) continue;
      this.found.push({
        watch: 'edits',
        field: absent,
        owned: [...owned, ...below.map((key) => `f:${key}`)],
        keys: [],
      });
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
      owned: path.map((key) => `f:${key}`),
      keys: leftOut,
    }),
  );
}

/** `mutated` are computed for a webhook's sake, and `computed` for any other. */
export function watchedFields(
  manifest: ValueMap,
  kind: Kind,
  schema: Schema | undefined,
  { computed, mutated }: { readonly computed: readonly string[]; readonly mutated: readonly Path[] },
): WatchedField[] {
  if (kind.origin === 'unknown' || isSchemaless(kind) || schema === undefined) return [];
  // The lookup reads the status too, and the provider may crash on one with no schema.
  if (kind.origin === 'builtin' ? NOT_WATCHED.test(schema.name ?? '') : isOpen(innerSchema(schema, 'status')))
    return [];
  const all = [...computed, ...mutated.map(formatPath)];
  const watcher = new Watcher(new Set(all));
  watcher.visit(manifest, schema, '', []);
  const replicas = replicasPathOf(kind);
  if (
    replicas &&
    valueAt(manifest, ...replicas) !== undefined &&
    !all.some((each) => isWithin(formatPath(replicas), each))
  ) {
    const owned = replicas.map((key) => `f:${key}`);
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
