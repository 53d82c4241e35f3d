/** test/cluster/protection shows that these blocks stop a plan. */
import { claim, statefulSet } from '../../support/changes';
import { edited } from '../../support/fixtures';
import { configMap, crd, custom, deployment, namespace, secret } from '../../support/objects';
import { manifest, planOf, release, token } from './support';

const DATA = 'PersistentVolumeClaim default/data';
const NAMED = { kind: 'PersistentVolumeClaim', name: 'data' };
const RELEASED = expect.stringContaining('_no_longer[');
const of = (group, kind, spec = {}) => ({ ...custom(kind, 'main', spec), apiVersion: `${group}/v1` });

test.each([
  [namespace('shop'), true],
  [claim('data'), true],
  [{ apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: 'disk' } }, true],
  [crd('Note'), true],
  [statefulSet('db', '1Gi', 'Delete'), true],
  [statefulSet('db', '1Gi'), false],
  [deployment('web'), false],
  [secret('login'), false],
  [of('s3.aws.upbound.io', 'Bucket'), true],
  [of('kafka.strimzi.io', 'KafkaTopic'), true],
  [of('snapshot.storage.k8s.io', 'VolumeSnapshot'), true],
  [of('kustomize.toolkit.fluxcd.io', 'Kustomization'), true],
  [of('helm.toolkit.fluxcd.io', 'HelmRelease'), true],
  [of('argoproj.io', 'Application'), true],
  [of('argoproj.io', 'ApplicationSet'), true],
  [of('monitoring.coreos.com', 'Prometheus', { storage: { volumeClaimTemplate: {} } }), true],
  [of('monitoring.coreos.com', 'Prometheus', { storage: { emptyDir: {} } }), false],
  [of('monitoring.coreos.com', 'ServiceMonitor'), false],
  [of('source.toolkit.fluxcd.io', 'GitRepository'), false],
  [of('networking.istio.io', 'VirtualService'), false],
  [of('gateway.networking.k8s.io', 'HTTPRoute'), false],
  [of('cert-manager.io', 'Certificate'), false],
  [of('kyverno.io', 'ClusterPolicy', { rules: [{ validate: {} }] }), false],
  [of('kyverno.io', 'ClusterPolicy', { rules: [{ generate: {} }] }), true],
  [of('keda.sh', 'ScaledObject'), false],
])('%j is protected: %s', (object, isProtected) => {
  const plan = planOf([manifest(object)]);
  expect([plan.listed().length, plan.lifecycleOf().preventDestroy]).toEqual(isProtected ? [1, true] : [0, undefined]);
});

test('the list is enforced, comes first, and has the key and the fingerprint that states hold', () => {
  const plan = planOf([manifest(claim('data'))]);
  expect(plan.instancesOf('protected')).toEqual({
    [`${DATA} needs allowDeletion to be deleted or replaced`]:
      'kubernetes_manifest${local.safe_k8s_address_ids["kubernetes_manifest.PersistentVolumeClaim__default__data"]}',
  });
  expect(plan.blocks.protected).toMatchObject({
    triggers_replace: '${each.value}',
    lifecycle: { prevent_destroy: true },
  });
  expect([plan.blocks.protected['depends_on'], plan.lifecycleOf().dependsOn, plan.instancesOf('listed')]).toEqual([
    undefined,
    ['local.safe_k8s_listed'],
    '${length(terraform_data.protected)}',
  ]);
  for (const name of ['protected_computed_names', 'protected_in_charts', 'kept'])
    expect(planOf([]).isEnforced(name)).toBe(true);
});

test('where the list refers to a resource, lists of the bare keys come first', () => {
  const home = token('kubernetes_manifest.home.object.metadata.name', false);
  const plan = planOf([manifest(namespace('home')), manifest(claim('data', { namespace: home }))]);
  expect([plan.listed('protected_computed_names'), plan.listed('protected_other_names')]).toEqual([
    [expect.stringContaining('/data'), expect.stringContaining('/data')],
    ['Namespace home'],
  ]);
  expect(plan.instancesOf('listed')).toBe(
    '${length(terraform_data.protected_computed_names) + length(terraform_data.protected_other_names)}',
  );
});

