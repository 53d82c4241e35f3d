import { TerraformVariable } from 'cdktf';
import { SafeHelmRelease, SafeManifest, SafeManifestSet, SafeSecret, SecretVolume } from 'cdktf-safe-k8s';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { succeeded } from '../../../scripts/cluster/run';
import { ECHO_CHART, echoed, fromBase64 } from '../../support/cases';
import { useCluster } from '../../support/cluster';
import { deployment, secret } from '../../support/objects';

const cluster = useCluster();

const awkward = (word) => `{${word},=\\ "\${x}" %{y} {{ .z }}\n#: ${word}`;
const WORDS = ['quinceharbour', 'lindenmarrow'];
const toBase64 = (text) => Buffer.from(text).toString('base64');

/** The word itself, its base64 at each of the three alignments, and the hashes of the whole secret. */
function tracesOf(word) {
  const encoded = ['', 'x', 'xx'].map((pad) => toBase64(pad + word).slice(4, -4));
  const hashes = ['md5', 'sha1', 'sha256'].map((name) => createHash(name).update(awkward(word)).digest('hex'));
  return [word, ...encoded, ...hashes.map((hash) => hash.slice(0, 16))];
}

const dataOf = async (name, key) => fromBase64((await cluster.get('v1', 'Secret', name)).data[key]);

/** Each route: what it adds to a stack, and how to read the secret back. */
const ROUTES = {
  secret: {
    add: (stack, name, { plain }, labels) =>
      new SafeSecret(stack, name, { name, namespace: 'default', labels, data: { 'a.b': plain } }),
    read: (name) => dataOf(name, 'a.b'),
  },
  volume: {
    add(stack, name, { plain }, labels) {
      const files = new SecretVolume(stack, name, { name, namespace: 'default', labels, files: { 'tls/key': plain } });
      const container = { volumeMounts: [files.mount('/etc/app')] };
      const manifest = deployment(name, container, { volumes: [files.volume] }, files.podAnnotations);
      new SafeManifest(stack, `${name}-pods`, { manifest });
    },
    read: async (name) => dataOf(name, Object.keys((await cluster.get('v1', 'Secret', name)).data)[0]),
  },
  ...Object.fromEntries(
    ['set', 'set-via-helm'].map((route) => [
      route,
      {
        add(stack, name, { plain, encoded }, labels) {
          const object = secret(name, { stringData: { plain }, data: { encoded } });
          const viaHelm = route === 'set' ? undefined : { name, objects: 'all' as const };
          const sources = [{ ...object, metadata: { ...object.metadata, labels } }];
          new SafeManifestSet(stack, name, { sources, viaHelm });
        },
        read: (name) => Promise.all([dataOf(name, 'plain'), dataOf(name, 'encoded')]),
      },
    ]),
  ),
  ...Object.fromEntries(
    ['sensitiveValues', 'values'].map((prop) => [
      prop.toLowerCase(),
      {
        add(stack, name, { plain }, labels) {
          const hidden = { 'a.b': plain, users: [{ name: 'x', password: plain }], url: `db://${plain}@host` };
          const given = { values: { d: labels }, [prop]: { d: { ...labels, ...hidden } } };
          new SafeHelmRelease(stack, name, { name, chart: ECHO_CHART, ...given });
        },
        async read(name) {
          const { d } = (await echoed(cluster, name)).json;
          return [d['a.b'], d.users[0].password, d.url.slice('db://'.length, -'@host'.length)];
        },
      },
    ]),
  ),
};

test.each(['json', 'hcl'])('on every route a secret arrives exactly and shows nowhere, in %s', async (format) => {
  const workspace = cluster.workspace({ hcl: format === 'hcl' });
  const routes = Object.entries(ROUTES).map(([route, rest]) => ({ name: `${route}-${format}`, ...rest }));
  const revisions = [];
  let output = '';
  for (const [word, edit] of [
    [WORDS[0], 'created'],
    [WORDS[0], 'edited'],
    [WORDS[1], 'edited'],
  ]) {
    workspace.variables = { plain: awkward(word), encoded: toBase64(awkward(word)) };
    output += await workspace.deploy((stack) => {
      const [plain, encoded] = ['plain', 'encoded'].map(
        (id) => new TerraformVariable(stack, id, { type: 'string', sensitive: true }).stringValue,
      );
      for (const { name, add } of routes) add(stack, name, { plain, encoded }, { edit });
    });
    for (const { name, read } of routes) {
      expect([name, ...new Set([await read(name)].flat())]).toEqual([name, awkward(word)]);
    }
    const pods = await cluster.get('apps/v1', 'Deployment', `volume-${format}`);
    revisions.push(JSON.stringify(pods.spec.template.metadata.annotations));
  }
  output += revisions.join() + succeeded(await workspace.destroy()).output;
  output += fs.readFileSync(
    path.join(workspace.directory, 'out/stacks/main', format === 'hcl' ? 'cdk.tf' : 'cdk.tf.json'),
    'utf8',
  );

  expect(output).toMatch(/Destroy complete! Resources: 8 destroyed/);
  expect(WORDS.flatMap(tracesOf).filter((trace) => output.includes(trace))).toEqual([]);
  expect(revisions.map((revision) => revision === revisions[0])).toEqual([true, true, false]);
});

test('a chart that refuses a secret does not make the provider print it', async () => {
  const workspace = cluster.workspace();
  workspace.variables = { plain: awkward(WORDS[0]) };
  workspace.synth((stack) => {
    const plain = new TerraformVariable(stack, 'plain', { type: 'string', sensitive: true }).stringValue;
    const given = { values: { tpl: { broken: '{{ fail "refused" }}' } }, sensitiveValues: { d: { plain } } };
    new SafeHelmRelease(stack, 'failing', { name: 'failing', chart: ECHO_CHART, ...given });
  });
  const { code, output } = await workspace.apply();
  expect({ code, output }).toEqual({ code: 1, output: expect.stringContaining('refused') });
  expect(tracesOf(WORDS[0]).filter((trace) => output.includes(trace))).toEqual([]);
});

test("with viaHelm, a rotation to what isn't base64 fails without printing the Secret", async () => {
  const workspace = cluster.workspace();
  const program = (stack) => {
    const [plain, encoded] = ['plain', 'encoded'].map(
      (id) => new TerraformVariable(stack, id, { type: 'string', sensitive: true }).stringValue,
    );
    const sources = [secret('rotated', { stringData: { plain }, data: { encoded } })];
    new SafeManifestSet(stack, 'set', { sources, viaHelm: { name: 'rotated', objects: 'all' } });
  };
  workspace.variables = { plain: WORDS[0], encoded: `${toBase64('first')}\n` };
  await workspace.deploy(program);
  workspace.variables.encoded = `${WORDS[1]} !`;
  const { code, output } = await workspace.apply();
  expect({ code, traces: WORDS.flatMap(tracesOf).filter((trace) => output.includes(trace)) }).toEqual({
    code: 1,
    traces: [],
  });
});
