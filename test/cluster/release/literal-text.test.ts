import { Manifest } from '@cdktf/provider-kubernetes/lib/manifest';
import { Lazy, TerraformVariable, Token } from 'cdktf';
import { ConfigMapVolume, SafeHelmRelease, SafeManifest, SafeManifestSet, SafeSecret } from 'cdktf-safe-k8s';
import { succeeded } from '../../../scripts/cluster/run';
import { AWKWARD, ECHO_CHART, echoed, fromBase64 } from '../../support/cases';
import { useCluster } from '../../support/cluster';
import { HOSTILE, mixedTexts, tokensIn, VARIABLES } from './mixed-text';
import { configMap, crd, custom, deployment } from '../../support/objects';
import { job } from '../../support/workloads';

const cluster = useCluster({ controllers: true });
beforeAll(async () => {
  jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  await cluster.api.installCrd(crd('Note'));
});

const keyed = (texts, side) => Object.fromEntries(texts.map((pair, index) => [`k${index}`, pair[side]]));
const asKeys = (texts, side) => Object.fromEntries(texts.map((pair, index) => [`${pair[side]}|${index}`, index]));
const mapValues = (map, change) => Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value)]));

test.each([
  { name: 'json', count: 2000, options: {} },
  { name: 'hcl', count: 300, options: { hcl: true } },
  { name: 'tofu', count: 300, options: { program: 'tofu' } },
])('$count random strings mixed with tokens arrive on every route: $name', async ({ name, count, options }) => {
  const workspace = cluster.workspace(options);
  workspace.variables = VARIABLES;
  let texts, keys;
  await workspace.deploy((stack) => {
    texts = mixedTexts(tokensIn(stack), count, 1);
    keys = texts.slice(0, count / 5);
    const [data, keyMap] = [keyed(texts, 0), asKeys(keys, 0)];
    const note = (id) => custom('Note', `${name}-${id}`, { data, keyMap }, { namespace: 'default' });
    new SafeManifest(stack, 'manifest', { manifest: configMap(`${name}-manifest`, data) });
    new SafeManifest(stack, 'note', { manifest: note('manifest') });
    new SafeManifestSet(stack, 'set', { sources: [note('helm')], viaHelm: { name: `${name}-set` } });
    new ConfigMapVolume(stack, 'volume', { name: `${name}-volume`, namespace: 'default', files: data });
    new SafeSecret(stack, 'secret', { name, namespace: 'default', data });
    const values = { values: { data, keyMap }, sensitiveValues: { hidden: keyed(keys, 0) } };
    new SafeHelmRelease(stack, 'release', { name: `${name}-release`, chart: ECHO_CHART, ...values });
  });

  const [data, keyMap] = [keyed(texts, 1), asKeys(keys, 1)];
  for (const id of ['manifest', 'volume']) {
    expect((await cluster.get('v1', 'ConfigMap', `${name}-${id}`)).data).toEqual(data);
  }
  for (const id of ['manifest', 'helm']) {
    expect((await cluster.get('tests.example/v1', 'Note', `${name}-${id}`)).spec).toEqual({ data, keyMap });
  }
  expect(mapValues((await cluster.get('v1', 'Secret', name)).data, fromBase64)).toEqual(data);
  const { json } = await echoed(cluster, `${name}-release`);
  expect([json.data, json.keyMap, json.hidden]).toEqual([data, keyMap, keyed(keys, 1)]);
});

test.each([{ hcl: false }, { hcl: true }])(
  'awkward values reach a chart, as literals and from tokens: %j',
  async (options) => {
    const name = `awkward-${options.hcl}`;
    const strings = Object.fromEntries(
      Object.entries(AWKWARD.strings).filter(([key]) => !AWKWARD.unrepresentable.includes(key)),
    );
    const keys = Object.fromEntries(AWKWARD.keys.filter((key) => key.length < 1000).map((key, index) => [key, index]));
    keys['k'.repeat(1022)] = 'longest';
    const literal = { strings, keys, scalars: AWKWARD.scalars, structures: AWKWARD.structures };
    // Terraform has normalised a variable before we see it.
    const inVariable = mapValues(strings, (text) => text.normalize());
    const workspace = cluster.workspace(options);
    workspace.variables = { all: inVariable, list: ['a,b', '${x}'], map: { 'a.b': 'on' }, flag: false, none: null };
    await workspace.deploy((stack) => {
      const variable = (id, type) => new TerraformVariable(stack, id, { type });
      const all = variable('all', 'map(string)');
      const each = (change) =>
        Object.fromEntries(Object.keys(strings).map((key) => [key, change(Token.asAny(`\${var.all["${key}"]}`), key)]));
      const fromTokens = {
        whole: each((token) => Token.asString(token)),
        untyped: each((token) => token),
        between: each((token, key) => `${strings[key]}${token}${strings[key]}`),
        list: variable('list', 'list(string)').listValue,
        map: Token.asStringMap(variable('map', 'map(string)').value),
        flag: variable('flag', 'bool').booleanValue,
        lazy: Lazy.anyValue({ produce: () => [{ a: '${b}' }, all.value.toString().length > 0] }),
        limits: { cpu: variable('none', 'string').stringValue },
      };
      new SafeHelmRelease(stack, 'release', { name, chart: ECHO_CHART, values: { ...literal, ...fromTokens } });
    });

    const { json } = await echoed(cluster, name);
    expect([json.strings, json.keys, json.scalars, json.structures]).toEqual(Object.values(literal));
    expect([json.whole, json.untyped]).toEqual([inVariable, inVariable]);
    expect(json.between).toEqual(mapValues(strings, (text) => `${text}${text.normalize()}${text}`));
    expect([json.list, json.map, json.flag, json.lazy]).toEqual([
      ['a,b', '${x}'],
      { 'a.b': 'on' },
      false,
      [{ a: '${b}' }, true],
    ]);
    expect(json.limits).toEqual({ memory: '64Mi' });
  },
);

