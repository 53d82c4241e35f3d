import type { RuleInfo } from '../../../core/finding';

export const undeclaredName: RuleInfo = {
  id: 'undeclared-name',
  severity: 'error',
  summary: 'A reference to a volume, container or resource claim that its pod does not declare.',
};

export const invalidResources: RuleInfo = {
  id: 'invalid-resources',
  severity: 'error',
  summary: 'Requests and limits that do not fit each other or their resource, such as a request above its limit.',
};

export const gateRequired: RuleInfo = {
  id: 'gate-required',
  severity: 'error',
  summary: 'A feature that the targeted version refuses unless its gate is switched on.',
};
