import { TerraformVariable } from 'cdktf';
import { SafeHelmRelease, SafeManifest, SafeManifestSet } from 'cdktf-safe-k8s';
import fc from 'fast-check';
import { gunzipSync, gzipSync } from 'node:zlib';
import { snapshotOf } from '../../../scripts/cluster/applied-changes';
import { succeeded } from '../../../scripts/cluster/run';
import type { Workspace } from '../../../scripts/cluster/workspace';
import { claim, refused } from '../../support/changes';
import { chartFolder } from '../../support/charts';
import { useCluster } from '../../support/cluster';
import { configMap, deployment } from '../../support/objects';
import { commandOn, watchedTools } from '../../support/workspace-project';

const cluster = useCluster();
let workspace: Workspace, env: NodeJS.ProcessEnv, declared;

function objectsNamed(prefix: string) {
  const variables = [
    ...Object.entries({ A: 'a', B: 'b' }).map(([name, value]) => ({ name, value })),
    { name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
  ];
  const container = {
    env: variables,
    resources: { limits: { cpu: 0.5 } },
    ports: [{ containerPort: 80 }],
    livenessProbe: { httpGet: { port: 80 } },
    // The server drops this.
    stdin: false,
  };
  const web = deployment(`${prefix}-web`, container, { volumes: [{ name: 'cache', emptyDir: {} }] });
  const service = { type: 'ClusterIP', selector: { app: `${prefix}-web` }, ports: [{ name: 'http', port: 80 }] };
  const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }];
  return [
    { ...web, spec: { ...web.spec, replicas: 2 } },
    configMap(`${prefix}-flags`, { a: 'a', b: 'b' }),
    { apiVersion: 'v1', kind: 'Service', metadata: { name: `${prefix}-service` }, spec: service },
    { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'Role', metadata: { name: `${prefix}-reader` }, rules },
  ].map((each) => ({ ...each, metadata: { ...each.metadata, namespace: 'default', labels: { team: 'shop' } } }));
}

const [OWN, CHARTED] = [objectsNamed('own'), objectsNamed('chart')];
const CHART = chartFolder({
  defaults: { word: 'none', persistent: false },
  template: [
    ...[...CHARTED, deployment('restarted'), configMap('banner', { word: '{{ .Values.word }}' })].map((each) =>
      JSON.stringify(each),
    ),
    '{ apiVersion: v1, kind: Secret, metadata: { name: login }, stringData: { password: first } }',
    `{{ if .Values.persistent }}${JSON.stringify(claim('by-hand'))}{{ end }}`,
  ].join('\n---\n'),
});

const SMALL_CHART = chartFolder({ template: JSON.stringify(configMap('queue')) });

const kubectl = async (...args: string[]) => succeeded(await cluster.plane.kubectl(args));
const helm = async (...args: string[]) => succeeded(await cluster.plane.helm(args));

/** Another `round` updates every manifest. */
function program(stack) {
  const round = new TerraformVariable(stack, 'round', { type: 'string', default: '0' }).stringValue;
  const sources = OWN.map((each) => ({ ...each, metadata: { ...each.metadata, annotations: { round } } }));
  new SafeManifestSet(stack, 'own', { sources });
  new SafeManifest(stack, 'shared', { manifest: configMap('shared'), computedFields: ['data'] });
  new SafeHelmRelease(stack, 'shop', { name: 'shop', chart: CHART, wait: false, values: { word: 'declared' } });
  new SafeHelmRelease(stack, 'queue', { name: 'queue', chart: SMALL_CHART, wait: false });
}

const command = (args: string[], input?: string) => commandOn(workspace, program, args, { env, input });
const apply = async () => succeeded(await workspace.apply());

async function contents() {
  const objects = [...(await snapshotOf(cluster.plane))];
  const isContent = (leaf: string) => !leaf.startsWith('.metadata.annotations.round=');
  return Object.fromEntries(objects.map(([name, { leaves }]) => [name, leaves.filter(isContent).sort()]));
}

