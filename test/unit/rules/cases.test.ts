import { Checks, inspect } from 'cdktf-safe-k8s';
import { RULE_FAMILIES, RULES } from '../../../lib/rules/catalogue';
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

test("a rule's export is its id in camel case, so that the id leads to its code", () => {
  const exported = Object.values(RULE_FAMILIES).flatMap((family) => Object.entries(family));
  const camelCase = (id) => id.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
  expect(exported.filter(([name, { id }]) => name !== camelCase(id))).toEqual([]);
});
