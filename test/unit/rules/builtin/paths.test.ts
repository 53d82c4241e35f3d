import { Checks, ConfigMapVolume, SafeManifest } from 'cdktf-safe-k8s';
import * as fc from 'fast-check';
import { deployment } from '../../../support/objects';
import { findingsOf } from '../../../support/stack';

const pieces = ['spec', 'containers', 'labels', '0', '-1', '.', '..', '[', ']', '"', '/', '\\', '*', ' ', 'ü', '\n'];
const paths = fc.oneof(
  fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join('')),
  fc.string(),
);

const USES = {
  'a computed field': (stack, path) =>
    new SafeManifest(stack, 'a', { manifest: deployment('a'), computedFields: [path] }),
  'a field to wait for': (stack, path) =>
    new SafeManifest(stack, 'a', { manifest: deployment('a'), wait: { fields: { [path]: '*' } } }),
  'a file of a volume': (stack, path) =>
    new ConfigMapVolume(stack, 'a', { name: 'a', namespace: 'default', files: { [path]: 'text' } }),
  'an acknowledgement': (stack, path) => {
    new SafeManifest(stack, 'a', { manifest: deployment('a', { imag: 'a' }) });
    Checks.of(stack).acknowledge({ rule: 'unknown-field', path, reason: 'a test' });
  },
};

test.each(Object.entries(USES))('any text as the path of %s gets a verdict, with a fix', (_, use) => {
  fc.assert(
    fc.property(paths, (path) => {
      const findings = findingsOf((stack) => use(stack, path));
      expect(findings.filter(({ rule, fix }) => rule === 'check-failed' || fix === '')).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});
