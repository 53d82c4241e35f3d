import { NamespaceV1 } from '@cdktf/provider-kubernetes/lib/namespace-v1';
import { TerraformIterator } from 'cdktf';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Checks, SafeHelmRelease, SafeManifest } from 'cdktf-safe-k8s';
import type { Json } from '../../../scripts/cluster/api';
import { succeeded } from '../../../scripts/cluster/run';
import type { WorkspaceOptions } from '../../../scripts/cluster/workspace';
import { refused, unwrapped } from '../../support/changes';
import { chartFolder } from '../../support/charts';
import { useCluster } from '../../support/cluster';
import { gadget, gadgetCrd } from '../../support/gadgets';
import { configMap, deployment } from '../../support/objects';

const cluster = useCluster();
beforeAll(() => Promise.all([CRD, UNKNOWN_CRD].map((crd) => cluster.api.installCrd(crd))));

const TEXT = { type: 'string' };
const FREE = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const CRD: Json = gadgetCrd({
  size: TEXT,
  fast: TEXT,
  slow: TEXT,
  settings: { type: 'object', additionalProperties: TEXT },
  free: FREE,
  members: {
    type: 'array',
    items: { type: 'object', required: ['id'], properties: { id: TEXT } },
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': ['id'],
  },
});
const { properties } = CRD.spec.versions[0].schema.openAPIV3Schema;
properties.spec['x-kubernetes-validations'] = [{ rule: '!(has(self.fast) && has(self.slow))' }];
// The plan's lookup reads the status too.
const results = { type: 'array', items: { type: 'object', properties: { detail: FREE } } };
Object.assign(properties, {
  metadata: { type: 'object' },
  status: { type: 'object', properties: { results, free: FREE } },
});
const STATUS = { results: [{ detail: { a: [1, 'b'] } }, { detail: { c: {} } }, {}], free: { a: [] } };
/** Synth never sees this one. */
const UNKNOWN_CRD = { ...CRD, metadata: { name: 'gadgets.example.org' }, spec: { ...CRD.spec, group: 'example.org' } };
const GADGETS = ['gadgets.example.com/a', 'gadgets.example.org/a'];

const object = (apiVersion, kind, name, rest) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'default' },
  ...rest,
});
const FROM_FIELD = { name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } };
const FULL = { env: [{ name: 'A', value: 'a' }, FROM_FIELD], resources: { limits: { cpu: '1' } } };
const TOLERATION = '{"spec":{"template":{"spec":{"tolerations":[{"key":"spot","operator":"Exists"}]}}}}';

/** By the Deployment that they edit: the arguments of kubectl, and what the plan then says. */
const EDITS: Record<string, Record<string, string>> = {
  changed: {
    'scale --replicas=5': 'replicas = 5 -> 2',
    'set image main=app:hotfix': '"app:hotfix" -> "app:',
    'set env A=changed': '"changed" -> "a"',
    'rollout restart': '',
    'label team=a': '',
    [`patch --patch=${TOLERATION}`]: '',
  },
  added: {
    'set env B=b': 'kubectl-set added {"name":"B"} in spec.template.spec.containers[0].env',
    'set resources --limits=memory=1Gi':
      'kubectl-set added memory in spec.template.spec.containers[0].resources.limits',
  },
  bare: { 'set env C=c': 'kubectl-set set {"name":"C"} in spec.template.spec.containers[0].env' },
};

