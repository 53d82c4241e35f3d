import { TerraformVariable, Testing } from 'cdktf';
import { matchers, render } from 'cdktf-safe-k8s/testing';
import { ClusterStack } from './cluster-stack';
import { WebService } from './web-service';

expect.extend(matchers);

const props = { name: 'api', namespace: 'default', image: 'registry.example/api:1.0', port: 8080 };
const newStack = () => new ClusterStack(Testing.app(), 'test');

test('with the defaults', () => {
  const stack = newStack();
  new WebService(stack, 'api', props);
  expect(render(stack)).toMatchSnapshot();
});

test('with configuration and a variable', () => {
  const stack = newStack();
  const level = new TerraformVariable(stack, 'log_level', { type: 'string' });
  new WebService(stack, 'api', { ...props, config: { 'api.conf': `listen 8080\nlog ${level.stringValue}\n` } });
  expect(render(stack)).toMatchSnapshot();
});

test('two fit in one stack', () => {
  const stack = newStack();
  for (const name of ['api', 'admin']) new WebService(stack, name, { ...props, name });
  expect(stack).toBeSafe();
});

test('a port that does not exist is refused', () => {
  const stack = newStack();
  new WebService(stack, 'api', { ...props, port: 80800 });
  expect(stack).toHaveFinding('out-of-range', 'spec.template.spec.containers[0].ports[0].containerPort');
});
