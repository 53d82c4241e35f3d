import type { RuleInfo } from '../../core/finding';

export const alreadyTaken: RuleInfo = {
  id: 'already-taken',
  severity: 'error',
  summary: 'Two objects that ask for what a cluster has once: a node port, a cluster IP, or the default priority.',
};

export const duplicateObject: RuleInfo = {
  id: 'duplicate-object',
  severity: 'error',
  summary: 'The same object twice for one provider. The second create fails, or the two overwrite each other.',
};

export const missingKey: RuleInfo = {
  id: 'missing-key',
  severity: 'error',
  summary: 'A `subPath`, item or key reference that names a key which a ConfigMap or Secret of the stack lacks.',
};

export const unmatchedTargetPort: RuleInfo = {
  id: 'unmatched-target-port',
  severity: 'warning',
  summary: "A Service's target port that none of the pods which it selects in the stack has.",
};
