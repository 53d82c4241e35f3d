/** Seeded edits of the kind that people make. Values come from other places where the same field occurs. */
import { formatPath, type Path } from '../../../lib/core/path';
import { without } from '../../../lib/core/rewrite';
import { fingerprint, isMap, type Value, type ValueMap } from '../../../lib/core/value';
import { builtinKind, builtinType } from '../../../lib/schema/builtin';
import { childSchema, type Schema } from '../../../lib/schema/schema';
import { replaceAt } from '../mutations';

export interface Edit {
  readonly object: ValueMap;
  readonly description: string;
}

type Pick = <T>(choices: readonly T[]) => T;

/** A field of a struct, whether or not it is set. */
interface Slot {
  /** `Type.field`. */
  readonly id: string;
  readonly path: Path;
  readonly key: string;
  readonly struct: ValueMap;
  readonly schema: Schema;
}

const IDENTITY = ['apiVersion', 'kind', 'status', 'metadata.name', 'metadata.namespace', 'metadata.finalizers'];
const ZEROS: Readonly<Record<string, Value>> = { array: [], boolean: false, integer: 0, object: {}, string: '' };

function slotsIn(value: Value | undefined, schema: Schema | undefined, path: Path): Slot[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => slotsIn(item, schema?.items, [...path, index]));
  if (!isMap(value) || schema?.properties === undefined) return [];
  return Object.entries(schema.properties)
    .filter(([key]) => !IDENTITY.includes(formatPath([...path, key])) && formatPath([...path, key]) !== 'metadata')
    .map(([key, field]): Slot => ({ id: `${schema.name}.${key}`, path, key, struct: value, schema: field }))
    .concat(Object.keys(value).flatMap((key) => slotsIn(value[key], childSchema(schema, key), [...path, key])));
}

export class Editor {
  private readonly donors = new Map<string, Map<string, Value>>();

  constructor(
    examples: readonly ValueMap[],
    private readonly minor: number,
    private readonly pick: Pick,
  ) {
    for (const { id, struct, key } of examples.flatMap((object) => this.slotsOf(object))) {
      const value = struct[key];
      if (value !== undefined) this.donors.set(id, (this.donors.get(id) ?? new Map()).set(fingerprint(value), value));
    }
  }

  /** It may be invalid. Undefined where the draw changes nothing. */
  edit(object: ValueMap): Edit | undefined {
    const [verb, candidatesFor] = this.pick(Object.entries(this.operations));
    const options = this.slotsOf(object)
      .map((slot) => ({ slot, candidates: candidatesFor(slot.struct[slot.key], slot) }))
      .filter(({ candidates }) => candidates.length > 0);
    if (options.length === 0) return undefined;
    const { slot, candidates } = this.pick(options);
    const value = this.pick(candidates);
    if (fingerprint(value) === fingerprint(slot.struct[slot.key])) return undefined;
    const struct = value === undefined ? without(slot.struct, slot.key) : { ...slot.struct, [slot.key]: value };
    const [from, to] = [slot.struct[slot.key], value].map((side) => fingerprint(side).slice(0, 300));
    const description = `${verb} at ${formatPath([...slot.path, slot.key])}: ${from} to ${to}`;
    return { object: replaceAt(object, slot.path, struct) as ValueMap, description };
  }

  private slotsOf(object: ValueMap): Slot[] {
    const kind = builtinKind(String(object.apiVersion), String(object.kind));
    return kind === undefined ? [] : slotsIn(object, builtinType(kind.type, this.minor), []);
  }

  private valuesFor({ id, schema }: Slot): Value[] {
    const words = schema.enum ?? (schema.type === 'boolean' ? [true, false] : []);
    return [...(this.donors.get(id)?.values() ?? []), ...words];
  }

  private itemsFor(slot: Slot): Value[] {
    return this.valuesFor(slot).flatMap((list) => (Array.isArray(list) ? list : []));
  }

  /** Each gives the values that a field could take next, where undefined removes it. */
  private readonly operations: Record<string, (value: Value | undefined, slot: Slot) => (Value | undefined)[]> = {
    'add a field': (value, slot) => (value === undefined ? this.valuesFor(slot) : []),
    'change a field': (value, slot) => (value === undefined ? [] : this.valuesFor(slot)),
    'remove a field': (value) => (value === undefined ? [] : [undefined]),
    'empty a field': (value, { schema }) => (value === undefined ? [] : [null, ZEROS[schema.type ?? ''] ?? null]),
    'add an item': (list, slot) => this.spliced(list, 0, () => this.itemsFor(slot)),
    'change an item': (list, slot) => this.spliced(list, 1, () => this.itemsFor(slot)),
    'remove an item': (list) => (Array.isArray(list) ? list.map((_, index) => list.toSpliced(index, 1)) : []),
    'reorder items': (list) =>
      Array.isArray(list) && list.length > 1 ? [list.toReversed(), [...list.slice(1), ...list.slice(0, 1)]] : [],
  };

  private spliced(list: Value | undefined, removed: number, itemsFor: () => Value[]): Value[] {
    if (!Array.isArray(list)) return [];
    const positions = Array.from({ length: list.length + 1 - removed }, (_, index) => index);
    return itemsFor().flatMap((item) => positions.map((index) => list.toSpliced(index, removed, item)));
  }
}
