import { TerraformVariable } from 'cdktf';
import { SafeHelmRelease, SafeManifest } from 'cdktf-safe-k8s';
import { chartFolder } from '../../support/charts';
import { deployment } from '../../support/objects';
import { errorsOf, resourcesOf } from '../../support/stack';

const token = (stack, id) => new TerraformVariable(stack, id, { type: 'string' }).stringValue;

test('checks that load after jest has reset its modules still know a token', () => {
  jest.resetModules();
  const chart = chartFolder({ schema: { properties: { tag: { type: 'string' } } }, defaults: { tag: 'a' } });
  const release = (stack) =>
    new SafeHelmRelease(stack, 'shop', { name: 'shop', chart, values: { tag: token(stack, 'v') } });
  expect(errorsOf(release)).toEqual([]);
});

test('constructs from two copies of the library share a stack', () => {
  jest.resetModules();
  const other = jest.requireActual('cdktf-safe-k8s');
  expect(other.SafeManifest).not.toBe(SafeManifest);
  const { kubernetes_manifest: resources } = resourcesOf((stack) => {
    for (const [id, Construct] of Object.entries({ a: SafeManifest, b: other.SafeManifest })) {
      new Construct(stack, id, { manifest: deployment(id, { image: token(stack, `${id}-image`), args: ['${x}'] }) });
    }
  });
  expect(resources.b.manifest.spec.template.spec.containers).toEqual([
    { name: 'main', image: '${var.b-image}', args: ['$${x}'] },
  ]);
});

test('a stack that the first release has touched is refused, since neither copy could check all of it', () => {
  const program = (stack) => {
    stack[Symbol.for('cdktf-safe-k8s.gate')] = {};
    new SafeManifest(stack, 'web', { manifest: deployment('web') });
  };
  expect(() => resourcesOf(program)).toThrow(/two versions of cdktf-safe-k8s/);
});
