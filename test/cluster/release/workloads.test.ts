import { DataResource, TerraformVariable, Token } from 'cdktf';
import {
  Checks,
  ClaimVolume,
  SafeCronJob,
  SafeDeployment,
  SafeJob,
  SafeManifestSet,
  SafeStatefulSet,
} from 'cdktf-safe-k8s';
import { Construct } from 'constructs';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebApplication } from '../../../examples/web-application';
import { succeeded } from '../../../scripts/cluster/run';
import { stopped } from '../../support/changes';
import { useCluster } from '../../support/cluster';
import { everyWorkload } from '../../support/every-workload';

const controllers = 'deployment replicaset statefulset job serviceaccount garbagecollector'.split(' ');
const cluster = useCluster({ controllers, admitsServiceAccounts: true });

async function newNamespace(name: string, labels = {}) {
  await cluster.api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } });
  return name;
}

const list = async (path: string) => (await cluster.api.request('GET', path)).body.items;

/** The names of a namespace's pods without their random endings, once there are this many. */
async function podsIn(namespace: string, count: number) {
  let pods = [];
  for (let tries = 0; pods.length < count && tries < 300; tries++, await sleep(100)) {
    pods = await list(`/api/v1/namespaces/${namespace}/pods`);
  }
  return pods.map(({ metadata }) => metadata.name.split('-')[0]);
}

/** What changes when a workload's pods are made anew. */
async function revisionsIn(namespace: string) {
  const kinds = [
    'apps/v1 deployments',
    'apps/v1 statefulsets',
    'apps/v1 daemonsets',
    'batch/v1 jobs',
    'batch/v1 cronjobs',
  ];
  const lists = await Promise.all(kinds.map((kind) => list(`/apis/${kind.replace(' ', `/namespaces/${namespace}/`)}`)));
  return Object.fromEntries(
    lists
      .flat()
      .map(({ metadata, spec }) => [metadata.name, JSON.stringify([metadata.uid, spec.template ?? spec.jobTemplate])]),
  );
}

test('the web application applies, gets its pod, and keeps its password out of plans and pods', async () => {
  const [workspace, namespace] = [cluster.workspace(), await newNamespace('application')];
  workspace.variables = { password: 'correct-horse' };
  const output = await workspace.deploy((stack) => {
    const password = new TerraformVariable(stack, 'password', { sensitive: true }).stringValue;
    new WebApplication(stack, 'web', { name: 'web', namespace, image: 'web:1', host: 'web.example.com', password });
  });
  expect(await podsIn(namespace, 1)).toEqual(['web']);
  expect(output + JSON.stringify(await list(`/api/v1/namespaces/${namespace}/pods`))).not.toContain('correct-horse');
  expect((await cluster.get('v1', 'Secret', 'web-env', namespace)).data).toEqual({
    DATABASE_PASSWORD: btoa('correct-horse'),
  });
});

test('every kind is admitted as restricted, and each later edit restarts just the pods that it concerns', async () => {
  const namespace = await newNamespace('shop', { 'pod-security.kubernetes.io/enforce': 'restricted' });
  const workspace = cluster.workspace();
  const restartedBy = async (options: object, module = 'shop') => {
    const before = await revisionsIn(namespace);
    await workspace.deploy((stack) => everyWorkload(new Construct(stack, module), options));
    const after = await revisionsIn(namespace);
    return Object.keys(after)
      .filter((name) => after[name] !== before[name])
      .sort();
  };
  const claims = async () =>
    (await list(`/api/v1/namespaces/${namespace}/persistentvolumeclaims`)).map(({ metadata }) => metadata.uid);
  workspace.variables = { password: 'first' };
  expect(await restartedBy({})).toHaveLength(6);
  expect(await podsIn(namespace, 4)).toEqual(['database', 'files', 'migrate', 'orders']);
  const stored = await claims();
  expect(stored).toHaveLength(3);

  workspace.variables = { password: 'second' };
  expect(await restartedBy({}, 'renamed')).toEqual(['agent', 'database', 'orders']);
  // The size of a claim template can't be edited, so the StatefulSet is replaced.
  expect(await restartedBy({ settings: 'a = 2\n', size: '20Gi' })).toEqual([
    'database',
    'files',
    'migrate',
    'orders',
    'report',
  ]);
  expect(await claims()).toEqual(stored);
  expect(await stopped(workspace, (stack) => everyWorkload(stack, { dataPath: '/var/lib/postgresql' }))).toContain(
    'new, empty claims, in place of those named var-lib-postgresql-data.',
  );
});

