import { fixture, spoiled } from '../../../../support/fixtures';
import type { RuleCase } from '../../../../support/rule-case';

const cluster = (kind, name?) => fixture('cluster.yaml', kind, name);
const queuing = 'spec.limited.limitResponse.queuing';

export const cases: RuleCase[] = [
  ...spoiled(
    fixture('policy.yaml', 'HorizontalPodAutoscaler', 'shop'),
    ['out-of-range', 'spec.maxReplicas', 1],
    ['gate-required', 'spec.minReplicas', 0],
    ['invalid-format', 'spec.scaleTargetRef.apiVersion', 'v1'],
    ['required-field', 'spec.metrics[0].type', 'Pods', 'spec.metrics[0].pods'],
    ['conflicting-fields', 'spec.metrics[0].resource.target.averageValue', '1'],
    ['required-field', 'spec.behavior.scaleUp.policies', []],
  ),
  ...spoiled(
    fixture('policy.yaml', 'PodDisruptionBudget'),
    ['invalid-format', 'spec.minAvailable', '1'],
    ['conflicting-fields', 'spec.maxUnavailable', 0],
  ),
  ...spoiled(
    fixture('policy.yaml', 'ResourceQuota', 'scoped'),
    ['invalid-name', 'spec.hard.deployments', '1'],
    ['out-of-range', 'spec.hard.pods', '1.5'],
    ['conflicting-fields', 'spec.scopes[1]', 'BestEffort'],
  ),
  ...spoiled(
    fixture('policy.yaml', 'LimitRange'),
    ['out-of-range', 'spec.limits[0].default.cpu', '3'],
    ['out-of-range', 'spec.limits[0].maxLimitRequestRatio.cpu', '21'],
    ['conflicting-fields', 'spec.limits[1].default', { cpu: '1' }],
  ),
  ...spoiled(cluster('Node'), ['duplicate-item', 'spec.taints[1].effect', 'NoSchedule', 'spec.taints[1].key']),
  ...spoiled(cluster('PriorityClass'), ['out-of-range', 'value', 2e9], ['invalid-name', 'metadata.name', 'system-a']),
  ...spoiled(cluster('RuntimeClass'), ['required-field', 'handler', undefined]),
  ...spoiled(
    cluster('APIService'),
    ['invalid-name', 'metadata.name', 'metrics.example.com'],
    ['conflicting-fields', 'spec.insecureSkipTLSVerify', true],
  ),
  ...spoiled(cluster('FlowSchema'), ['out-of-range', 'spec.matchingPrecedence', 1]),
  ...spoiled(cluster('PriorityLevelConfiguration'), ['out-of-range', `${queuing}.handSize`, 16]),
  ...spoiled(cluster('Event', 'shop.2'), ['required-field', 'reportingController', undefined]),
  ...spoiled(
    fixture('devices.yaml', 'ResourceClaim'),
    ['conflicting-fields', 'spec.devices.constraints[0].requests[1]', 'second/two'],
    ['invalid-expression', 'spec.devices.requests[0].exactly.selectors[0].cel.expression', 'device.model == "a"'],
  ),
];
