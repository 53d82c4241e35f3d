import { checkAllocations } from './allocations';
import { checkDuplicates } from './duplicates';
import { checkKeyReferences } from './missing-keys';
import type { ObjectIndex } from './object-index';
import { checkTargetPorts } from './target-ports';

/** Takes all objects of one stack. One that the stack doesn't hold is never presumed missing. */
export function checkAcrossObjects(index: ObjectIndex): void {
  const [subjects, pods] = [index.all, index.pods()];
  checkDuplicates(subjects);
  checkAllocations(subjects);
  checkKeyReferences(subjects, pods);
  checkTargetPorts(subjects, pods);
}
