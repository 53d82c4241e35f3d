import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformVariable } from 'cdktf';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Checks, inspect, SafeHelmRelease, SafeManifest } from 'cdktf-safe-k8s';
import { ProjectFolder } from '../../../lib/project/folder';
import { chartArchive, chartFolder, REMOTE } from '../../support/charts';
import { gadget, gadgetCrd } from '../../support/gadgets';
import { folderWith, newApp, newStack } from '../../support/stack';

let warn;
beforeEach(() => (warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined)));
afterEach(() => warn.mockRestore());

const appIn = (folder: string) => newApp({ context: { cdktfJsonPath: path.join(folder, 'cdktf.json') } });
const rulesOf = (scope) => inspect(scope).findings.map(({ rule, construct }) => `${rule} ${construct}`);

const cluster = (name: string, version: string, withoutCrd = []) => ({
  [`safe-k8s/clusters/${name}/cluster.json`]: JSON.stringify({ version, apis: { v1: ['Service'] }, withoutCrd }),
});
const service = (name: string) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name, namespace: 'default' },
  spec: { ports: [{ port: 80 }], trafficDistribution: 'PreferClose' },
});

describe('synth says what it skipped', () => {
  test('in one line for the whole app', () => {
    const app = appIn(folderWith());
    for (const stack of [newStack(app, 'dev'), newStack(app, 'prod')]) {
      new SafeHelmRelease(stack, 'shop', { name: 'shop', ...REMOTE });
      new SafeManifest(stack, 'gadget', { manifest: gadget({}) });
    }
    app.synth();
    expect(warn.mock.calls).toEqual([
      [
        expect.stringMatching(
          /^Not checked: 1 chart not pulled \(shop 1.0.0\) and the schema of 1 kind with no CRD \(Gadget.example.com\)\. .*pull.*$/,
        ),
      ],
    ]);
  });

  test('with helm as the cure where a chart may bring the CRD', () => {
    const stack = newStack(appIn(folderWith()));
    new SafeHelmRelease(stack, 'operator', { name: 'operator', chart: chartFolder({}) });
    new SafeManifest(stack, 'gadget', { manifest: gadget({}) });
    stack.node.root.synth();
    expect(warn.mock.calls.join()).toContain('(Gadget.example.com) and 1 chart not rendered (shop). Synth needs helm');
  });

  test('with pull as the cure for a remote chart, and chartCopy where its version is a token', () => {
    const stack = newStack(appIn(folderWith()));
    const version = new TerraformVariable(stack, 'chartVersion', {}).stringValue;
    new SafeHelmRelease(stack, 'literal', { name: 'literal', ...REMOTE });
    new SafeHelmRelease(stack, 'token', { name: 'token', ...REMOTE, version });
    const reasons = inspect(stack).unchecked.filter(({ reason }) => reason.includes('no copy'));
    expect(reasons.map(({ reason }) => /pull|chartCopy/.exec(reason)[0])).toEqual(['pull', 'chartCopy']);
  });

  test('and nothing of tokens, or of a kind that an extension server provides', () => {
    const stack = newStack(appIn(folderWith(cluster('default', 'v1.33.0', ['example.com/v1/Gadget']))));
    const version = new TerraformVariable(stack, 'chartVersion', {}).stringValue;
    new SafeHelmRelease(stack, 'shop', { name: 'shop', ...REMOTE, version });
    new SafeManifest(stack, 'gadget', { manifest: gadget({ size: version }) });
    stack.node.root.synth();
    expect(warn).not.toHaveBeenCalled();
  });

  test.each([
    [{}, []],
    [cluster('staging', 'v1.33.0', []), [[expect.stringContaining('1 cluster not pulled (production)')]]],
  ])('a named cluster that is not saved, only where another is', (files, expected) => {
    const stack = newStack(appIn(folderWith(files)));
    Checks.of(stack).targetCluster('production');
    new SafeManifest(stack, 'a', { manifest: service('a') });
    stack.node.root.synth();
    expect(warn.mock.calls).toEqual(expected);
  });
});

test('a pulled chart counts for its own repository and version alone', () => {
  const folder = folderWith();
  const file = new ProjectFolder(folder).chartFile({ ...REMOTE, name: 'shop' });
  fs.cpSync(chartArchive({ schema: { properties: { port: { type: 'integer' } } } }), file);
  const stack = newStack(appIn(folder));
  const sources = {
    same: { repository: `${REMOTE.repository}/` },
    newer: { version: '2.0.0' },
    other: { repository: 'https://other.example' },
  };
  for (const [name, source] of Object.entries(sources)) {
    new SafeHelmRelease(stack, name, { name, ...REMOTE, ...source, values: { port: 'http' } });
  }
  expect(rulesOf(stack).filter((finding) => finding.startsWith('wrong-type'))).toEqual(['wrong-type test/same']);
});

test("a resource's cluster is its provider's context or the one that is named, and targetKubernetes wins", () => {
  const app = appIn(folderWith({ ...cluster('default', 'v1.33.4'), ...cluster('old', 'v1.29.4-eks-1') }));
  const stack = newStack(app);
  const provider = new KubernetesProvider(stack, 'old', { alias: 'old', configContext: 'old' });
  new SafeManifest(stack, 'default', { manifest: service('a') });
  new SafeManifest(stack, 'context', { manifest: service('b'), provider });
  Checks.of(new SafeManifest(stack, 'named', { manifest: service('c') })).targetCluster('old');
  Checks.of(new SafeManifest(stack, 'upgrade', { manifest: service('d'), provider })).targetKubernetes('1.33');
  expect(rulesOf(app)).toEqual(['unknown-field test/context', 'unknown-field test/named']);
});

test("the app's own CRD counts before the cluster's, which it is about to replace", () => {
  const saved = { 'safe-k8s/clusters/default/crds/gadgets.example.com.json': JSON.stringify(gadgetCrd()) };
  const stack = newStack(appIn(folderWith({ ...cluster('default', 'v1.33.4'), ...saved })));
  new SafeManifest(stack, 'a', { manifest: gadget({ size: 'large' }) });
  expect(rulesOf(stack)).toEqual(['wrong-type test/a']);
  Checks.of(stack).addCrds(gadgetCrd({ size: { type: 'string' } }));
  expect(rulesOf(stack)).toEqual([]);
});

test('a damaged file is named, with the fix', () => {
  const stack = newStack(appIn(folderWith({ 'safe-k8s/clusters/default/cluster.json': '<<<<<<< HEAD' })));
  new SafeManifest(stack, 'a', { manifest: service('a') });
  expect(() => stack.node.root.synth()).toThrow(/clusters\/default are damaged.*pull --cluster/);
});
