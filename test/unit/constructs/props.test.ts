import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import {
  ConfigMapVolume,
  SafeHelmRelease,
  SafeManifest,
  SafeManifestSet,
  SafeSecret,
  SecretVolume,
} from 'cdktf-safe-k8s';
import { Construct } from 'constructs';
import { REMOTE } from '../../support/charts';
import { configMap } from '../../support/objects';
import { errorsOf } from '../../support/stack';

const named = { name: 'a', namespace: 'default' };
const VALID = {
  SafeManifest: [SafeManifest, { manifest: configMap('a') }],
  SafeManifestSet: [SafeManifestSet, { sources: [configMap('a')] }],
  SafeSecret: [SafeSecret, { ...named, data: {} }],
  SafeHelmRelease: [SafeHelmRelease, { ...named, ...REMOTE }],
  ConfigMapVolume: [ConfigMapVolume, named],
  SecretVolume: [SecretVolume, named],
};

const errorsWith = (name, more) =>
  errorsOf((stack) => {
    const [Class, props] = VALID[name];
    new Class(stack, 'it', { ...props, ...(typeof more === 'function' ? more(stack) : more) });
  });

describe.each(Object.keys(VALID))('%s', (name) => {
  test('with no props gets a finding, not an exception', () => {
    const errors = errorsOf((stack) => new VALID[name][0](stack, 'it'));
    expect(errors).not.toEqual([]);
    expect(errors.join()).not.toContain('check-failed');
  });

  test('takes null for a prop that is not given, and but for a set the props of the module around it', () => {
    const nulls = { dependsOn: null, providers: null, valuesFiles: null, files: null };
    // What a set ignored could be what was meant to keep its objects.
    const ofSet = name === 'SafeManifestSet' ? ['invalid-prop replicas', 'invalid-prop names'] : [];
    expect(errorsWith(name, { ...nulls, replicas: 2, names: [] })).toEqual(ofSet);
  });

  test('refuses a dependency that cdktf would drop', () => {
    expect(errorsWith(name, (stack) => ({ dependsOn: [new Construct(stack, 'plain')] }))).toEqual([
      'invalid-prop dependsOn',
    ]);
  });
});

test.each([
  ['SafeManifestSet', 'sources', 'a.yaml'],
  ['SafeManifestSet', 'transform', 'x'],
  ['SafeManifestSet', 'viaHelm', true],
  ['SafeManifestSet', 'viaHelm', { name: 'a', objects: 'All' }],
  ['SafeSecret', 'stringData', { a: 'b' }],
  ['SafeHelmRelease', 'valuesFiles', 'a.yaml'],
  ['SafeHelmRelease', 'valueFiles', ['a.yaml']],
  ['SafeHelmRelease', 'chartCopy', true],
  ['SafeHelmRelease', 'timeout', '10m'],
  ['SafeHelmRelease', 'wait', 'no'],
  ['ConfigMapVolume', 'data', { a: 'b' }],
  ['ConfigMapVolume', 'files', ['a.conf']],
  ['SecretVolume', 'files', new Map([['a', 'b']])],
])('%s refuses %s: %j', (name, prop, value) => {
  expect(errorsWith(name, { [prop]: value })).toEqual([`invalid-prop ${prop}`]);
});

test.each(['provider', 'providers'])(
  'a set refuses one provider as %s, and does not fall back on the default',
  (prop) => {
    const given = (stack) => ({ [prop]: new KubernetesProvider(stack, 'other', { alias: 'other' }) });
    expect(errorsWith('SafeManifestSet', given)).toEqual([`invalid-prop ${prop}`]);
  },
);

test('an override that forgets "manifest." is refused', () => {
  const program = (stack) => new SafeManifest(stack, 'it', { manifest: configMap('a') }).addOverride('data.a', 'c');
  expect(errorsOf(program)).toEqual(['invalid-prop data']);
});
