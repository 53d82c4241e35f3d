import { Checks, inspect } from 'cdktf-safe-k8s';
import { stackOf } from '../../../support/stack';

export function inspectWith(crds, input, version?: string) {
  const stack = stackOf(input);
  Checks.of(stack).addCrds(...crds);
  if (version) Checks.of(stack).targetKubernetes(version);
  return inspect(stack);
}

/** Each error as `rule path`. */
export const errorsWith = (crds, input, version?: string) =>
  inspectWith(crds, input, version)
    .findings.filter(({ severity }) => severity === 'error')
    .map(({ rule, path }) => `${rule} ${path}`);