// Deployments cost the provider most, so only one of the two has them all.
describe.each<[string, WorkspaceOptions, typeof EDITS, string[]]>([
  ['oldest', { program: 'oldest terraform' }, EDITS, ['autoscaled', 'scaled-outside']],
  ['tofu-hcl', { program: 'tofu', hcl: true }, { changed: EDITS.changed }, ['autoscaled']],
])('edits by hand, with %s', (namespace, options, edits, autoscaled) => {
  const names = [...Object.keys(edits), ...autoscaled];
  const kubectl = async (...args: string[]) =>
    succeeded(await cluster.plane.kubectl([`--namespace=${namespace}`, ...args]));
  const live = async (name: string) => (await cluster.get('apps/v1', 'Deployment', name, namespace)).spec;

  const program = (version: number) => (stack) => {
    const typed = new NamespaceV1(stack, 'namespace', { metadata: { name: namespace } });
    const add = (id, manifest, props = {}, metadata = {}) =>
      new SafeManifest(stack, id, {
        manifest: { ...manifest, metadata: { ...manifest.metadata, namespace, ...metadata } },
        dependsOn: [typed],
        ...props,
      });
    for (const name of names) {
      const workload = deployment(name, { image: `app:${version}`, ...(name !== 'bare' && FULL) });
      add(name, { ...workload, spec: { ...workload.spec, replicas: 2 } });
    }
    const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'autoscaled' };
    const metrics = [
      { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 50 } } },
    ];
    add('hpa', {
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'a' },
      spec: { scaleTargetRef, maxReplicas: 9, metrics },
    });
    add('settings', configMap('settings', { version: `${version}` }));
    // The id is unknown at the first plan.
    const ports = [{ name: 'http', port: 80, targetPort: 8000 + version }];
    add(
      'late',
      { apiVersion: 'v1', kind: 'Service', metadata: { name: 'late' }, spec: { type: 'NodePort', ports } },
      {},
      { namespace: typed.id },
    );
    const forEach = TerraformIterator.fromList(['one', 'two']);
    add('each', configMap(forEach.key, { version: `${version}` }), { forEach });
    const custom = gadget({ size: `${version}`, settings: { a: 'b' }, free: { a: 1 }, members: [{ id: 'a' }] });
    add('known', custom);
    add('unknown', { ...custom, apiVersion: 'example.org/v1' });
    const ingress = [{ ports: [{ port: 80 }] }];
    add('policy', object('networking.k8s.io/v1', 'NetworkPolicy', 'policy', { spec: { podSelector: {}, ingress } }));
    Checks.of(stack).addCrds([CRD]);
  };

  test('the next deploy takes back our fields, names what was added, and settles', async () => {
    const workspace = cluster.workspace(options);
    const warn = jest.spyOn(console, 'warn').mockImplementation();
    await workspace.deploy(program(1));
    for (const [name, commands] of Object.entries(edits)) {
      for (const command of Object.keys(commands)) {
        await kubectl(...command.split(' ').toSpliced(/^(set|rollout)/.test(command) ? 2 : 1, 0, `deployment/${name}`));
      }
    }
    await kubectl('patch', 'configmap', 'settings', 'two', '--patch={"data":{"extra":"x"}}');
    await kubectl('patch', 'service', 'late', '--patch={"spec":{"ports":[{"name":"debug","port":81}]}}');
    await kubectl('patch', 'networkpolicy', 'policy', '--patch={"spec":{"ingress":[{"ports":[{"port":22}]}]}}');
    const spec = { size: 'by hand', settings: { extra: 'x' }, members: [{ id: 'a' }, { id: 'extra' }] };
    await kubectl('patch', ...GADGETS, '--type=merge', `--patch=${JSON.stringify({ spec })}`);
    await kubectl(
      'patch',
      ...GADGETS,
      '--type=merge',
      '--field-manager=operator',
      `--patch=${JSON.stringify({ status: STATUS })}`,
    );
    const asAutoscaler = [
      '--subresource=scale',
      '--field-manager=kube-controller-manager',
      '--patch={"spec":{"replicas":7}}',
    ];
    await kubectl('patch', 'deployment', ...autoscaled, ...asAutoscaler);

    const output = unwrapped(await workspace.deploy(program(2)));
    warn.mockRestore();
    const said = [
      ...Object.values(edits).flatMap((commands) => Object.values(commands)),
      `ConfigMap ${namespace}/settings: kubectl-patch added extra in data`,
      'kubectl-patch added {"port":81,"protocol":"TCP"} in spec.ports',
      'kubectl-patch added extra in spec.settings',
      'cdktf-safe-k8s reconcile',
      ...autoscaled.slice(1).map((name) => `${name}: kube-controller-manager scaled replicas`),
    ];
    expect(said.filter((text) => !output.includes(text))).toEqual([]);
    for (const name of names) {
      const { replicas, template } = await live(name);
      expect([name, replicas, template.spec.containers[0].image]).toEqual([
        name,
        autoscaled.includes(name) ? 7 : 2,
        'app:2',
      ]);
    }
    expect((await live('changed')).template.spec.containers[0].env).toMatchObject(FULL.env);
    const { items } = JSON.parse((await kubectl('get', ...GADGETS, 'networkpolicy/policy', '--output=json')).stdout);
    expect(items.map((each) => each.spec.size ?? each.spec.ingress[0].ports[0].port)).toEqual(['2', '2', 80]);
    for (const name of ['settings', 'two']) {
      expect((await cluster.get('v1', 'ConfigMap', name, namespace)).data).toEqual({ version: '2', extra: 'x' });
    }
  });
});

const service = (name, spec) =>
  object('v1', 'Service', name, { spec: { selector: { a: 'b' }, ports: [{ port: 80 }], ...spec } });
const set = (at: string, value: unknown) => ({ op: 'add', path: at, value });
const MAIN = '/spec/template/spec/containers/0';
const MAP_REF = { configMapRef: { name: 'outside', optional: true } };

const alternatives = deployment('alternatives', { ...FULL, livenessProbe: { httpGet: { port: 80 } } });

