import { checkDuplicates } from './duplicates';
import type { ObjectIndex } from './object-index';
import type { Surroundings } from './outside';
import { isPlainPod } from './plain-pods';

/** Takes all objects of one stack. For one that holds nothing but plain workloads, it loads no more code. */
export function checkAcrossObjects(index: ObjectIndex, surroundings: Surroundings): void {
  checkDuplicates(index.all);
  const unusual = index.pods().filter(({ spec }) => !isPlainPod(spec.value));
  if (unusual.length === 0 && index.pods().length === index.all.length) return;
  (require('./related') as typeof import('./related')).checkRelated(index, unusual, surroundings);
}
