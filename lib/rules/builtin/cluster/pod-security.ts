/** The labels by which a Namespace configures Pod Security Admission, which is on unless a cluster turns it off. */
import type { TextForm } from '../../../kubernetes/formats/names';
import { type Check, form, oneOf } from '../dsl/values';

const MODES = ['enforce', 'audit', 'warn'];

const level = oneOf('privileged', 'baseline', 'restricted');

const POLICY_VERSION: TextForm = {
  name: 'a version of the Pod Security Standards',
  advice: 'write latest, or one such as v1.34.',
  test: (text) => /^(latest|v1\.(0|[1-9]\d*))$/.test(text),
};

export const podSecurityLabels: Check = (namespace) => {
  const labels = namespace.at('metadata', 'labels');
  for (const mode of MODES) {
    level(labels.get(`pod-security.kubernetes.io/${mode}`));
    form(POLICY_VERSION)(labels.get(`pod-security.kubernetes.io/${mode}-version`));
  }
};
