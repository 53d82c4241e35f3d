import { isDeepStrictEqual } from 'node:util';
import { isMap } from '../../../lib/core/value';
import type { Schema } from '../../../lib/schema/schema';
import type { Json } from '../../cluster/api';
import type { Decoder } from './decoder';
import { at, MAP_KEY, type Place, sampleOf } from './places';

/** What one server showed of one field. */
export interface Observation<T> {
  readonly type: string;
  readonly field: string;
  readonly seen: T;
}

/** A pointer in Go, but no valid object is without it. */
const ALWAYS_THERE = 'core.v1.PodTemplateSpec';

function zeroOf({ type, format }: Schema): Json {
  if (type === 'boolean') return false;
  if (type === 'integer' || type === 'number' || format === 'int-or-string') return 0;
  return type === 'string' && (format === undefined || format === 'byte') ? '' : undefined;
}

/** What becomes of each value at its place. Undefined where the server drops or can't decode it all. */
async function decodeAt(decoder: Decoder, probes: readonly (readonly [Place, Json])[]): Promise<Json[]> {
  const decoded = await decoder.decode(probes.map(([place, value]) => place.holding(value)));
  return probes.map(([place], index) => at(decoded[index], place.path));
}

/** Sends each field for which `valueFor` has a value, and shows `judge` what was sent and what came back. */
async function observeFields(
  decoder: Decoder,
  places: readonly Place[],
  valueFor: (schema: Schema) => Json,
  judge: (sent: Json, back: Json) => boolean,
): Promise<Observation<boolean>[]> {
  const probes = places.flatMap((place) => {
    const entries = place.fields.map(([key, schema]) => [key, valueFor(schema)]).filter(([, v]) => v !== undefined);
    return entries.length === 0 ? [] : [[place, Object.fromEntries(entries)] as const];
  });
  const results = await decodeAt(decoder, probes);
  return probes.flatMap(([{ type }, sent], index) => {
    const back = results[index];
    return back ? Object.keys(sent).map((field) => ({ type, field, seen: judge(sent[field], back[field]) })) : [];
  });
}

export function observeZeros(decoder: Decoder, places: readonly Place[]): Promise<Observation<boolean>[]> {
  return observeFields(decoder, places, zeroOf, (sent, back) => sent !== back);
}

export function observeRounding(decoder: Decoder, places: readonly Place[]): Promise<Observation<boolean>[]> {
  const quantities = (schema: Schema): Json =>
    (schema.additionalProperties as Schema | undefined)?.format === 'quantity' ? sampleOf(schema) : undefined;
  return observeFields(decoder, places, quantities, (_, back) => back?.[MAP_KEY] === '1m');
}

/** What two trees have in common, less nulls and empty structs, which the provider takes for absent. */
export function common(a: Json, b: Json): Json {
  if (!isMap(a) || !isMap(b)) return a !== null && isDeepStrictEqual(a, b) ? a : undefined;
  const entries = Object.keys(a)
    .sort()
    .map((key) => [key, common(a[key], b[key])])
    .filter(([, value]) => value !== undefined);
  return entries.length === 0 ? undefined : Object.fromEntries(entries);
}

/** What is filled into each optional struct, whatever else it holds. */
export async function observeDefaults(decoder: Decoder, places: readonly Place[]): Promise<Observation<Json>[]> {
  const bare = await decodeAt(
    decoder,
    places.map((place) => [place, {}]),
  );
  const optional = places.flatMap((place, index) =>
    place.fields
      .filter(([key, { name }]) => name && name !== ALWAYS_THERE && bare[index] && !isMap(bare[index][key]))
      .map(([field, schema]) => ({ place, field, schema })),
  );
  const filled = await decodeAt(
    decoder,
    optional.map(({ place, field }) => [place, { [field]: {} }]),
  );
  const found = optional.map((struct, index) => {
    const back = filled[index]?.[struct.field];
    return { ...struct, seen: common(back, back) };
  });

  // A default that gives way when a sibling is set is no constant.
  const trials = found.flatMap((struct) =>
    Object.entries(struct.seen && Object.values(struct.seen).some(Boolean) ? (struct.schema.properties ?? {}) : {}).map(
      ([sibling, schema]) => ({ struct, sibling, value: { [struct.field]: { [sibling]: sampleOf(schema) } } }),
    ),
  );
  const results = await decodeAt(
    decoder,
    trials.map(({ struct, value }) => [struct.place, value]),
  );
  trials.forEach(({ struct, sibling }, index) => {
    const back = results[index]?.[struct.field];
    if (back) struct.seen = common(struct.seen, { ...back, [sibling]: struct.seen?.[sibling] });
  });
  return found.map(({ place, field, seen }) => ({ type: place.type, field, seen }));
}
