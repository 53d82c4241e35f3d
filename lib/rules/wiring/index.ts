import type { RuleInfo } from '../../core/finding';
import { alreadyTaken, checkAllocations } from './allocations';
import { checkDuplicates, duplicateObject } from './duplicates';
import { checkKeyReferences, missingKey } from './missing-keys';
import { podsOf } from './pods';
import { checkTargetPorts, unmatchedTargetPort } from './target-ports';
import type { CheckedObject } from '../checked-object';

export const ACROSS_OBJECT_RULES: readonly RuleInfo[] = [
  duplicateObject,
  alreadyTaken,
  missingKey,
  unmatchedTargetPort,
];

/** Takes all objects of one stack. One that the stack doesn't hold is never presumed missing. */
export function checkAcrossObjects(subjects: readonly CheckedObject[]): void {
  const pods = podsOf(subjects);
  checkDuplicates(subjects);
  checkAllocations(subjects);
  checkKeyReferences(subjects, pods);
  checkTargetPorts(subjects, pods);
}
