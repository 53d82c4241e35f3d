/** Writes lib/kubernetes/normalise/generated/storage.json from what real API servers do, two for each bundled version. */
import * as path from 'node:path';
import type { Json } from '../../cluster/api';
import { KUBERNETES_RELEASES, ROOT } from '../../cluster/tools';
import { EVERY_API, writeTable } from '../shared';
import { Decoder } from './decoder';
import { droppedFields } from './gates';
import { placesOf } from './places';
import { common, type Observation, observeDefaults, observeRounding, observeZeros } from './probes';

interface Answers {
  readonly zeroDropped: Observation<boolean>[];
  readonly rounded: Observation<boolean>[];
  readonly defaults: Observation<Json>[];
  readonly dropped: Set<string>;
}

async function ask(release: string, minor: number, everything: boolean): Promise<Answers> {
  const decoder = await Decoder.start(release, everything ? EVERY_API : []);
  const places = placesOf(minor, everything);
  try {
    return {
      zeroDropped: await observeZeros(decoder, places),
      rounded: await observeRounding(decoder, places),
      defaults: await observeDefaults(decoder, places),
      dropped: await droppedFields(decoder, minor),
    };
  } finally {
    await decoder.stop();
  }
}

/** For each field, what all servers that have it agree on, if that is anything. */
function agreed<T>(observations: readonly Observation<T>[]): Observation<T>[] {
  const merged = new Map<string, Observation<T>>();
  for (const next of observations) {
    const id = `${next.type}.${next.field}`;
    merged.set(id, { ...next, seen: common((merged.get(id) ?? next).seen, next.seen) });
  }
  return [...merged.values()].filter(({ seen }) => seen).sort((a, b) => (a.field < b.field ? -1 : 1));
}

async function main(): Promise<void> {
  const answers: Answers[] = [];
  const gated = new Map<string, number[]>();
  for (const release of KUBERNETES_RELEASES) {
    const minor = Number(release.split('.')[1]);
    const [standard, everything] = [await ask(release, minor, false), await ask(release, minor, true)];
    answers.push(standard, everything);
    const behindGates = [...standard.dropped].filter((id) => !everything.dropped.has(id));
    for (const id of behindGates) gated.set(id, [...(gated.get(id) ?? []), minor]);
    console.log(`${release}: ${everything.zeroDropped.length} scalar fields, ${behindGates.length} behind gates`);
  }

  const table: Record<string, Json> = {};
  const entry = (type: string): Json => (table[type] ??= {});
  for (const list of ['zeroDropped', 'rounded'] as const) {
    for (const { type, field } of agreed(answers.flatMap((each) => each[list]))) (entry(type)[list] ??= []).push(field);
  }
  for (const { type, field, seen } of agreed(answers.flatMap((each) => each.defaults))) {
    (entry(type).defaults ??= {})[field] = seen;
  }
  for (const [id, minors] of [...gated].sort()) {
    const dot = id.lastIndexOf('.');
    (entry(id.slice(0, dot)).gated ??= {})[id.slice(dot + 1)] = minors;
  }
  const file = path.join(ROOT, 'lib/kubernetes/normalise/generated/storage.json');
  writeTable(file, 'scripts/generate/storage/main.ts', Object.entries(table));
}

void main();