test('protect and preventDestroy add to the list, and unprotect takes out of it', () => {
  const plan = planOf([
    manifest(secret('named'), { protect: [{ kind: 'Secret', name: 'named' }] }),
    manifest(secret('other'), { protect: [{ kind: 'Secret', name: 'named' }] }),
    manifest(configMap('guarded'), { preventDestroy: true }),
    manifest(of('a.example', 'Flag'), { unprotect: [{ kind: 'Flag' }] }),
    manifest(of('a.example', 'Toggle'), { unprotect: [{ kind: 'Toggle', group: 'b.example' }] }),
  ]);
  expect(plan.listed()).toEqual(['Secret default/named', 'ConfigMap default/guarded', 'Toggle main']);
  expect(plan.destinationOf('Flag main')).toEqual(RELEASED);
});

describe('consent', () => {
  test.each([
    [NAMED, true],
    [{ ...NAMED, namespace: 'default' }, true],
    [{ ...NAMED, cluster: 'main' }, true],
    [{ ...NAMED, namespace: 'shop' }, false],
    [{ ...NAMED, name: 'other' }, false],
    [{ ...NAMED, cluster: 'elsewhere' }, false],
    [{ ...NAMED, group: 'a.example' }, false],
  ])('to %j lets the claim go: %s', (ref, isAllowed) => {
    const plan = planOf([manifest(claim('data'))], { allow: [ref] });
    const seen = [plan.listed(), plan.lifecycleOf().preventDestroy, plan.destinationOf(DATA) !== undefined];
    expect(seen).toEqual(isAllowed ? [[], undefined, true] : [[DATA], true, false]);
    expect([plan.isEnforced('protected'), plan.isEnforced('protected_in_charts')]).toEqual([true, true]);
  });

  test('with no namespace is not for a claim outside the default one', () => {
    expect(
      planOf([manifest(claim('data', { namespace: 'shop' }))], { allow: [NAMED] }).lifecycleOf().preventDestroy,
    ).toBe(true);
  });

  test('to all opens the lists, leaves their entries, and is announced at each plan', () => {
    const plan = planOf([manifest(claim('data'), { preventDestroy: true })], { allow: ['stack'] });
    expect([plan.listed(), plan.isEnforced('protected'), plan.lifecycleOf().preventDestroy]).toEqual([
      [DATA],
      false,
      false,
    ]);
    expect([Object.keys(plan.json.check), planOf([]).json.check]).toEqual([['deletion_allowed'], undefined]);
  });

  test("to one cluster's object leaves that of another", () => {
    const plan = planOf([], { allow: [{ ...NAMED, cluster: 'eu' }], aliases: { east: 'eu', west: 'us' } });
    expect(['east', 'west'].map((alias) => plan.destinationOf(`${DATA} of provider ${alias}`))).toEqual([
      RELEASED,
      undefined,
    ]);
  });

  const HOME = { kind: 'Namespace', name: 'default' };
  test.each([
    ['this stack has a claim in it', [claim('data')], [], [HOME], true],
    ['that claim may go too', [claim('data')], [], [HOME, NAMED], false],
    ['another stack has one', [], [manifest(claim('data'))], [HOME], true],
    ['another stack has one, and all of this may go', [], [manifest(claim('data'))], ['stack'], true],
    ['another stack has an unpulled chart there', [], [release('db')], [HOME], true],
    ['that stack is on another cluster', [], [manifest(claim('data'), { cluster: 'elsewhere' })], [HOME], false],
    ['it has nothing protected', [], [manifest(configMap('a'))], [HOME], false],
  ])('to a Namespace, where %s', (_, own, others, allow, stays) => {
    const resources = own.map((object) => manifest(object));
    const [declared, removed] = [[manifest(namespace('default')), ...resources], resources].map((each) =>
      planOf(each, { allow, others }),
    );
    expect(declared.lifecycleOf().preventDestroy ?? false).toBe(stays);
    expect(removed.destinationOf('Namespace default')).toEqual(
      stays ? expect.stringContaining('kept["Namespace default would take') : RELEASED,
    );
  });

  test('to a CRD does not take its protected objects along', () => {
    const allow = [{ kind: 'CustomResourceDefinition', name: 'policies.tests.example' }];
    const plan = planOf([manifest(custom('Policy', 'main'))], { allow });
    expect(plan.destinationOf('CustomResourceDefinition policies.tests.example')).toContain('would take Policy main');
  });

  test("from the environment covers other stacks' objects, unless the Namespace is adopted", () => {
    const plans = [false, true].map((adopt) =>
      planOf([manifest(namespace('default'), { adopt })], { allow: ['app'], others: [manifest(claim('data'))] }),
    );
    expect(plans.map((plan) => plan.lifecycleOf().preventDestroy)).toEqual([undefined, true]);
  });
});

