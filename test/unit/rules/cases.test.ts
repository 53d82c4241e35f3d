import { Checks, inspect } from 'cdktf-safe-k8s';
import { RULES } from '../../../lib/rules/catalogue';
import { allRuleCases } from '../../support/rule-case';
import { stackOf } from '../../support/stack';

const cases = allRuleCases();

function findings(input, crds = []) {
  const stack = stackOf(input);
  Checks.of(stack).addCrds(...crds);
  return inspect(stack).findings;
}

test.each(cases)('$rule: $title', ({ rule, path, refused, accepted, crds }) => {
  const found = findings(refused, crds);
  expect(found).toContainEqual(expect.objectContaining({ rule, path }));
  expect(found.filter((finding) => finding.message === '' || finding.fix === '')).toEqual([]);
  expect(findings(accepted, crds).filter((f) => f.severity === 'error' || f.rule === rule)).toEqual([]);
});

test('the catalogue lists each rule once, and each has a case', () => {
  expect(RULES.map((rule) => rule.id).sort()).toEqual([...new Set(cases.map(({ rule }) => rule))].sort());
});
