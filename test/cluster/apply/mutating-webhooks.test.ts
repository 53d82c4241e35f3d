import { TerraformResource } from 'cdktf';
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as https from 'node:https';
import type { AddressInfo } from 'node:net';
import * as path from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Checks, ConfigMapVolume, SafeManifest, SafeSecret } from 'cdktf-safe-k8s';
import type { Json } from '../../../scripts/cluster/api';
import { succeeded } from '../../../scripts/cluster/run';
import { tool } from '../../../scripts/cluster/tools';
import { unwrapped, withVariable } from '../../support/changes';
import { useCluster } from '../../support/cluster';
import { TestProject } from '../../support/command-line';
import { gadget, gadgetCrd } from '../../support/gadgets';
import { configMap, deployment } from '../../support/objects';

const cluster = useCluster({ callsMutatingWebhooks: true });
const TEXT = { type: 'string' };
const CRD = gadgetCrd({
  size: TEXT,
  note: TEXT,
  parameters: { type: 'object', additionalProperties: TEXT },
  plugins: { type: 'array', items: TEXT },
});

/** It adds a key to a map, adds an item to a list, and rewrites a value. */
const MUTATIONS: Record<string, (object: Json) => unknown> = {
  Gadget: ({ spec }) =>
    Object.assign(spec, {
      parameters: { ...spec.parameters, fixed: 'on' },
      plugins: [...new Set([...spec.plugins, 'backup'])],
      size: spec.size.toUpperCase(),
    }),
  ConfigMap: ({ data }) => Object.assign(data, { injected: 'x' }),
  Secret: ({ data, metadata }) => Object.assign(data, { injected: 'eA==' }) && (metadata.labels.injected = 'x'),
  Deployment: ({ spec }) => {
    const { containers } = spec.template.spec;
    if (containers.length === 1) containers.push({ name: 'proxy', image: 'proxy:1' });
  },
};