describe('a release', () => {
  const GUARD = 'HelmRelease__default__db___data';

  test.each([
    ['has a claim', [claim('data')], {}, { entry: true, members: [DATA], guard: false }],
    ['has none', [deployment('web')], {}, { entry: false, members: [], guard: false }],
    [
      'has one that Helm keeps',
      [claim('data')],
      { rendered: { isKept: true } },
      { entry: false, members: [], guard: false },
    ],
    [
      'has one in doubt',
      [claim('data')],
      { rendered: { isCertain: false } },
      { entry: true, members: [DATA], guard: true },
    ],
    ['may have more', [], { isComplete: false }, { entry: true, members: [], guard: true }],
  ])('that %s', (_, objects, options, expected) => {
    const plan = planOf([release('db', objects, options)]);
    const seen = {
      entry: plan.listed().length > 0,
      members: plan.listed('protected_in_charts'),
      guard: plan.isEnforced(GUARD),
    };
    expect([seen, plan.lifecycleOf().preconditions?.length]).toEqual([expected, expected.guard ? undefined : 1]);
  });

  test("that is not rendered keeps its entries from the state, and doesn't open the list for another", () => {
    const plan = planOf([release('db'), release('other', [claim('data')])]);
    expect(plan.instancesOf('protected_in_charts')).toContain(
      'terraform_data.HelmRelease__default__db___objects.input',
    );
    expect(plan.blocks.HelmRelease__default__db___objects['lifecycle']).toEqual({ ignore_changes: ['input'] });
    expect([GUARD, `${GUARD}_before`, 'protected_in_charts'].map(plan.isEnforced)).toEqual([true, true, true]);
  });

  test('goes with its objects on consent, which then has the others compare with their memory', () => {
    const plan = planOf([manifest(claim('moved')), release('other', [claim('data')])], {
      allow: [{ kind: 'HelmRelease', name: 'db' }],
    });
    expect([plan.destinationOf('HelmRelease default/db'), plan.isEnforced('protected_in_charts')]).toEqual([
      expect.any(String),
      false,
    ]);
    expect(plan.blocks.HelmRelease__default__other___objects['lifecycle']).toHaveProperty('postcondition');
    expect(
      plan.destinationOf('PersistentVolumeClaim default/moved in a Helm release', 'protected_in_charts'),
    ).toContain('kept[');
  });

  test("is not let go by consent to Flux's HelmRelease", () => {
    const plan = planOf([release('db')], {
      allow: [{ kind: 'HelmRelease', name: 'db', group: 'helm.toolkit.fluxcd.io' }],
    });
    expect([plan.listed(), plan.isEnforced(GUARD), plan.isEnforced('protected_in_charts')]).toEqual([
      ['HelmRelease default/db'],
      true,
      true,
    ]);
  });

  test('is installed over only where it was never deployed, unless the user says so', () => {
    const { attributes, ignoreChanges } = planOf([release('db', [])]).lifecycleOf();
    expect([String(attributes.replace), ignoreChanges]).toEqual([
      expect.stringMatching(/failed_install.*> 0 && .*deployed.*== 0/),
      ['replace'],
    ]);
    expect(planOf([release('db', [], { attributes: { replace: true } })]).lifecycleOf().attributes).toBeUndefined();
  });
});

