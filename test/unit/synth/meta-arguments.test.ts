import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { Checks, SafeManifest, SafeManifestSet } from 'cdktf-safe-k8s';
import { configMap, namespace } from '../../support/objects';
import { errorsOf, outputOf, resourcesOf } from '../../support/stack';

const manifest = (stack, id, object, props = {}) => new SafeManifest(stack, id, { manifest: object, ...props });
const inShop = configMap('a', { a: 'b' }, { namespace: 'shop' });

beforeAll(() => jest.spyOn(console, 'warn').mockImplementation(() => undefined));

test.each([
  ['count', 0],
  ['for_each', {}],
  ['provider', 'kubernetes.other'],
])('an override of %s tells two alike objects apart, on the resource or on its stack', (name, value) => {
  for (const onStack of [false, true]) {
    const program = (stack) => {
      new KubernetesProvider(stack, 'other', { alias: 'other' });
      const [, second] = ['a', 'b'].map((id) => manifest(stack, id, configMap('same')));
      if (onStack) stack.addOverride(`resource.kubernetes_manifest.b.${name}`, value);
      else second.addOverride(name, value);
    };
    expect(errorsOf(program)).toEqual([]);
  }
});

test('the trigger of a replacement repeats as its resource does by an override', () => {
  const { resource: resources } = outputOf((stack) =>
    manifest(stack, 'a', { ...configMap('a'), immutable: true }).addOverride('for_each', { x: 'y' }),
  );
  expect(resources.terraform_data.a___replacement).toMatchObject({ for_each: { x: 'y' } });
  expect(resources.kubernetes_manifest.a.lifecycle.replace_triggered_by).toEqual([
    expect.stringMatching(/\[each\.key\]$/),
  ]);
});

test('an object waits for each resource that may create its Namespace', () => {
  const resources = resourcesOf((stack) => {
    for (const count of [1, 0]) manifest(stack, `n${count}`, namespace('shop'), { count });
    manifest(stack, 'a', inShop);
  });
  expect(resources.kubernetes_manifest.a.depends_on).toEqual(['kubernetes_manifest.n0', 'kubernetes_manifest.n1']);
});

test('no order is added that would close a circle', () => {
  const resources = resourcesOf((stack) => {
    Checks.of(stack).acknowledge({ rule: 'reversed-dependency', reason: 'The Namespace exists.' });
    const between = manifest(stack, 'between', configMap('b'), { dependsOn: [manifest(stack, 'a', inShop)] });
    new SafeManifestSet(stack, 'set', { sources: [namespace('shop')], dependsOn: [between] });
  });
  expect(resources.kubernetes_manifest.a.depends_on).toBeUndefined();
});
