import type { RuleInfo } from '../../core/finding';

export const alreadyTaken: RuleInfo = {
  id: 'already-taken',
  severity: 'error',
  summary:
    'Two objects that ask for what a cluster has once: a node port, a cluster IP, a PersistentVolume or the default priority. Two default classes are a warning.',
  onCreate: 'refused',
};

export const conflictingListeners: RuleInfo = {
  id: 'conflicting-listeners',
  severity: 'error',
  summary: 'Two listeners of a Gateway on one port that no request tells apart, or whose protocols cannot share it.',
  onCreate: 'doubtful',
};

export const duplicatePath: RuleInfo = {
  id: 'duplicate-path',
  severity: 'warning',
  summary:
    'Two rules of Ingresses of one class, or of HTTPRoutes of one Gateway, for one host and path. It is an error for the class `nginx`.',
  onCreate: 'doubtful',
};

export const sharedSelector: RuleInfo = {
  id: 'shared-selector',
  severity: 'warning',
  summary: 'Two workloads of a namespace with the same selector, or a Service that also selects pods without its port.',
};