let server: https.Server, configuration: Json;
let calls = 0;
afterAll(() => server.close().closeAllConnections());
beforeAll(async () => {
  // The API server's own certificate is valid for the loopback address.
  const [cert, key] = ['crt', 'key'].map((end) =>
    fs.readFileSync(path.join(cluster.plane.directory, `apiserver.${end}`)),
  );
  server = https.createServer({ cert, key }, async (incoming, outgoing) => {
    const { request, ...review } = (await json(incoming)) as Json;
    const { object, uid } = request;
    MUTATIONS[object.kind](object);
    object.metadata.annotations = { ...object.metadata.annotations, admitted: `${++calls}` };
    const patch = ['/spec', '/data', '/metadata'].flatMap((at) =>
      object[at.slice(1)] ? { op: 'add', path: at, value: object[at.slice(1)] } : [],
    );
    const response = { uid, allowed: true, patchType: 'JSONPatch', patch: btoa(JSON.stringify(patch)) };
    outgoing.setHeader('content-type', 'application/json').end(JSON.stringify({ ...review, response }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const resources = ['gadgets', 'configmaps', 'secrets', 'deployments'];
  const webhook = {
    name: 'defaults.example.com',
    clientConfig: {
      url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
      caBundle: cert.toString('base64'),
    },
    rules: [{ apiGroups: ['*'], apiVersions: ['*'], operations: ['CREATE', 'UPDATE'], resources }],
    objectSelector: { matchLabels: { mutated: 'yes' } },
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
  };
  const type = { apiVersion: 'admissionregistration.k8s.io/v1', kind: 'MutatingWebhookConfiguration' };
  configuration = { ...type, metadata: { name: 'defaults' }, webhooks: [webhook] };
  await cluster.api.installCrd(CRD);
});

const selected = (object) => ({ ...object, metadata: { ...object.metadata, labels: { mutated: 'yes' } } });
const objectsOf = (name: string, size: string) =>
  [
    gadget({ size, parameters: { size }, plugins: [size] }, name),
    configMap(name, { size }),
    deployment(name, { image: `app:${size}` }),
  ].map(selected);

/** The objects named `older` are there before the webhook, and never edited. */
const program = (size?: string) => (stack) => {
  Checks.of(stack).addCrds(CRD);
  const add = (manifest) => new SafeManifest(stack, `${manifest.kind}-${manifest.metadata.name}`, { manifest });
  [...objectsOf('older', 'old'), configMap('unselected')].forEach(add);
  // A key and a label that leave the code must still leave the cluster.
  const entries = { [size ?? 'first']: 'x' };
  const typed = { name: 'typed', namespace: 'default', labels: { mutated: 'yes', ...entries } };
  new SafeSecret(stack, 'secret', { ...typed, data: entries });
  new ConfigMapVolume(stack, 'volume', { ...typed, files: entries });
  if (size === undefined) return;
  const source = new TerraformResource(stack, size, { terraformResourceType: 'terraform_data' });
  const late = selected(gadget({ size: source.getStringAttribute('id'), plugins: [size] }, 'late'));
  [...objectsOf('newer', size), late, { ...configuration, metadata: { name: 'of-the-app' } }].forEach(add);
};

test('the objects that a webhook of the App changes apply, settle and take an edit', async () => {
  jest.spyOn(console, 'warn').mockImplementation();
  const workspace = cluster.workspace();
  workspace.synth(program());
  succeeded(await workspace.apply());
  // A copy, so that the webhook is surely at work when the App's own comes.
  await cluster.api.apply(configuration);
  while (!(await cluster.api.dryRun(selected(configMap('probe')))).body.data?.injected) await sleep(100);

  await workspace.deploy(program('small'));
  succeeded(
    await cluster.plane.kubectl(['patch', 'configmap', 'older', 'unselected', '--patch={"data":{"a":"by hand"}}']),
  );
  const output = unwrapped(await workspace.deploy(program('large')));
  for (const [name, size] of Object.entries({ older: 'old', newer: 'large' })) {
    const [{ spec }, { data }, workload] = await Promise.all(
      objectsOf(name, size).map((each) => cluster.api.get(each)),
    );
    expect(spec).toEqual({ size: size.toUpperCase(), parameters: { size, fixed: 'on' }, plugins: [size, 'backup'] });
    expect(data).toMatchObject({ size, injected: 'x' });
    expect(workload.spec.template.spec.containers.map(({ image }) => image)).toEqual([`app:${size}`, 'proxy:1']);
  }
  for (const kind of ['Secret', 'ConfigMap']) {
    const { data, metadata } = await cluster.get('v1', kind, 'typed');
    expect(Object.keys(data)).toEqual(['injected', 'large']);
    expect(metadata.labels).toEqual({ mutated: 'yes', large: 'x', ...(kind === 'Secret' && { injected: 'x' }) });
  }
  // An edit by hand is still taken back where no webhook reaches, and is named where one does.
  expect((await cluster.api.get(configMap('unselected'))).data).toEqual({ a: 'b' });
  expect(output).toContain('ConfigMap default/older: kubectl-patch set a in data');
});

test("pull --cluster saves the cluster's webhooks without their certificates, and synth goes by them", async () => {
  await cluster.api.apply(configuration);
  const env = { ...cluster.plane.env, PATH: [path.dirname(tool('kubectl')), process.env.PATH].join(path.delimiter) };
  const project = new TestProject(
    `new SafeManifest(stackNamed('main'), 'a', ${JSON.stringify({ manifest: objectsOf('pulled', 's')[0] })});`,
    env,
  );
  succeeded(await project.run(['pull', '--cluster']));
  const { name, rules, objectSelector } = configuration.webhooks[0];
  expect(
    JSON.parse(fs.readFileSync(project.path('safe-k8s/clusters/default/cluster.json'), 'utf8')).mutatingWebhooks,
  ).toContainEqual({
    name,
    rules: [{ ...rules[0], scope: '*' }],
    objectSelector,
    namespaceSelector: {},
  });
  const context = JSON.stringify({ cdktfJsonPath: project.path('cdktf.json') });
  await withVariable('CDKTF_CONTEXT_JSON', context, () =>
    cluster.workspace({ hcl: true }).deploy((stack) => {
      new SafeManifest(stack, 'a', { manifest: objectsOf('pulled', 's')[0] });
      new ConfigMapVolume(stack, 'b', {
        name: 'pulled',
        namespace: 'default',
        labels: { mutated: 'yes' },
        files: { a: 'b' },
      });
    }),
  );
});