test('a hand-written Deployment is swapped with no restart, gets an autoscaler with no dip, and loses it again', async () => {
  const [workspace, namespace] = [cluster.workspace(), await newNamespace('swap')];
  const [name, labels] = ['web', { app: 'web' }];
  const live = () => cluster.get('apps/v1', 'Deployment', name, namespace);
  await workspace.deploy((stack) => {
    const containers = [{ name: 'server', image: 'web:1', ports: [{ name: 'http', containerPort: 8080 }] }];
    const spec = {
      replicas: 3,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers } },
    };
    const ports = [{ name: 'http', port: 80, targetPort: 'http' }];
    const sources = [
      { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name }, spec },
      { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec: { selector: labels, ports } },
    ];
    new SafeManifestSet(stack, 'by-hand', { namespace, sources });
  });
  const web = (stack, props = {}) =>
    new SafeDeployment(stack, 'web', {
      ...{ name, namespace, image: 'web:1', replicas: 3, selector: labels, containerSpec: { name: 'server' } },
      ports: { http: { containerPort: 8080, port: 80 } },
      ...props,
    });
  workspace.synth(web);
  expect(await workspace.plannedActions()).toEqual({});

  const { uid } = (await live()).metadata;
  const scaled = { replicas: { min: 2, max: 9 }, resources: { requests: { cpu: 1 } } };
  await workspace.deploy((stack) => web(stack, scaled));
  expect((await live()).spec.replicas).toBe(3);
  // As the autoscaler does it.
  const scale = `/apis/apps/v1/namespaces/${namespace}/deployments/web/scale?fieldManager=kube-controller-manager`;
  await cluster.api.request('PATCH', scale, { spec: { replicas: 5 } }, 'application/merge-patch+json');
  await workspace.deploy((stack) => web(stack, { ...scaled, image: 'web:2' }));
  expect((await live()).spec.replicas).toBe(5);

  workspace.synth((stack) => {
    const data = new ClaimVolume(stack, 'data', { name: 'data', namespace, size: '1Gi' });
    Checks.of(web(stack, { mounts: { '/data': data } })).acknowledge({ rule: 'single-pod-claim', reason: 'one node' });
  });
  succeeded(await workspace.apply());
  expect(await live()).toMatchObject({ metadata: { uid }, spec: { replicas: 3, strategy: { type: 'Recreate' } } });
});

