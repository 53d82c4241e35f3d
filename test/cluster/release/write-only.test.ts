import { DataResource, TerraformIterator, TerraformVariable } from 'cdktf';
import { SafeManifest, SafeSecret, SecretVolume } from 'cdktf-safe-k8s';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { succeeded } from '../../../scripts/cluster/run';
import { fromBase64 } from '../../support/cases';
import { unwrapped } from '../../support/changes';
import { useCluster } from '../../support/cluster';
import { awkward, literalFor, toBase64, tracesIn, WORDS } from '../../support/marked-secret';
import { deployment } from '../../support/objects';
import { buildReleased } from '../../support/released';
import { ephemeralVariable } from '../../support/stack';

const cluster = useCluster();

const dataOf = async (name, key) => fromBase64((await cluster.get('v1', 'Secret', name)).data[key]);

const stateOf = (workspace) => fs.readFileSync(path.join(workspace.directory, 'main.tfstate'), 'utf8');
const podRevision = async (name) =>
  Object.values((await cluster.get('apps/v1', 'Deployment', name)).spec.template.metadata.annotations)[0];

beforeAll(() => jest.spyOn(console, 'warn').mockImplementation(() => undefined));

test.each([{}, { program: 'tofu', hcl: true }])(
  'write-only data is edited, rolls pods and is in no state, with %j',
  async (options) => {
    const workspace = cluster.workspace(options);
    const nameOf = (id) => `${id}-${options.program ?? 'terraform'}`;
    const revisions = [];
    let output = '';
    for (const [step, word] of WORDS.entries()) {
      workspace.variables = { plain: awkward(word), ephemeral: awkward(word), unset: null };
      const printed = await workspace.deploy((stack) => {
        const [plain, unset] = ['plain', 'unset'].map(
          (id) => new TerraformVariable(stack, id, { type: 'string', sensitive: true }).stringValue,
        );
        const props = (id) => ({ name: nameOf(id), namespace: 'default', writeOnly: true });
        const computed = new DataResource(stack, 'source', { triggersReplace: { step } }).id;
        const forEach = TerraformIterator.fromList([nameOf('each')]);
        const first = step === 0 && { removed: 'a', bytes: Buffer.from(word) };
        const files = { 'tls/key': ephemeralVariable(stack) };
        const made = {
          mixed: new SafeSecret(stack, 'mixed', { ...props('mixed'), data: { plain, unset, computed, ...first } }),
          volume: new SecretVolume(stack, 'volume', { ...props('volume'), writeOnlyRevision: step, files }),
          each: new SafeSecret(stack, 'each', { ...props('each'), forEach, name: forEach.value, data: { plain } }),
        };
        new SafeSecret(stack, 'frozen', { ...props('frozen'), immutable: true, data: { plain } });
        for (const [id, { podAnnotations }] of Object.entries(made)) {
          new SafeManifest(stack, `${id}-pods`, { manifest: deployment(nameOf(id), {}, {}, podAnnotations) });
        }
      });
      output += printed + stateOf(workspace);
      for (const id of ['mixed', 'each', 'frozen']) expect(await dataOf(nameOf(id), 'plain')).toBe(awkward(word));
      const [mixed, volume] = await Promise.all(
        ['mixed', 'volume'].map((id) => cluster.get('v1', 'Secret', nameOf(id))),
      );
      expect(Object.keys(mixed.data)).toEqual(
        step === 0 ? ['bytes', 'computed', 'plain', 'removed'] : ['computed', 'plain'],
      );
      expect(Object.values(volume.data)).toEqual([toBase64(awkward(word))]);
      for (const id of ['mixed', 'volume', 'each']) revisions.push(await podRevision(nameOf(id)));
    }
    expect(new Set(revisions).size).toBe(6);
    expect(tracesIn(output, WORDS)).toEqual([]);
  },
);

