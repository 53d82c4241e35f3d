import { Checks, inspect } from 'cdktf-safe-k8s';
import { askServer } from '../../../scripts/conformance/server';
import { useCluster } from '../../support/cluster';
import { allRuleCases } from '../../support/rule-case';
import { stackOf } from '../../support/stack';

const cluster = useCluster();
const cases = allRuleCases().filter(
  ({ refused, accepted }) => ![refused, accepted].some((x) => typeof x === 'function'),
);

async function refusals(input) {
  const verdicts = await Promise.all([input].flat().map((object) => askServer(cluster.api, object)));
  return verdicts.flatMap(({ refusal }) => refusal ?? []);
}

const installed = new Set();

test.each(cases)('the server agrees on $rule: $title', async ({ rule, refused, accepted, crds = [], serverTakes }) => {
  for (const crd of crds) {
    if (!installed.has(crd)) await cluster.api.installCrd(crd);
    installed.add(crd);
  }
  const stack = stackOf(refused);
  Checks.of(stack).addCrds(...crds);
  const isError = inspect(stack).findings.some((finding) => finding.rule === rule && finding.severity === 'error');

  expect(await refusals(accepted)).toEqual([]);
  if (isError && serverTakes === undefined) expect(await refusals(refused)).not.toEqual([]);
  else expect(await refusals(refused)).toEqual([]);
});