test('tokens work in the props, whether or not a plan knows them', async () => {
  const [workspace, namespace] = [cluster.workspace(), await newNamespace('tokens')];
  const values = {
    ...{ name: 'web', namespace, image: 'web:1', port: 8080, two: 2, flag: true, path: '/healthz', size: '1Gi' },
    ...{ host: 'a.example.com', schedule: '@daily', args: ['a', '${b}'], labels: { team: 'shop' }, env: { A: 1 } },
    ...{ selector: { app: 'db' }, limits: { memory: '1Gi' }, extra: [{ name: 'C', value: 'c' }] },
  };
  workspace.variables = { ...values, secrets: { TOKEN: 'correct-horse' } };
  const output = await workspace.deploy((stack) => {
    const v: Record<string, TerraformVariable> = {};
    for (const name of Object.keys(workspace.variables))
      v[name] = new TerraformVariable(stack, name, { sensitive: name === 'secrets' });
    const late = new DataResource(stack, 'late');
    late.addOverride('input', 7);
    const base = {
      namespace: v.namespace.stringValue,
      image: v.image.stringValue,
      labels: Token.asStringMap(v.labels.value),
    };
    const web = new SafeDeployment(stack, 'web', {
      ...base,
      name: v.name.stringValue,
      args: v.args.listValue,
      ports: { http: v.port.numberValue },
      env: {
        N: v.port.numberValue,
        F: v.flag.booleanValue,
        L: late.interpolationForAttribute('output'),
        [v.name.stringValue]: 'key',
      },
      mounts: {
        [v.path.stringValue]: new ClaimVolume(stack, 'data', {
          name: v.name.stringValue,
          namespace: base.namespace,
          size: v.size.stringValue,
          accessModes: ['ReadWriteMany'],
        }),
      },
      readinessProbe: v.path.stringValue,
      resources: { requests: { cpu: v.two.numberValue }, limits: { cpu: 4 } },
      replicas: { min: v.two.numberValue, max: late.getNumberAttribute('output') },
      maxUnavailable: v.two.numberValue,
      permissions: [{ apiGroups: [''], resources: v.args.listValue, verbs: ['get'] }],
      containerSpec: { env: v.extra.value, resources: { limits: v.limits.value } },
    }).expose({ host: v.host.stringValue, path: v.path.stringValue, tls: true });
    const claims = { '/data': { size: v.size.stringValue } };
    const selector = Token.asStringMap(v.selector.value);
    new SafeStatefulSet(stack, 'db', {
      ...base,
      name: 'db',
      replicas: v.two.value,
      env: v.secrets.value,
      claims,
      selector,
    }).allowFrom(web);
    new SafeCronJob(stack, 'cron', { ...base, name: 'cron', schedule: v.schedule.stringValue, env: v.env.value });
    new SafeJob(stack, 'job', { ...base, name: 'job', env: { URL: web.url() } });
  });
  expect(output).not.toContain('correct-horse');
  const { metadata, spec } = (await cluster.get('apps/v1', 'Deployment', 'web', namespace)).spec.template;
  const envOf = ({ containers: [{ env }] }) => Object.fromEntries(env.map(({ name, value }) => [name, value]));
  expect(metadata.labels).toEqual({ team: 'shop', 'app.kubernetes.io/name': 'web' });
  expect(envOf(spec)).toEqual({ N: '8080', F: 'true', L: '7', web: 'key', C: 'c' });
  expect(spec.containers[0]).toMatchObject({ args: values.args, resources: { limits: { cpu: '4', memory: '1Gi' } } });
  expect(envOf((await cluster.get('batch/v1', 'Job', 'job', namespace)).spec.template.spec)).toEqual({
    URL: 'http://web.tokens.svc:8080',
  });
  expect(
    envOf((await cluster.get('batch/v1', 'CronJob', 'cron', namespace)).spec.jobTemplate.spec.template.spec),
  ).toEqual({ A: '1' });
  expect((await cluster.get('v1', 'Secret', 'db-env', namespace)).data).toEqual({ TOKEN: btoa('correct-horse') });
});

test('with wait, a workload that depends on a Job is created only when that is complete', async () => {
  const [workspace, namespace] = [cluster.workspace(), await newNamespace('waiting')];
  const base = { namespace, image: 'web:1', wait: true };
  const deployed = workspace.deploy((stack) => {
    const migrate = new SafeJob(stack, 'migrate', { ...base, name: 'migrate' });
    new SafeDeployment(stack, 'web', { ...base, name: 'web', replicas: 0, dependsOn: [migrate] });
  });
  await podsIn(namespace, 1);
  await sleep(1000);
  expect(await cluster.get('apps/v1', 'Deployment', 'web', namespace)).toBeUndefined();
  // No kubelet runs here.
  const pods = `/api/v1/namespaces/${namespace}/pods`;
  const [{ metadata }] = await list(pods);
  await cluster.api.request(
    'PATCH',
    `${pods}/${metadata.name}/status`,
    { status: { phase: 'Succeeded' } },
    'application/merge-patch+json',
  );
  await deployed;
  expect(await cluster.get('apps/v1', 'Deployment', 'web', namespace)).toBeDefined();
});
