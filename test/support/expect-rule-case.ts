import { Checks, inspect } from 'cdktf-safe-k8s';
import { type RuleCase, useHelmOf } from './rule-case';
import { stackOf } from './stack';

function findings(input, crds = []) {
  const stack = stackOf(input);
  Checks.of(stack).addCrds(...crds);
  return inspect(stack).findings;
}

export function expectRuleCase(ruleCase: RuleCase) {
  const { rule, path, refused, accepted, crds } = ruleCase;
  useHelmOf(ruleCase);
  const found = findings(refused, crds);
  expect(found).toContainEqual(expect.objectContaining({ rule, path }));
  expect(found.filter((finding) => finding.message === '' || finding.fix === '')).toEqual([]);
  expect(findings(accepted, crds).filter((f) => f.severity === 'error' || f.rule === rule)).toEqual([]);
}
