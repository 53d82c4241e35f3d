import { inspect, SafeManifestSet } from 'cdktf-safe-k8s';
import { render } from 'cdktf-safe-k8s/testing';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { checkFiles } from '../../../lib/cli/check-files';
import { readKustomization } from '../../../lib/kustomize';
import { succeeded } from '../../../scripts/cluster/run';
import { tool } from '../../../scripts/cluster/tools';
import { withVariable } from '../../support/changes';
import { useCluster } from '../../support/cluster';
import { expectRuleCase } from '../../support/expect-rule-case';
import { allRuleCases } from '../../support/rule-case';
import { folderWith, stackOf } from '../../support/stack';

const WORD = 'quinceharbour';

const FILES = {
  'base/kustomization.yaml':
    'resources: [web.yaml]\nconfigMapGenerator:\n- name: settings\n  literals: ["TEXT=${a}"]\n',
  'base/web.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        image: web
        imagePullPolicy: Always
        envFrom: [{configMapRef: {name: settings}}, {secretRef: {name: login}}]
`,
  'prod/kustomization.yaml': `namespace: default
namePrefix: prod-
resources: [../base]
labels:
- pairs: {team: shop}
images:
- {name: web, newTag: v2}
secretGenerator:
- name: login
  literals: [password=${WORD}]
  envs: [login.env]
patches:
- path: proxy.yaml
- target: {kind: Deployment, name: w.*}
  patch: |-
    - op: add
      path: /spec/replicas
      value: 3
`,
  'prod/login.env': `TOKEN=${WORD}-token\n`,
  'prod/proxy.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - name: proxy
        image: proxy:1
        resources: {limits: {memory: 1Gi}}
`,
};

/** The repository, with one text in it replaced. */
const repository = (from = '', to = '') =>
  folderWith(Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, text.replace(from, to)])));
const overlayOf = (folder) => (stack) =>
  new SafeManifestSet(stack, 'shop', { sources: [{ kustomize: path.join(folder, 'prod') }] });
const errorsIn = (folder) =>
  inspect(stackOf(overlayOf(folder))).findings.filter(({ severity }) => severity === 'error');
const placeOf = ({ source }) => `${source.file.split('/').slice(-2).join('/')}:${source.line}`;

/** A PATH that has just this program. */
function pathWith(name: string, script: string) {
  const folder = folderWith({ [name]: `#!/bin/sh\n${script}\n` });
  fs.chmodSync(path.join(folder, name), 0o755);
  return folder;
}

describe('on a cluster', () => {
  const cluster = useCluster();

  test('an overlay applies as kubectl would apply it, then its edit does, and no secret shows', async () => {
    const workspace = cluster.workspace();
    let output = '';
    jest.spyOn(console, 'warn').mockImplementation((text) => (output += text));
    for (const folder of [repository(), repository('TOKEN=', 'KEY=')]) {
      const printed = await workspace.deploy(overlayOf(folder));
      output += printed + render(stackOf(overlayOf(folder)));
      expect(succeeded(await cluster.plane.kubectl(['diff', '-k', path.join(folder, 'prod')])).stdout).toBe('');
    }
    expect(output).toMatch(/prod-login-\w{10}/);
    expect([WORD, btoa(WORD).slice(0, 12)].filter((trace) => output.includes(trace))).toEqual([]);
  });
});