test('files arrive byte for byte, and may turn from text to bytes and back', async () => {
  const workspace = cluster.workspace();
  const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  const texts = { ...AWKWARD.strings, ['__proto__']: 'p' };
  for (const files of [{ ...texts, turns: bytes }, { ...texts, turns: 'text' }, { turns: bytes }, {}]) {
    await workspace.deploy((stack) => {
      new ConfigMapVolume(stack, 'files', { name: 'files', namespace: 'default', files });
      new SafeSecret(stack, 'secret', { name: 'files', namespace: 'default', data: files });
    });
    const expected = mapValues(files, (content) => Buffer.from(content).toString('base64'));
    const { data = {}, binaryData } = await cluster.get('v1', 'ConfigMap', 'files');
    expect({ ...mapValues(data, (text) => Buffer.from(text).toString('base64')), ...binaryData }).toEqual(expected);
    expect((await cluster.get('v1', 'Secret', 'files')).data ?? {}).toEqual(expected);
  }
});

test('tokens of another stack arrive, also where a Lazy first reads them', async () => {
  const workspace = cluster.workspace();
  workspace.variables = VARIABLES;
  workspace.synth((stack) => {
    const other = workspace.addStack(stack.node.root, 'other');
    const text = new TerraformVariable(other, 'text', { type: 'string' });
    const number = new TerraformVariable(other, 'number', { type: 'number' });
    const data = {
      direct: `\${a}$${text.stringValue}`,
      lazy: Lazy.stringValue({ produce: () => `n${number.numberValue}` }),
    };
    new SafeManifest(stack, 'manifest', { manifest: configMap('across', data) });
    new SafeHelmRelease(stack, 'release', { name: 'across-release', chart: ECHO_CHART, values: { data } });
  });
  for (const stack of ['other', 'main']) succeeded(await workspace.apply(stack));
  succeeded(await workspace.plan());
  const data = { direct: `\${a}$${HOSTILE}`, lazy: 'n7' };
  expect((await cluster.get('v1', 'ConfigMap', 'across')).data).toEqual(data);
  expect((await echoed(cluster, 'across-release')).json.data).toEqual(data);
});

test('going from Manifest to SafeManifest replaces nothing', async () => {
  const objects = [
    deployment('moved', { readinessProbe: { httpGet: { port: 80 } } }),
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'moved', namespace: 'default' },
      spec: { type: 'NodePort', ports: [{ port: 80 }] },
    },
    { ...job({ template: { spec: job().spec.template.spec } }), metadata: { name: 'moved', namespace: 'default' } },
    configMap('moved'),
  ];
  const program = (Resource) => (stack) =>
    objects.forEach((manifest) => new Resource(stack, manifest.kind, { manifest }));
  const identities = () =>
    Promise.all(objects.map((object) => cluster.api.get(object).then((live) => [live.metadata.uid, live.spec])));
  const workspace = cluster.workspace();
  await workspace.deploy(program(Manifest));
  const before = await identities();

  workspace.synth(program(SafeManifest));
  const actions = Object.entries(await workspace.plannedActions()).filter(([address]) =>
    address.startsWith('kubernetes_'),
  );
  expect(actions.filter(([, planned]) => planned.join() !== 'update')).toEqual([]);
  await workspace.deploy(program(SafeManifest));
  expect(await identities()).toEqual(before);
});

test('in HCL output, blocks and dependencies hold, and an edited Job is replaced', async () => {
  const workspace = cluster.workspace({ hcl: true });
  for (const image of ['job:1', 'job:2']) {
    const template = { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image }] } };
    const sources = [
      job({ template }),
      crd('Block'),
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'blocks' } },
    ];
    await workspace.deploy(
      (stack) => new SafeManifestSet(stack, 'set', { sources, namespace: 'blocks', fieldManager: { name: 'ours' } }),
    );
    const live = await cluster.get('batch/v1', 'Job', 'shop', 'blocks');
    expect(live.spec.template.spec.containers[0].image).toBe(image);
    expect(live.metadata.managedFields[0].manager).toBe('ours');
  }
});
