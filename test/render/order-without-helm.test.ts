import { App } from 'cdktf';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { stringify } from 'yaml';
import { Checks, SafeManifest, SafeManifestSet } from 'cdktf-safe-k8s';
import { renderingHelm } from '../../scripts/cluster/tools';
import { claim, withVariable } from '../support/changes';
import { configMap, crd, custom, namespace } from '../support/objects';
import { release, service, webhook } from '../support/order';
import { newStack, orderOf, stackOf } from '../support/stack';

const inDefault = (object) => ({ ...object, metadata: { ...object.metadata, namespace: 'default' } });
const ofClass = { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', metadata: { name: 'fast' } };
const role = {
  ...{ apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name: 'operator' } },
  rules: [{ apiGroups: ['tests.example'], resources: ['widgets/status'], verbs: ['update'] }],
};
const widgets = (stack) =>
  new SafeManifestSet(stack, 'b', { sources: [inDefault(custom('Widget', 'a'))], viaHelm: { name: 'b' } });
const manifest = (object) => (stack) => new SafeManifest(stack, 'b', { manifest: object });
const inShop = configMap('a', { a: 'b' }, { namespace: 'shop' });

/** The order among the resources and the stacks, and all that synth prints. */
function synth(helm: string, objects: unknown[], other: (stack) => unknown, isApart: boolean) {
  return withVariable('SAFE_K8S_HELM', helm, () => {
    const program = (stack) => {
      Checks.of(stack.node.root).targetCluster('one');
      release(stack, 'a', objects);
      other(isApart ? newStack(stack.node.root, 'other') : stack);
    };
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
    const app = App.of(stackOf(program));
    app.synth();
    const { stacks } = JSON.parse(fs.readFileSync(path.join(app.outdir, 'manifest.json'), 'utf8'));
    const said = JSON.stringify([warn.mock.calls, Object.values<{ annotations }>(stacks).map((s) => s.annotations)]);
    const order = isApart ? [stacks.test.dependencies, stacks.other.dependencies] : orderOf(program);
    warn.mockRestore();
    return { order: JSON.stringify(order), said };
  });
}

test.each([
  ['its CRD', true, [stringify(crd('Widget'))], widgets, false],
  ['its CRD, in another stack', true, [stringify(crd('Widget'))], widgets, true],
  ['a CRD that is switched off', false, [`{{ if false }}\n${stringify(crd('Widget'))}{{ end }}`], widgets, false],
  ['its webhook', false, [service('gate'), webhook(['services'])], manifest(service('b')), false],
  [
    'its class',
    false,
    [{ ...ofClass, provisioner: 'tests.example/disk' }],
    manifest(claim('b', {}, { storageClassName: 'fast' })),
    false,
  ],
  ['its operator', false, [role], widgets, false],
  ['its Namespace', false, [namespace('shop')], manifest(inShop), false],
  ['its Namespace, in another stack', false, [namespace('shop')], manifest(inShop), true],
  ['what its objects need', false, [inShop], manifest(namespace('shop')), false],
  ['what its objects need, in another stack', false, [inShop], manifest(namespace('shop')), true],
])('the order that a chart gives by %s is the same (%s), and synth says that it may differ', async (...row) => {
  const [, isSame, ...program] = row;
  const rendered = await synth(renderingHelm(), ...program);
  expect(rendered.said).not.toContain('may differ');
  for (const helm of ['off', 'no/such/helm']) {
    const { order, said } = await synth(helm, ...program);
    expect({ helm, isSame: order === rendered.order }).toEqual({ helm, isSame });
    expect(said).toContain('the order of resources and stacks may differ');
  }
});