test.each([
  ['imagePullPolicy: Always', 'imagePullPolicy: always', 'base/web.yaml:12'],
  ['memory: 1Gi', 'memory: 1GB', 'prod/proxy.yaml:10'],
  ['resources: {limits', 'resource: {limits', 'prod/proxy.yaml:10'],
  ['        image: proxy:1\n', '', 'prod/proxy.yaml:8'],
  ['value: 3', 'value: -3', 'prod/kustomization.yaml:18'],
  ['team: shop', 'team: the shop', 'prod/kustomization.yaml:5'],
  ['newTag: v2', 'newTag: "v2 "', 'prod/kustomization.yaml:7'],
  ['namespace: default', 'namespace: Shop', 'prod/kustomization.yaml:1'],
  [
    'secretGenerator:',
    'configMapGenerator: [{name: settings, behavior: merge, literals: [A/B=c]}]\nsecretGenerator:',
    'prod/kustomization.yaml:8',
  ],
  [`TOKEN=${WORD}`, `A=b\n${'K'.repeat(254)}=${WORD}`, 'prod/login.env:2'],
  ['TEXT=', 'THE/TEXT=', 'base/kustomization.yaml:4'],
  [
    'kind: Deployment\nmetadata: {name: web}\nspec:\n  sel',
    'kind: Deployment\nmetadata: {name: web\nspec:\n  sel',
    /^base\/web.yaml:[34]$/,
  ],
])('a fault in place of %j is found at its line', (from, to, place) => {
  expect([...new Set(errorsIn(repository(from, to)).map(placeOf))]).toEqual([expect.stringMatching(place)]);
});

test.each([
  [`password=${WORD}`, `password=${WORD}, ${WORD}-alone`],
  ['envs: [login.env]', `files: [password=ab/${WORD}]`],
  ['TOKEN=', `\xff${WORD} `],
  ['- path: proxy.yaml', `- patch: '{kind: Secret, stringData: {a: ${WORD}}}'`],
])('a mistake at %j is an error that shows no secret', (from, to) => {
  const errors = errorsIn(repository(from, to));
  expect(errors).not.toEqual([]);
  expect(JSON.stringify(errors)).not.toContain(WORD);
});

test.each(allRuleCases().filter(({ needsKubectl }) => needsKubectl))('$rule: $title', expectRuleCase);

test('a build that fails names the kustomization and the cause', () => {
  expect(errorsIn(repository('[web.yaml]', '[web.yaml, ./web.yaml]'))).toMatchObject([
    {
      rule: 'kustomize-failed',
      message: expect.stringContaining('already registered'),
      source: { file: expect.stringMatching(/base.kustomization/) },
    },
  ]);
});

test('kustomize stands in for kubectl, and a missing program or a build that hangs is a finding', async () => {
  const read = (folders, limits?) =>
    withVariable('PATH', folders, () => readKustomization(path.join(repository(), 'prod'), undefined, limits));
  expect((await read(pathWith('kustomize', `shift; exec ${tool('kubectl')} kustomize "$@"`))).documents).toHaveLength(
    3,
  );
  expect((await read(folderWith())).problems).toMatchObject([
    { message: expect.stringContaining('neither is on the PATH') },
  ]);
  expect((await read(pathWith('kubectl', 'exec /bin/sleep 60'), { seconds: 1 })).problems).toMatchObject([
    { message: expect.stringContaining('did not finish') },
  ]);
});

test('check builds the top kustomizations, finds a fault of their base, and names what it cannot build', async () => {
  const folder = folderWith({
    ...FILES,
    'base/web.yaml': FILES['base/web.yaml'].replace('Always', 'always'),
    'dev/kustomization.yaml': 'resources: [../base]',
    'dev/unused.yaml': FILES['prod/proxy.yaml'],
    'tls/kustomization.yaml': 'kind: Component\npatches: [{patch: "{kind: Ingress, metadata: {name: web}}"}]',
    'vendor/kustomization.yaml': 'resources: [https://git.example.test/shop/base]',
  });
  const { findings, checked, notes, skipped } = await checkFiles([folder]);
  expect(findings.map(placeOf)).toEqual(['base/web.yaml:12', 'base/web.yaml:12']);
  expect([checked, ...notes]).toEqual(['5 objects of 2 kustomizations', 'Skipped 1 kustomization and 2 other files.']);
  expect(skipped.kustomizations).toEqual([expect.stringMatching(/vendor$/)]);
});