beforeAll(async () => {
  jest.spyOn(console, 'warn').mockImplementation();
  [workspace, { env }] = [cluster.workspace(), watchedTools(cluster.plane)];
  workspace.synth(program);
  await apply();
  declared = await contents();
});

const patch = (body: unknown, type = 'strategic') => [
  'patch',
  'OBJECT',
  `--type=${type}`,
  `--patch=${JSON.stringify(body)}`,
];
const remove = (at: string) => patch([{ op: 'remove', path: at }], 'json');
const replace = (at: string, value: unknown) => patch([{ op: 'add', path: at, value }], 'json');
const CONTAINER = '/spec/template/spec/containers/0';

/** The arguments of kubectl, what a report of the edit must hold, and whether it stops the plan of a manifest. */
type Edit = [string[], string, 'stops'?];
const OF_ANY: Edit[] = [
  [['label', 'OBJECT', 'extra=x'], 'labels.extra'],
  [['label', 'OBJECT', '--overwrite', 'team=other'], 'labels.team'],
  [['label', 'OBJECT', 'team-'], 'labels'],
  [['annotate', 'OBJECT', 'note=x'], 'annotations.note'],
];
const EDITS: Record<string, Edit[]> = {
  Deployment: [
    [['scale', 'OBJECT', '--replicas=5'], 'spec.replicas'],
    [['set', 'image', 'OBJECT', 'main=app:hotfix'], 'image'],
    [['set', 'env', 'OBJECT', 'A=changed'], 'env[A]'],
    [['set', 'env', 'OBJECT', 'C=added'], 'env[C]'],
    [['set', 'env', 'OBJECT', 'A-'], 'env[A]', 'stops'],
    [['set', 'env', 'OBJECT', 'POD-'], 'env[POD]'],
    [['set', 'env', 'OBJECT', 'POD=by-hand'], 'env[POD]', 'stops'],
    [['set', 'env', 'OBJECT', 'A=changed', 'C=added'], 'env[A]'],
    [['set', 'env', 'OBJECT', 'A-', 'C=added'], 'env[A]', 'stops'],
    [['set', 'resources', 'OBJECT', '--limits=memory=1Gi'], 'limits.memory'],
    [['set', 'resources', 'OBJECT', '--limits=cpu=2', '--requests=cpu=1'], 'requests', 'stops'],
    [['set', 'serviceaccount', 'OBJECT', 'other'], 'serviceAccountName'],
    [
      patch({ spec: { template: { spec: { containers: [{ name: 'debug', image: 'shell:1' }] } } } }),
      'containers[debug]',
      'stops',
    ],
    [patch({ spec: { template: { spec: { tolerations: [{ operator: 'Exists' }] } } } }), 'tolerations'],
    [patch({ spec: { template: { metadata: { labels: { extra: 'x' } } } } }), 'labels.extra'],
    [patch([{ op: 'add', path: `${CONTAINER}/ports/-`, value: { containerPort: 81 } }], 'json'), 'ports[81]'],
    [remove(`${CONTAINER}/resources/limits`), 'limits'],
    [remove(`${CONTAINER}/livenessProbe`), 'livenessProbe'],
    [replace(`${CONTAINER}/livenessProbe`, { tcpSocket: { port: 80 } }), 'tcpSocket', 'stops'],
    [replace('/spec/template/spec/volumes', [{ name: 'cache', hostPath: { path: '/tmp' } }]), 'hostPath', 'stops'],
    [replace('/spec/strategy', { type: 'Recreate' }), 'strategy'],
    [['delete', 'OBJECT'], '"'],
  ],
  Role: [
    [replace('/rules/0/verbs', ['*']), 'verbs'],
    [replace('/rules/-', { apiGroups: [''], resources: ['secrets'], verbs: ['get'] }), 'rules'],
    [replace('/rules/0/resourceNames', ['one']), 'resourceNames', 'stops'],
  ],
  ConfigMap: [
    [patch({ data: { a: 'changed' } }), 'data.a'],
    [patch({ data: { extra: 'x' } }), 'data.extra'],
    [patch({ data: { a: 'changed', extra: 'x' } }), 'data.a'],
    [remove('/data/b'), 'data.b'],
    [['delete', 'OBJECT'], '"'],
  ],
  Service: [
    [patch({ spec: { ports: [{ name: 'debug', port: 81 }] } }), 'ports[81]'],
    [patch({ spec: { ports: [{ port: 80, targetPort: 22 }] } }), 'targetPort'],
    [patch({ spec: { selector: { extra: 'x' } } }), 'selector.extra'],
    [['set', 'selector', 'OBJECT', 'app=other'], 'selector.app'],
    [patch({ spec: { type: 'NodePort' } }), 'spec.type', 'stops'],
  ],
};
const edit = (object: string, args: string[]) => kubectl(...args.map((each) => (each === 'OBJECT' ? object : each)));

