import { Testing } from 'cdktf';
import { matchers, render } from 'cdktf-safe-k8s/testing';
import { addPlatform, ENVIRONMENTS } from '.';

expect.extend(matchers);

test.each(addPlatform(Testing.app()).map((stack) => [stack.node.id, stack]))('%s', (_, stack) => {
  expect(stack).not.toHaveFinding({ severity: 'warning' });
  expect(render(stack)).toMatchSnapshot();
});

test("the operator's CRD refuses a queue that has no quorum", () => {
  const [, staging] = addPlatform(Testing.app(), { staging: { ...ENVIRONMENTS.staging, replicas: 2 } });
  expect(staging).toHaveFinding({ severity: 'error', message: /odd number of replicas/ });
});
