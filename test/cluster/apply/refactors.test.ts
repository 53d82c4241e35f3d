import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import {
  ConfigMapVolume,
  SafeHelmRelease,
  SafeManifest,
  SafeManifestSet,
  SafeSecret,
  SecretVolume,
} from 'cdktf-safe-k8s';
import { Construct } from 'constructs';
import fc from 'fast-check';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { claim, job, programChart } from '../../support/changes';
import { useCluster } from '../../support/cluster';
import { configMap, deployment, namespace } from '../../support/objects';

const cluster = useCluster();

const REFACTORS = Number(process.env.REFACTORS ?? 25);

const inShop = { namespace: 'shop' };
const LOOSE = [namespace('shop'), claim('data', inShop), configMap('plain', { a: 'b' }, inShop), job('migrate')];

const id = fc.stringMatching(/^[A-Za-z][\w .-]{0,8}$/);
/** Where each construct stands in the tree, and which of three sets holds each loose object, if one does. */
const layouts = fc.record({
  paths: fc.array(fc.array(id, { minLength: 1, maxLength: 3 }), { minLength: 16, maxLength: 16 }),
  sets: fc.array(fc.integer({ min: -1, max: 2 }), { minLength: LOOSE.length, maxLength: LOOSE.length }),
  isReversed: fc.boolean(),
});

const program =
  ({ paths, sets, isReversed }) =>
  (stack) => {
    let count = 0;
    const at = (): [Construct, string] => {
      const [name, ...scopes] = paths[count];
      const scope = scopes.reduce(
        (parent, each) => parent.node.tryFindChild(each) ?? new Construct(parent, each),
        stack,
      );
      return [scope, `${name}#${count++}`];
    };
    const files = new ConfigMapVolume(...at(), { name: 'files', namespace: 'default', files: { a: 'b' } });
    const keys = new SecretVolume(...at(), { name: 'keys', namespace: 'default', files: { a: 'b' } });
    const login = new SafeSecret(...at(), { name: 'login', ...inShop, data: { user: 'shop' } });
    const annotations = { ...files.podAnnotations, ...keys.podAnnotations, ...login.podAnnotations };
    const web = deployment('web', {}, { volumes: [files.volume, keys.volume] }, annotations);
    const provider = new KubernetesProvider(...at(), { alias: 'edge' });
    const steps = [
      () => new SafeManifest(...at(), { manifest: web }),
      () => new SafeManifest(...at(), { manifest: claim('edge'), provider }),
      () => new SafeHelmRelease(...at(), { name: 'store', chart: programChart('store'), wait: false }),
      () => new SafeManifestSet(...at(), { sources: [claim('by-helm')], viaHelm: { name: 'by-helm', objects: 'all' } }),
      ...LOOSE.flatMap((manifest, n) => (sets[n] < 0 ? [() => new SafeManifest(...at(), { manifest })] : [])),
      ...[0, 1, 2]
        .map((set) => LOOSE.filter((_, n) => sets[n] === set))
        .flatMap((sources) => (sources.length > 0 ? [() => new SafeManifestSet(...at(), { sources })] : [])),
    ];
    for (const step of isReversed ? steps.reverse() : steps) step();
  };

/** All that Terraform is given, but for comments and for the moves from addresses that no state has. */
function configurationOf(workspace) {
  const text = fs.readFileSync(path.join(workspace.directory, 'out/stacks/main/cdk.tf.json'), 'utf8');
  return JSON.parse(text, (key, value) => (key === '//' || key === 'moved' ? undefined : value));
}

test('random refactors of the construct tree each plan nothing', async () => {
  const [first, ...others] = fc.sample(layouts, { seed: 9, numRuns: REFACTORS + 1 });
  const workspace = cluster.workspace();
  await workspace.deploy(program(first));
  const settled = [configurationOf(workspace)];
  const planned = [];
  for (const [index, layout] of others.entries()) {
    workspace.synth(program(layout));
    const configuration = configurationOf(workspace);
    // Terraform judges the first three, for their moves, and each configuration that it has not seen.
    if (index >= 3 && settled.some((each) => isDeepStrictEqual(each, configuration))) continue;
    const { code, output } = await workspace.plan();
    if (code !== 0) planned.push({ layout, output });
    settled.push(configuration);
  }
  expect([others.length, planned]).toEqual([REFACTORS, []]);
  expect(settled.length).toBeLessThan(10);
});
