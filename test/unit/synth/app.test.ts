import { Aspects, TerraformAsset, TerraformOutput, Testing } from 'cdktf';
import { Checks, inspect, SafeManifest, SafeSecret, UnsafeConfigError } from 'cdktf-safe-k8s';
import { Construct } from 'constructs';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { configMap } from '../../support/objects';
import { folderWith, newApp, newStack } from '../../support/stack';

const reason = 'for the test';

/** A stack for each name, with a ConfigMap of that name. */
function appOf(names, options = {}) {
  const app = newApp(options);
  const resources = names.map((name) => new SafeManifest(newStack(app, name), 'it', { manifest: configMap(name) }));
  return { app, resources, stacks: resources.map((resource) => resource.cdktfStack) };
}

const written = (app) => fs.readdirSync(app.outdir, { recursive: true }).filter((name) => name !== 'stacks');
const places = (findings) => findings.map(({ rule, construct }) => `${rule} ${construct}`.trim());

function refusal(app) {
  try {
    app.synth();
  } catch (error) {
    expect(error).toBeInstanceOf(UnsafeConfigError);
    return error;
  }
  throw new Error('The App synthesized');
}

describe('inspect(app)', () => {
  test('has the findings, the acknowledged ones and what is unchecked, of every stack', () => {
    const { app, stacks } = appOf(['Bad_A', 'good', 'Bad_B', 'Bad_C']);
    Checks.of(stacks[3]).acknowledge({ rule: 'invalid-name', reason });
    const manifest = { apiVersion: 'example.com/v1', kind: 'Note', metadata: { name: 'a', namespace: 'default' } };
    new SafeManifest(stacks[1], 'note', { manifest });
    const { findings, acknowledged, unchecked } = inspect(app);
    expect(places(findings)).toEqual(['invalid-name Bad_A/it', 'invalid-name Bad_B/it']);
    expect(acknowledged).toMatchObject([{ construct: 'Bad_C/it', reason }]);
    expect(unchecked).toMatchObject([{ construct: 'good/note' }]);
  });

  test('goes on past a stack whose check throws', () => {
    const { app, resources } = appOf(['Aborts', 'Bad_A']);
    const get = () => JSON.parse('{');
    resources[0].manifest = configMap('a', Object.defineProperty({}, 'a', { get, enumerable: true }));
    expect(places(inspect(app).findings)).toEqual(['check-failed Aborts', 'invalid-name Bad_A/it']);
  });

  test('has a fault in the settings of the App once', () => {
    const { app } = appOf(['a', 'b']);
    Checks.of(app).addCrds({ path: 'no/such/file.yaml' });
    expect(places(inspect(app).findings)).toEqual(['unreadable-source']);
  });
});

describe('app.synth', () => {
  test.each([{}, { skipValidation: true }, { hclOutput: true }])(
    'reports all stacks and writes none: %j',
    (options) => {
      const { app, stacks } = appOf(['good', 'Bad_A', 'warned', 'Bad_B'], options);
      new TerraformAsset(stacks[0], 'asset', { path: folderWith({ a: 'a' }) });
      new SafeSecret(stacks[2], 'secret', { name: 'a', namespace: 'default', data: { password: 'literal' } });
      const { findings, message } = refusal(app);
      expect(places(findings)).toEqual([
        'invalid-name Bad_A/it',
        'literal-secret warned/secret',
        'invalid-name Bad_B/it',
      ]);
      expect(message.match(/^\d.*/gm)).toEqual([
        '1 warning in stack "warned"',
        '1 error in stack "Bad_A"',
        '1 error in stack "Bad_B"',
      ]);
      expect(written(app)).toEqual([]);
    },
  );

  test('checks each object once and runs each Aspect once, before the checks', () => {
    const { app, stacks, resources } = appOf(['a', 'Bad_B', 'c']);
    const check = jest.fn();
    Checks.of(app).addRule({ id: 'count', check }).acknowledge({ rule: 'invalid-label', reason });
    resources[0].addOverride('manifest.metadata.labels', { a: 'not a label' });
    const visit = jest.fn((node) => node === resources[1] && node.addOverride('manifest.metadata.name', 'mended'));
    Aspects.of(stacks[1]).add({ visit });
    app.synth();
    expect(check.mock.calls.map(([object]) => object.metadata.name).sort()).toEqual(['a', 'c', 'mended']);
    expect(visit.mock.calls.filter(([node]) => node === resources[1])).toHaveLength(1);
    expect(Aspects.of(stacks[1]).all).toHaveLength(1);
  });

  test('checks again what is changed after it', () => {
    const { app, resources, stacks } = appOf(['Bad_A']);
    refusal(app);
    resources[0].manifest = configMap('mended');
    app.synth();
    expect(written(app)).toContain(path.join('stacks', 'Bad_A', 'cdk.tf.json'));
    resources[0].manifest = configMap('Bad_Again');
    expect(() => Testing.synth(stacks[0])).toThrow(UnsafeConfigError);
  });

  test('writes no stack of raw resources either', () => {
    const app = newApp();
    new TerraformOutput(newStack(app, 'raw'), 'output', { value: 1 });
    new SafeManifest(newStack(app, 'safe'), 'it', { manifest: configMap('Bad_A') });
    refusal(app);
    expect(written(app)).toEqual([]);
  });
});

describe('beside another version of the library', () => {
  const withOlderStack = () => {
    const { app, stacks } = appOf(['newer']);
    const older = Object.assign(newStack(app, 'older'), { [Symbol.for('cdktf-safe-k8s.gate')]: {} });
    return { app, older, newer: stacks[0] };
  };

  test('the App is refused, even where each has stacks of its own', () => {
    const { app, newer } = withOlderStack();
    Checks.of(newer).targetKubernetes('1.31');
    expect(() => app.synth()).toThrow(/two versions.*peer dependency/);
  });

  test.each(['app', 'older'])('settings on %s that would not reach its constructs are refused', (scope) => {
    const scopes = withOlderStack();
    Checks.of(scopes[scope]).targetKubernetes('1.31');
    expect(() => scopes.app.synth()).toThrow('two versions');
    expect(() => Testing.synth(scopes.older)).toThrow('two versions');
  });

  test('its settings inside a stack of this version are refused', () => {
    const { newer } = withOlderStack();
    Object.assign(new Construct(newer, 'group'), { [Symbol.for('cdktf-safe-k8s.settings')]: {} });
    expect(() => Testing.synth(newer)).toThrow('two versions');
  });
});
