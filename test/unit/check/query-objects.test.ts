import { TerraformVariable } from 'cdktf';
import { Checks, SafeHelmRelease, SafeManifest, SafeManifestSet } from 'cdktf-safe-k8s';
import { configMap, deployment, secret } from '../../support/objects';
import { findingsOf } from '../../support/stack';

const labelled = (name, namespace, labels) => configMap(name, { a: 'b' }, { namespace, labels });

/** The names that a rule on the Deployment alone, which comes first, is given. */
function seen(queryOf) {
  let names;
  const findings = findingsOf((stack) => {
    const web = new SafeManifest(stack, 'web', { manifest: deployment('web') });
    const namespace = new TerraformVariable(stack, 'namespace', { type: 'string' }).stringValue;
    const sources = [
      labelled('a', 'default', { team: 'x' }),
      labelled('b', 'other', { team: 'x', tier: 'y' }),
      labelled('c', namespace, {}),
      secret('d'),
    ];
    new SafeManifestSet(stack, 'objects', { sources });
    Checks.of(web).addRule({
      id: 'look',
      check: (_, context) => (names = context.objects(queryOf(context)).map(({ metadata }) => metadata.name)),
    });
  });
  return names ?? findings.map(({ message }) => message).join();
}

test.each([
  [undefined, ['a', 'b', 'c', 'd']],
  [{ kind: 'Deployment' }, []],
  [{ kind: 'ConfigMap', namespace: 'default' }, ['a']],
  [{ labels: { team: 'x' } }, ['a', 'b']],
  [{ labels: { team: 'x', tier: 'y' } }, ['b']],
])("a user's rule that asks for %j gets %j", (query, names) => expect(seen(() => query)).toEqual(names));

test('a token in a query matches the same token', () => {
  expect(seen((context) => ({ namespace: context.objects()[2].metadata.namespace }))).toEqual(['c']);
});

test('a misspelt query fails the rule', () =>
  expect(seen(() => ({ kinds: 'Secret' }))).toContain('did you mean kind?'));

test('a rule on releases sees the objects too', () => {
  const findings = findingsOf((stack) => {
    new SafeHelmRelease(stack, 'release', {
      name: 'a',
      chart: 'a',
      repository: 'https://charts.example',
      version: '1.0.0',
    });
    new SafeManifest(stack, 'settings', { manifest: configMap('settings') });
    Checks.of(stack).addRule({
      id: 'count',
      checkRelease: (_, context) => context.report({ path: '', message: `${context.objects().length}`, fix: 'none.' }),
    });
  });
  expect(findings).toContainEqual(expect.objectContaining({ rule: 'count', message: '1' }));
});
