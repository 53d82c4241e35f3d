import type { KubeObject } from '../../kubernetes/types/kube-object';
import { emptySet, emptySource } from '../../rules/data-loss/rules';
import type { ConstructOrigin } from '../../synth/construct-origin';
import { deferFinding } from '../../synth/emit/register';
import { loadSources, type ManifestSource, type SourcedObject } from '../../synth/read/sources';
import { copyContainers } from '../props/copy-containers';
import { objectId, type ObjectName, type ObjectNamer } from './object-ids';

/** An object of a set, with its construct id. */
export interface Member extends ObjectName, SourcedObject {
  readonly id: string;
}

/** The objects of a set's sources, as its `transform` leaves them. */
export function loadObjects(
  sources: readonly ManifestSource[],
  transform: ((object: Record<string, unknown>) => KubeObject | undefined) | undefined,
  origin: ConstructOrigin,
): SourcedObject[] {
  const loaded = loadSources(sources, origin, emptySource);
  if (transform === undefined) return loaded;
  const transformed = loaded.flatMap((sourced) => {
    // It may change what it is given, which the caller may be using elsewhere.
    const object = transform(copyContainers(sourced.object));
    return object === undefined ? [] : loadSources([object], sourced.origin);
  });
  if (loaded.length > 0 && transformed.length === 0) {
    const message = 'This returns nothing for every object, so an apply would delete all that the set has made.';
    deferFinding(origin, { rule: emptySet, path: ['transform'], message, fix: 'return the object from it.' });
  }
  return transformed;
}

/** `uses` counts the ids that the set has given out. */
export function toMember(sourced: SourcedObject, namer: ObjectNamer, uses: Map<string, number>): Member {
  const name = namer.nameOf(sourced);
  const id = objectId(name);
  // The same object twice is a finding at synth, and must not throw here.
  const count = (uses.get(id) ?? 0) + 1;
  uses.set(id, count);
  return { id: count === 1 ? id : `${id}#${count}`, ...sourced, ...name };
}
