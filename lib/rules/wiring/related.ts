import { checkAllocations } from './allocations';
import { checkAutoscalers } from './autoscalers';
import { checkContainers } from './containers';
import { checkKeyReferences } from './missing-keys';
import { checkReferences } from './missing-objects';
import { checkMonitors } from './monitors';
import { checkScripts } from './mounted-scripts';
import type { ObjectIndex } from './object-index';
import { Outside, type Surroundings } from './outside';
import { checkPodSecurity } from './pod-security';
import type { PodSource } from './pods';
import { checkRoleRules } from './role-rules';
import { Stores } from './stores';
import { checkSelectors } from './unmatched-selectors';

/** The checks that relate one object to another, and those that find pods which can't start. */
export function checkRelated(index: ObjectIndex, unusualPods: readonly PodSource[], surroundings: Surroundings): void {
  const outside = new Outside(index, surroundings);
  const stores = new Stores(index, outside);
  checkAllocations(index);
  checkReferences(index, outside);
  checkSelectors(index, outside);
  checkMonitors(index, outside);
  checkKeyReferences(index, stores);
  checkAutoscalers(index, outside);
  checkPodSecurity(index);
  checkRoleRules(index);
  for (const pod of unusualPods) {
    checkContainers(pod.spec);
    checkScripts(pod, stores);
  }
}