/** An object, an edit that an apply could not take back, and what the plan says. A swap stops it before it gets to the lists. */
const SWAPS: [Json, Json[], string[]][] = [
  [
    { ...alternatives, spec: { ...alternatives.spec, strategy: { type: 'Recreate' } } },
    [
      set(`${MAIN}/env`, [{ ...FROM_FIELD, name: 'A' }, FROM_FIELD]),
      set(`${MAIN}/env/1/valueFrom`, { resourceFieldRef: { resource: 'limits.cpu' } }),
      set(`${MAIN}/livenessProbe`, { exec: { command: ['true'] } }),
      set(`${MAIN}/resources`, { limits: { cpu: '4' }, requests: { cpu: '3' } }),
      set('/spec/strategy', { type: 'RollingUpdate' }),
    ],
    [
      'changed the source of {"name":"A"}',
      ...['resourceFieldRef', 'exec', 'requests', 'rollingUpdate'].map((key) => `conflicting ${key} in`),
    ],
  ],
  [
    service('opened', { type: 'ClusterIP' }),
    [set('/spec/type', 'NodePort')],
    ['opened: kubectl-patch set a conflicting type'],
  ],
  [gadget({ fast: 'a' }, 'one-of'), [set('/spec', { slow: 'a' })], ['conflicting slow in spec']],
  [gadget({ free: { a: 1 } }, 'free-form'), [set('/spec/free/extra', 2)], ['free-form key extra in spec.free']],
];
const SHIFTS: typeof SWAPS = [
  ...['displaced', 'counted'].map((name): (typeof SWAPS)[0] => [
    deployment(name, { livenessProbe: { httpGet: { port: 80 } } }),
    [set(MAIN, { name: 'debug', image: 'shell:1' })],
    [`${name}: someone has removed, inserted or rewritten items of spec.template.spec.containers,`],
  ]),
  [
    deployment('shifted', FULL),
    [{ op: 'remove', path: `${MAIN}/env/0` }],
    ['items of spec.template.spec.containers[0].env,'],
  ],
  [
    deployment('sources', { envFrom: [MAP_REF] }),
    [set(`${MAIN}/envFrom`, [{ secretRef: MAP_REF.configMapRef }])],
    ['items of spec.template.spec.containers[0].envFrom,'],
  ],
  [
    object('rbac.authorization.k8s.io/v1', 'Role', 'narrowed', {
      rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }],
    }),
    [set('/rules/0', { apiGroups: [''], resources: ['secrets'], resourceNames: ['one'], verbs: ['get'] })],
    ['Role default/narrowed: someone', 'items of rules,'],
  ],
];

test('an edit that an apply would fail on, or mix into ours, stops the plan, and never a destroy', async () => {
  const workspace = cluster.workspace();
  workspace.synth((stack) => {
    Checks.of(stack).addCrds([CRD]);
    for (const [manifest] of [...SWAPS, ...SHIFTS]) {
      const { name } = manifest.metadata;
      new SafeManifest(stack, name, { manifest, ...(name === 'counted' && { count: 1 }) });
    }
  });
  succeeded(await workspace.apply());
  for (const cases of [SHIFTS, SWAPS]) {
    for (const [{ kind, metadata }, operations] of cases) {
      const type = kind === 'Gadget' ? CRD.metadata.name : kind;
      succeeded(
        await cluster.plane.kubectl(['patch', type, metadata.name, '--type=json', '-p', JSON.stringify(operations)]),
      );
    }
    const errors = refused(await workspace.apply());
    for (const text of [...cases.flatMap(([, , said]) => said), 'cdktf-safe-k8s reconcile'])
      expect(errors).toContain(text);
  }
  jest.spyOn(console, 'warn').mockImplementation();
  workspace.allowDeletion();
  succeeded(await workspace.destroy());
});

test('a plain apply undoes a rollback, and the state gains no record that holds a generated secret', async () => {
  const workspace = cluster.workspace();
  const banner = chartFolder({
    defaults: { word: 'none' },
    template: JSON.stringify(configMap('banner', { word: '{{ .Values.word }}' })),
  });
  const drawing = chartFolder({ template: JSON.stringify(configMap('drawn', { id: '{{ randAlphaNum 9 }}' })) });
  const program = (stack) => {
    new SafeHelmRelease(stack, 'banner', { name: 'banner', chart: banner, wait: false, values: { word: 'declared' } });
    new SafeHelmRelease(stack, 'drawing', { name: 'drawing', chart: drawing, wait: false });
  };
  await workspace.deploy(program);
  for (const word of ['older', 'declared'])
    succeeded(await cluster.plane.helm(['upgrade', 'banner', banner, `--set=word=${word}`]));
  succeeded(await cluster.plane.helm(['rollback', 'banner', '2']));
  expect(await workspace.deploy(program)).toContain('after revision 4, which was made by hand');
  expect((await cluster.get('v1', 'ConfigMap', 'banner')).data).toEqual({ word: 'declared' });
  expect(fs.readFileSync(path.join(workspace.directory, 'main.tfstate'), 'utf8')).not.toContain(
    'sh.helm.release.v1.drawing',
  );
});
