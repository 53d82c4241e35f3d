import { checkAllocations } from './allocations';
import { checkAutoscalers } from './autoscalers';
import { checkKeyReferences } from './missing-keys';
import { checkReferences } from './missing-objects';
import { checkMonitors } from './monitors';
import { checkScripts } from './mounted-scripts';
import type { ObjectIndex } from './object-index';
import { Outside, type Surroundings } from './outside';
import { checkPodSecurity } from './pod-security';
import { checkRoleRules } from './role-rules';
import { checkSelectors } from './unmatched-selectors';

/** The checks that relate one object to another, or a pod to its volumes. */
export function checkRelated(index: ObjectIndex, surroundings: Surroundings): void {
  const outside = new Outside(surroundings);
  checkAllocations(index);
  checkReferences(index, outside);
  checkSelectors(index, outside);
  checkMonitors(index, outside);
  checkKeyReferences(index);
  checkAutoscalers(index, surroundings);
  checkPodSecurity(index);
  checkRoleRules(index);
  for (const pod of index.pods()) checkScripts(pod, index);
}
