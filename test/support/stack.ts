import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformStack, TerraformVariable, Testing } from 'cdktf';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { inspect, SafeManifestSet } from 'cdktf-safe-k8s';
import { invokeAspects } from '../../lib/terraform/internals/elements';

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'safe-k8s-test-'));
afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

/** A new folder that holds these files, removed after the test file has run. */
export function folderWith(files = {}) {
  const folder = fs.mkdtempSync(path.join(scratch, 'files-'));
  for (const [name, content] of Object.entries<string | Uint8Array>(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

export function newApp(options = {}) {
  return new App({ outdir: folderWith(), stackTraces: false, ...options });
}

export function newStack(app = newApp(), id = 'test') {
  const stack = new TerraformStack(app, id);
  new KubernetesProvider(stack, 'kubernetes');
  new HelmProvider(stack, 'helm');
  return stack;
}

/** cdktf 0.21 has no prop for this. */
export function ephemeralVariable(stack: TerraformStack) {
  const variable = new TerraformVariable(stack, 'ephemeral', { type: 'string' });
  variable.addOverride('ephemeral', true);
  return variable.stringValue;
}

/** An object or several, or a function that adds constructs to a stack. */
export type Input = object | object[] | ((stack: TerraformStack) => unknown);

/** Objects go into a SafeManifestSet whose namespace is `default`. */
export function stackOf(input: Input) {
  const stack = newStack();
  if (typeof input === 'function') input(stack);
  else new SafeManifestSet(stack, 'objects', { sources: [input].flat(), namespace: 'default' });
  return stack;
}

export const findingsOf = (input: Input) => inspect(stackOf(input)).findings;

/** Each error as `rule path`. */
export const errorsOf = (input: Input) =>
  findingsOf(input)
    .filter((finding) => finding.severity === 'error')
    .map((finding) => `${finding.rule} ${finding.path}`);

/** All that a stack emits. */
export const outputOf = (input: Input) => JSON.parse(Testing.synth(stackOf(input)));

/** The resources that constructs stand for, by type and by the id that cdktf gives the construct. */
export function resourcesOf(input: Input) {
  const byType = {};
  for (const [type, blocks] of Object.entries<object>(JSON.parse(JSON.stringify(synthesized(input).resource ?? {})))) {
    for (const { '//': about, ...block } of Object.values(blocks)) {
      // test/unit/changes has the order that protection adds.
      block.depends_on = block.depends_on?.filter(
        (address) => !/^local\.safe_k8s_listed$|^terraform_data\.(protected|.*___(objects|data_before))/.test(address),
      );
      if (!block.depends_on?.length) delete block.depends_on;
      if (about) (byType[type] ??= {})[about.metadata.uniqueId] = block;
    }
  }
  return byType as ReturnType<typeof outputOf>;
}

function synthesized(input: Input) {
  const stack = stackOf(input);
  invokeAspects(stack);
  return stack.toTerraform();
}

/** For each construct that waits for any, the paths of those, less the stack's name. */
export function orderOf(input: Input): Record<string, string[]> {
  const blocks = Object.entries<object>(JSON.parse(JSON.stringify(synthesized(input).resource))).flatMap(
    ([type, byId]) =>
      Object.entries(byId).map(([id, block]) => ({
        address: `${type}.${id}`,
        path: block['//']?.metadata.path.replace(/^test\//, ''),
        awaited: block.depends_on ?? [],
      })),
  );
  const paths = new Map(blocks.map(({ address, path }) => [address, path]));
  const entries = blocks.map(({ path, awaited }) => [path, awaited.flatMap((each) => paths.get(each) ?? []).sort()]);
  return Object.fromEntries(entries.filter(([path, awaited]) => path && awaited.length > 0));
}
