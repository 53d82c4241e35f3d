import { checkContainers } from './containers';
import { checkDuplicates } from './duplicates';
import type { ObjectIndex } from './object-index';
import type { Surroundings } from './outside';

/** Takes all objects of one stack. Most of the code is loaded only where there is more than bare workloads. */
export function checkAcrossObjects(index: ObjectIndex, surroundings: Surroundings): void {
  const pods = index.pods();
  checkDuplicates(index.all);
  for (const { spec } of pods) checkContainers(spec);
  if (pods.length === index.all.length && !pods.some(({ spec }) => spec.has('volumes'))) return;
  (require('./related') as typeof import('./related')).checkRelated(index, surroundings);
}