test('it is sent again, and rolls pods, for two values whose first 28 bits of hash are the same', async () => {
  const workspace = cluster.workspace();
  const revisions = [];
  for (const password of ['pw-45563', 'pw-59182']) {
    await workspace.deploy((stack) => {
      const props = { namespace: 'default', writeOnly: true, data: { k: password } };
      const { podAnnotations } = new SafeSecret(stack, 'close', { ...props, name: 'close' });
      new SafeSecret(stack, 'twin', { ...props, name: 'twin' });
      new SafeManifest(stack, 'pods', { manifest: deployment('close', {}, {}, podAnnotations) });
    });
    expect(await dataOf('close', 'k')).toBe(password);
    revisions.push(await podRevision('close'));
  }
  expect(new Set(revisions).size).toBe(2);
  expect(new Set(stateOf(workspace).match(/"data_wo_revision": \d+/g)).size).toBe(2);
});

test('what the last release applied stays as it is, as do its pods and a password in their env', async () => {
  const workspace = cluster.workspace();
  const released = await buildReleased(cluster.plane.directory, '34f153d');
  const today = { SafeSecret, SafeManifest };
  const program = (lib) => (stack) => {
    const plain = new TerraformVariable(stack, 'plain', { type: 'string', sensitive: true }).stringValue;
    const add = (name, props) =>
      new lib.SafeSecret(stack, name, { name, namespace: 'default', writeOnly: true, data: { plain }, ...props });
    const annotations = {
      ...add('old', {}).podAnnotations,
      ...add('old-frozen', { immutable: true }).podAnnotations,
      ...add('old-ephemeral', { writeOnlyRevision: 1, data: { plain: ephemeralVariable(stack) } }).podAnnotations,
    };
    const container = { env: [{ name: 'DB_PASSWORD', value: literalFor(WORDS[0]) }] };
    new lib.SafeManifest(stack, 'pods', { manifest: deployment('old', container, {}, annotations) });
  };
  const live = async () => {
    const secrets = await Promise.all(
      ['old', 'old-frozen', 'old-ephemeral'].map((name) => cluster.get('v1', 'Secret', name)),
    );
    const { metadata } = await cluster.get('apps/v1', 'Deployment', 'old');
    return { secrets: secrets.map(({ metadata, data }) => [metadata.uid, data]), generation: metadata.generation };
  };
  workspace.variables = { plain: 'first', ephemeral: 'first' };
  await workspace.deploy(program(released));
  const before = await live();

  workspace.variables = { plain: 'second', ephemeral: 'second' };
  workspace.synth(program(today));
  expect(unwrapped((await workspace.apply()).output)).toContain('The pods would not roll');
  workspace.variables.plain = 'first';
  const output = await workspace.deploy(program(today));
  expect(output).toContain(' 0 destroyed');
  expect(tracesIn(output, [literalFor(WORDS[0])])).toEqual([]);
  expect(await live()).toEqual(before);

  workspace.variables.plain = 'second';
  await workspace.deploy(program(today));
  expect([await dataOf('old', 'plain'), (await live()).generation]).toEqual(['second', before.generation + 1]);
});

test('it is switched on or off only with -replace, since the provider would keep the old data or lose the new', async () => {
  const workspace = cluster.workspace();
  const program = (writeOnly) => (stack) => {
    const props = { name: 'switched', namespace: 'default', writeOnly, data: { a: WORDS[0] } };
    new SafeSecret(stack, 'switched', props).overrideLogicalId('switched');
  };
  await workspace.deploy(program(false));
  for (const writeOnly of [true, false]) {
    workspace.synth(program(writeOnly));
    expect(await workspace.apply()).toMatchObject({ code: 1, output: expect.stringContaining('-replace') });
    expect(await dataOf('switched', 'a')).toBe(WORDS[0]);
    succeeded(await workspace.terraform(['apply', '-auto-approve', '-replace=kubernetes_secret_v1.switched']));
    expect([await dataOf('switched', 'a'), stateOf(workspace).includes(btoa(WORDS[0]))]).toEqual([
      WORDS[0],
      !writeOnly,
    ]);
  }
});
