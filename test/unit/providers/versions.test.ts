import { TerraformProvider, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { DEFAULT_TARGET, providerHasFault, providerRelease } from '../../../lib/providers/versions';
import { providerVersionsOf } from '../../../lib/synth/read/provider-versions';
import { newApp, newStack } from '../../support/stack';

test.each([
  ['3.1.0', '3.1.0'],
  ['= 2.30.0', '2.30.0'],
  ['~> 2.0', '2.38.0'],
  ['~> 3.0.0', '3.0.1'],
  ['~>3.1', '3.2.1'],
  ['>= 2.38, < 3.0.0', '2.38.0'],
  ['>= 2.0, <= 3.2.0, != 3.2.0', '3.1.0'],
  ['> 2', '3.2.1'],
  ['~> 4.1', '4.1.0'],
  ['', '3.2.1'],
])('the constraint "%s" leads to Kubernetes provider %s', (constraint, release) => {
  expect(providerRelease('kubernetes', constraint)).toBe(release);
});

describe('the versions that a stack asks for', () => {
  test('are those of the prebuilt bindings', () => {
    expect({ ...providerVersionsOf(newStack()) }).toEqual(DEFAULT_TARGET.providers);
  });

  test.each([
    ['terraform.required_providers.kubernetes.version', '3.1.0'],
    ['terraform.required_providers.kubernetes', '3.1.0'],
    ['terraform.required_providers', { kubernetes: { source: 'hashicorp/kubernetes', version: '~> 3.1.0' } }],
  ])('follow an override of %s', (at, value) => {
    const stack = newStack();
    stack.addOverride(at, value);
    expect({ ...providerVersionsOf(stack) }).toEqual({ kubernetes: '3.1.0', helm: '3.1.1' });
  });

  test('follow generated bindings, wherever the provider stands', () => {
    class GeneratedProvider extends TerraformProvider {}
    const stack = new TerraformStack(newApp(), 'test');
    new GeneratedProvider(new Construct(stack, 'providers'), 'helm', {
      terraformResourceType: 'helm',
      terraformGeneratorMetadata: { providerName: 'helm', providerVersion: '3.1.2', providerVersionConstraint: '~> 3' },
    });
    expect(providerVersionsOf(stack).helm).toBe('3.1.2');
  });
});

test.each([
  ['environmentBeatsProviderBlock', { kubernetes: '2.38.0' }, { kubernetes: '3.0.0' }],
  ['httpSchemaRefFails', { helm: '3.1.2' }, { helm: '3.1.1' }],
] as const)('%s is a fault of %j, not of %j', (fault, faulty, sound) => {
  const has = (providers) => providerHasFault({ ...DEFAULT_TARGET, providers }, fault);
  expect([has(faulty), has(sound)]).toEqual([true, false]);
});