test("it lists people's edits and asks; then it undoes them, and leaves controllers, data and shared fields alone", async () => {
  await kubectl('set', 'env', 'deployment/own-web', 'deployment/chart-web', 'A-', 'B=changed', 'C=added');
  await kubectl('scale', 'deployment/own-web', '--replicas=5');
  await kubectl('rollout', 'restart', 'deployment/restarted');
  await kubectl('delete', 'configmap', 'own-flags', 'chart-flags');
  await edit('secret/login', patch({ stringData: { password: 'rotated', extra: 'only-here' } }));
  await edit('configmap/shared', patch({ data: { a: 'theirs' } }));
  await edit('configmap/banner', [...patch({ data: { word: 'controlled', more: 'x' } }), '--field-manager=operator']);
  const edited = await contents();

  const { code, stdout } = await command(['reconcile'], 'n\n');
  expect([code, stdout.replace(/127.0.0.1:\d+/, 'SERVER')]).toMatchInlineSnapshot(`
   [
     1,
     "Changed by hand in main, in the context test (https://SERVER):
   ! ConfigMap default/own-flags: deleted by hand
   ! Deployment default/own-web: edited with kubectl, kubectl-set
       ~ spec.replicas: 2 → 5
       - spec.template.spec.containers[main].env[A]: {name: A, value: a}
       ~ spec.template.spec.containers[main].env[B].value: b → changed
       + spec.template.spec.containers[main].env[C]: {name: C, value: added}
   ! Secret default/login in release default/shop: edited with kubectl-patch
       ~ data.password: <secret> → <secret>
   ! Secret default/login in release default/shop: edited with kubectl-patch; reconcile leaves this, as undoing it could delete data
       + data.extra: <secret>
   ! ConfigMap default/chart-flags in release default/shop: deleted by hand
   ! Deployment default/chart-web in release default/shop: edited with kubectl-set
       - spec.template.spec.containers[main].env[A]: {name: A, value: a}
       ~ spec.template.spec.containers[main].env[B].value: b → changed
       + spec.template.spec.containers[main].env[C]: {name: C, value: added}

   Nothing was changed.
   ",
   ]
  `);
  expect(await contents()).toEqual(edited);

  // The key that stays in the Secret is still a difference from the program.
  expect((await command(['reconcile', '--yes'])).code).toBe(1);
  await apply();
  const kept = ['Secret login', 'ConfigMap shared', 'ConfigMap banner', 'Deployment restarted'];
  const now = await contents();
  expect(now).toEqual({
    ...declared,
    ...Object.fromEntries(kept.map((name) => [name, edited[name]])),
    'Secret login': expect.anything(),
  });
  const { data } = await cluster.get('v1', 'Secret', 'login');
  expect([atob(data.password), atob(data.extra)]).toEqual(['first', 'only-here']);
  const { metadata } = await cluster.get('apps/v1', 'Deployment', 'own-web');
  expect(metadata.managedFields.map(({ manager }) => manager)).toEqual(['Terraform']);
  await edit('secret/login', remove('/data/extra'));
  await edit('configmap/banner', patch({ data: { word: 'declared', more: null } }));
  declared = await contents();
});

