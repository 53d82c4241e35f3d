import { createHash } from 'node:crypto';
import { formatPath, type Path } from '../../lib/core/path';
import { quote, type ValueMap } from '../../lib/core/value';
import type { Original } from './inputs';
import { type Mutation, mutationsOf, type Place, placesIn, replaceAt } from './mutations';

/** An object to judge: an original, or one with a single change. */
export interface Trial {
  readonly object: ValueMap;
  readonly original: Original;
  readonly change?: { readonly path: Path; readonly description: string };
}

/** Draws that may come out as repeats, for each mutant wanted, before the inputs count as used up. */
const PATIENCE = 20;

function mutant(original: Original, { path }: Place, { description, holder }: Mutation): Trial {
  const object = replaceAt(original.object, path.slice(0, -1), holder) as ValueMap;
  return { object, original, change: { path, description } };
}

export function seededPicker(seed: number): <T>(choices: readonly T[]) => T {
  let draws = 0;
  return <T>(choices: readonly T[]) => {
    const random = createHash('sha256').update(`${seed}:${draws++}`).digest().readUInt32BE();
    return choices[random % choices.length] as T;
  };
}

/** Distinct mutants. Each draws evenly an object, a place in it, a family of changes, and one of that family. */
export function sampleMutants(originals: readonly Original[], count: number, seed: number): Trial[] {
  const pick = seededPicker(seed);
  const pool = originals.map((original, index) => ({ original, index, places: placesIn(original.object) }));
  const drawn = new Map<string, Trial>();
  for (let draw = 0; pool.length > 0 && drawn.size < count && draw < count * PATIENCE; draw++) {
    const { original, index, places } = pick(pool);
    const place = pick(places);
    const mutations = mutationsOf(place);
    const family = pick([...new Set(mutations.map((each) => each.family))]);
    const mutation = pick(mutations.filter((each) => each.family === family));
    drawn.set(`${index} ${formatPath(place.path)} ${mutation.description}`, mutant(original, place, mutation));
  }
  return [...drawn.values()];
}

/** Every change to every place. Places that are alike in kind, field, value and neighbouring keys count once. */
export function allMutants(originals: readonly Original[], within?: RegExp): Trial[] {
  const seen = new Set<string>();
  return originals.flatMap((original) =>
    placesIn(original.object).flatMap((place) => {
      const { apiVersion, kind } = original.object;
      const field = place.path.filter((step) => typeof step === 'string');
      const key = JSON.stringify([apiVersion, kind, field, quote(place.value), Object.keys(place.holder)]);
      if (seen.has(key) || within?.test(formatPath(place.path)) === false) return [];
      seen.add(key);
      return mutationsOf(place).map((mutation) => mutant(original, place, mutation));
    }),
  );
}
