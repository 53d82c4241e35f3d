/** Objects that a construct makes of its props. Each part remembers its prop, so that a finding can name that. */
import { Tokenization } from 'cdktf';
import { Construct } from 'constructs';
import { derive, toHcl } from '../../core/hcl';
import type { Path } from '../../core/path';
import { isMap, isRecord, own, put, type Value } from '../../core/value';
import type { CallSite } from '../../synth/call-site';
import { collectionToken, mayHoldMarker } from '../../terraform/tokens/markers';
import { ownToken } from '../../terraform/tokens/own-token';

/**
 * `given` is the user's own data. `below` is ours, in the shape of the prop, so a path goes on below the prop.
 * `madeFrom` is ours, in another shape, so a path stops at the prop.
 */
type Relation = 'given' | 'below' | 'madeFrom';

export class FromProp {
  constructor(
    readonly relation: Relation,
    readonly path: Path,
    readonly value: unknown,
    /** Where the prop is an argument of a method. */
    readonly callSite?: CallSite,
  ) {}
}

const marking =
  (relation: Relation) =>
  (path: Path, value: unknown, callSite?: CallSite): FromProp | undefined =>
    value === undefined || value === null ? undefined : new FromProp(relation, path, value, callSite);

export const given = marking('given');
export const below = marking('below');
export const madeFrom = marking('madeFrom');

/** Whether this is a token for a whole value, or text that holds one. */
export function isToken(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' && mayHoldMarker(value);
  if (Array.isArray(value)) return value.length === 1 && collectionToken(value[0], 'list') !== undefined;
  const keys = Object.keys(value);
  return Tokenization.isResolvable(value) || (keys.length === 1 && collectionToken(keys[0], 'map') !== undefined);
}

export const isWrittenMap = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) && !isToken(value) && !Construct.isConstruct(value);
export const isWrittenList = (value: unknown): value is unknown[] => Array.isArray(value) && !isToken(value);

/** Undefined for an empty list or map, which the server would drop. */
export const ifAny = <T extends object>(items: T): T | undefined => (Object.keys(items).length > 0 ? items : undefined);

/** The data, without the `FromProp` around its parts. */
export function plain(part: unknown): unknown {
  if (typeof part !== 'object' || part === null) return part;
  if (part instanceof FromProp) return part.relation === 'given' ? part.value : plain(part.value);
  if (Array.isArray(part)) return part.map(plain);
  const map: Record<string, unknown> = {};
  for (const key in part) {
    const item = plain((part as Record<string, unknown>)[key]);
    if (item !== undefined) put(map, key, item);
  }
  return map;
}

/** The prop behind a path in the data. */
export function propAt(root: unknown, path: Path): Pick<FromProp, 'path' | 'callSite'> {
  let [part, found]: [unknown, Pick<FromProp, 'path' | 'callSite'>] = [root, { path }];
  for (let depth = 0; typeof part === 'object' && part !== null; depth++) {
    for (; part instanceof FromProp; part = part.value) {
      const rest = part.relation === 'madeFrom' ? [] : path.slice(depth);
      found = { path: [...part.path, ...rest], callSite: part.callSite ?? found.callSite };
    }
    if (depth === path.length) break;
    part = (part as Record<string, unknown> | undefined)?.[path[depth] as string];
  }
  return found;
}

const contentOf = (part: unknown): unknown => (part instanceof FromProp ? contentOf(part.value) : part);

/** The items or entries of a part, each of which still knows its prop. */
function childrenOf(part: unknown): [string, unknown][] {
  if (!(part instanceof FromProp)) return Object.entries(part as object);
  if (part.relation !== 'given') return childrenOf(part.value);
  const step = (key: string): string | number => (Array.isArray(part.value) ? Number(key) : key);
  return Object.entries(part.value as object).map(([key, item]) => [key, given([...part.path, step(key)], item)]);
}

/** A token for two maps merged, or two lists in a row, where a token hides the entries of either. */
function joinAtSynth(parts: readonly unknown[], isList: boolean): string {
  return ownToken((reader) => {
    const values = parts.map((part) => reader.readInPlace(plain(part)) ?? (isList ? [] : {}));
    if (isList && values.every(Array.isArray)) return values.flat() as Value;
    if (!isList && values.every(isMap)) return Object.assign({}, ...values) as Value;
    const call = `${isList ? 'concat' : 'merge'}(${values.map(toHcl).join(', ')})`;
    return derive(values, isList ? 'list' : 'map', () => call);
  });
}

/** Maps of text, such as labels, as one. The later ones win. */
export function mergeMaps(...parts: readonly (FromProp | undefined)[]): unknown {
  const maps = parts.filter((part) => part !== undefined);
  if (maps.length <= 1) return maps[0];
  const token = maps.find((part) => !isWrittenMap(contentOf(part)));
  if (token) return madeFrom(token.path, joinAtSynth(maps, false));
  return Object.fromEntries(
    maps.flatMap((part) =>
      childrenOf(part).flatMap(([key, item]) => {
        const marked = item instanceof FromProp ? item : madeFrom(part.path, item);
        return marked ? [[key, marked]] : [];
      }),
    ),
  );
}

function mergeLists(ours: unknown, theirs: readonly unknown[], path: Path): unknown[] {
  const keyOf = (item: unknown): unknown => (isRecord(item) ? plain(item.mountPath ?? item.name) : undefined);
  const items = childrenOf(ours).map(([, item]) => item);
  const keys = items.map((item) => keyOf(contentOf(item)));
  theirs.forEach((item, index) => {
    const position = keyOf(item) === undefined ? -1 : keys.indexOf(keyOf(item));
    if (position < 0) items.push(given([...path, index], item));
    else items[position] = mergeOver(items[position], item, [...path, index]);
  });
  return items;
}

/**
 * Puts a prop such as `podSpec` over what the other props have made. Maps are merged, and a null removes an entry.
 * A list of maps gains items, and one with the name or mount path of an item of ours is merged over that.
 */
export function mergeOver(ours: unknown, theirs: unknown, path: Path): unknown {
  if (theirs === undefined) return ours;
  const content = contentOf(ours);
  const isOfMaps = (list: unknown): list is unknown[] => isWrittenList(list) && list.every((item) => isRecord(item));
  const isMergeable = (value: unknown): boolean => isWrittenMap(value) || isOfMaps(value);
  if ((isMergeable(content) && isToken(theirs)) || (isToken(content) && isMergeable(theirs))) {
    return madeFrom(path, joinAtSynth([ours, given(path, theirs)], isOfMaps(content) || isOfMaps(theirs)));
  }
  let merged: unknown;
  if (isOfMaps(content) && isWrittenList(theirs)) {
    merged = mergeLists(ours, theirs, path);
  } else if (isWrittenMap(content) && isWrittenMap(theirs)) {
    const entries = Object.fromEntries(childrenOf(ours));
    for (const key in theirs) put(entries, key, mergeOver(own(entries, key), theirs[key], [...path, key]));
    merged = entries;
  } else {
    return given(path, theirs);
  }
  const isReshaped = ours instanceof FromProp && ours.relation === 'madeFrom';
  return isReshaped ? madeFrom(ours.path, merged) : below(path, merged);
}