async function leavePending() {
  const { items } = JSON.parse(
    (await kubectl('get', 'secrets', '--selector=status=deployed,name=queue', '--output=json')).stdout,
  );
  const [{ metadata, data, type }] = items;
  const record = JSON.parse(gunzipSync(Buffer.from(atob(data.release), 'base64')).toString());
  const [version, status] = [record.version + 1, 'pending-upgrade'];
  // What Helm stores before it touches an object.
  await cluster.api.apply({
    apiVersion: 'v1',
    kind: 'Secret',
    type,
    metadata: {
      name: `sh.helm.release.v1.queue.v${version}`,
      labels: { ...metadata.labels, status, version: `${version}` },
    },
    data: {
      release: btoa(
        gzipSync(JSON.stringify({ ...record, version, info: { ...record.info, status } })).toString('base64'),
      ),
    },
  });
  expect((await cluster.plane.helm(['upgrade', 'queue', SMALL_CHART])).output).toContain('another operation');
}

test('the next apply upgrades a release that was rolled back or pending, and a claim that only the rollback has stays', async () => {
  await helm('upgrade', 'shop', CHART, '--reuse-values', '--set=word=older,persistent=true');
  const { version } = JSON.parse((await helm('status', 'shop', '--output=json')).stdout);
  await helm('upgrade', 'shop', CHART, '--reuse-values', '--set=word=newer');
  await helm('rollback', 'shop', String(version));
  const { uid } = (await cluster.api.get(claim('by-hand'))).metadata;

  await leavePending();

  const { stdout } = succeeded(await command(['reconcile', '--yes']));
  expect(stdout).toContain('release default/queue: pending (revision 2 has been pending-upgrade');
  expect(stdout).toContain(
    `release default/shop: rolled back by hand (to revision ${version}; PersistentVolumeClaim default/by-hand may hold data, and will stay)`,
  );
  await apply();
  expect(JSON.parse((await helm('status', 'queue', '--output=json')).stdout)).toMatchObject({
    version: 3,
    info: { status: 'deployed' },
  });
  expect((await cluster.api.get(claim('by-hand'))).metadata).toEqual(expect.objectContaining({ uid }));
  expect(await contents()).toEqual({ ...declared, 'PersistentVolumeClaim by-hand': expect.anything() });
  declared = await contents();
});

const [STEPS, SEED] = [Number(process.env.DRIFT_STEPS ?? 2), Number(process.env.DRIFT_SEED ?? 1)];
// Only a manifest's edit can fail an apply, so those come twice as often.
const draws = [...OWN, ...OWN, ...CHARTED].flatMap(({ kind, metadata: { name } }) =>
  [...EDITS[kind], ...OF_ANY].map(([args, named, stops]) => ({
    kind,
    name,
    args,
    named,
    stops: stops && name.startsWith('own'),
  })),
);
const steps = fc.sample(fc.noBias(fc.constantFrom(...draws)), { seed: SEED, numRuns: STEPS });

test.each(steps.map((step, at) => ({ ...step, round: at + 1, shown: step.args.join(' ') })))(
  'random edit $round, of $name: diff names it, no apply fails half way, and reconcile ends it: $shown',
  async ({ kind, name, args, named, stops, round }) => {
    await edit(`${kind}/${name}`, args);
    const { code, stdout } = await command(['diff', '--format=json']);
    const [{ drift, objects }] = JSON.parse(stdout).stacks;
    const reports = [
      ...drift.filter(({ subject }) => subject.includes(`/${name}`)),
      ...objects.filter((each) => each.name === name),
    ];
    expect(JSON.stringify(reports)).toContain(named);

    workspace.variables = { round: `${round}` };
    if (stops) expect(refused(await workspace.apply())).toContain('cdktf-safe-k8s reconcile');
    else await apply();
    expect(code).toBe(stops ? 1 : 0);

    succeeded(await command(['reconcile', '--yes']));
    expect(await contents()).toEqual(declared);
  },
);

test('after all that, one apply leaves nothing to plan or to undo', async () => {
  await apply();
  succeeded(await workspace.plan());
  expect(succeeded(await command(['reconcile'])).stdout).toBe('Nothing has been changed by hand.\n');
  expect(await contents()).toEqual(declared);
});
