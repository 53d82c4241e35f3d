import { Testing } from 'cdktf';
import { ConfigMapVolume, SafeHelmRelease, SafeManifest } from 'cdktf-safe-k8s';
import { matchers, render } from 'cdktf-safe-k8s/testing';
import { ClusterStack } from './cluster-stack';
import { forecast } from './knative-service';
import { STACKS } from './stacks';

expect.extend(matchers);

test.each(Object.entries(STACKS))('%s', (name, Stack) => {
  const stack = new Stack(Testing.app(), name);
  expect(stack).not.toHaveFinding({ severity: 'warning' });
  expect(render(stack)).toMatchSnapshot();
});

describe('the spellings that the examples avoid are refused', () => {
  const newStack = () => new ClusterStack(Testing.app(), 'faulty');

  test('the Knative Service as a manifest', () => {
    const stack = newStack();
    new SafeManifest(stack, 'forecast', { manifest: forecast });
    expect(stack).toHaveFinding({ severity: 'error', path: 'spec.template.spec.containers[0].env' });
  });

  test('a list written as a string', () => {
    const stack = newStack();
    const values = { relabel_configs: [{ source_labels: '[__name__]' }] };
    new SafeHelmRelease(stack, 'prometheus', {
      name: 'prometheus',
      chart: 'oci://registry.example/prometheus',
      values,
    });
    expect(stack).toHaveFinding({ rule: 'list-as-string', path: 'relabel_configs[0].source_labels' });
  });

  test("kubectl's 420 as an octal mode", () => {
    const stack = newStack();
    new ConfigMapVolume(stack, 'files', {
      name: 'files',
      namespace: 'default',
      defaultMode: '0420',
      files: { a: 'b' },
    });
    expect(stack).toHaveFinding({ severity: 'error', path: 'defaultMode', fix: /'0644'/ });
  });
});