test.each([
  ['main', [], true],
  ['main', [claim('data')], false],
  ['elsewhere', [], false],
])('an object that a stack on %s adopts is forgotten, where this one has %j: %s', (cluster, own, isForgotten) => {
  const plan = planOf(
    own.map((object) => manifest(object)),
    { others: [manifest(claim('data'), { cluster, adopt: true })] },
  );
  const removed = [{ from: 'kubernetes_manifest.PersistentVolumeClaim__default__data', lifecycle: { destroy: false } }];
  expect([plan.json.removed, plan.destinationOf(DATA)]).toEqual(
    isForgotten ? [removed, RELEASED] : [undefined, undefined],
  );
});

test('an edit that Kubernetes cannot make stops for a protected object, and replaces any other', () => {
  const plan = planOf([manifest(claim('data')), manifest(deployment('web'))]);
  expect(plan.blocks.PersistentVolumeClaim__default__data___replacement['lifecycle']).toMatchObject({
    ignore_changes: ['triggers_replace'],
    postcondition: { condition: expect.stringContaining('self.triggers_replace == "') },
  });
  expect([0, 1].map((index) => plan.lifecycleOf(index).replaceTriggeredBy?.length)).toEqual([undefined, 1]);
});

test.each([
  ['a Secret', manifest(secret('login'), { type: 'kubernetes_secret_v1', adopt: true }), 'keys(secret.data)'],
  ['a StatefulSet', manifest({ ...deployment('db'), kind: 'StatefulSet' }, { adopt: true }), 'whenDeleted'],
  ['an unrendered release', release('db', undefined, { adopt: true }), '___at_risk'],
])('adopting %s first compares it with the cluster', (_, resource, compared) => {
  const plan = planOf([resource]);
  const [name, block] = Object.entries(plan.blocks).find(([each]) => each.endsWith('___adopted'));
  expect(block).toMatchObject({
    input: expect.stringContaining(compared),
    lifecycle: { postcondition: { condition: '${length(self.input) == 0}' } },
  });
  expect(plan.lifecycleOf().dependsOn).toContain(`terraform_data.${name}`);
});

test("a CRD's fields are compared with those that were applied, unless it may go", () => {
  const name = 'CustomResourceDefinition_apiextensions_k8s_io__notes_tests_example';
  const [plan, allowed] = [[], ['stack']].map((allow) => planOf([manifest(crd('Note'))], { allow }));
  expect(plan.json.locals[`safe_k8s_fields_${name}`]).toEqual({ v1: 'spec spec.*' });
  expect([plan, allowed].map(({ blocks }) => 'lifecycle' in blocks[`${name}___fields`])).toEqual([true, false]);
});

test.each([
  ['Delete', [], 1],
  ['Retain', [], 0],
  ['Delete', [{ kind: 'StatefulSet', name: 'db' }], 0],
  ['Delete', ['stack'], 0],
])('with whenScaled: %s and consent to %j, %d conditions watch the replicas', (whenScaled, allow, count) => {
  const set = edited(statefulSet('db', '1Gi'), 'spec.persistentVolumeClaimRetentionPolicy', { whenScaled });
  for (const resource of [manifest(set), release('chart', [set])]) {
    const { preconditions = [] } = planOf([resource], { allow }).lifecycleOf();
    expect(preconditions.filter(({ message }) => String(message).includes('takes pods'))).toHaveLength(count);
  }
});
