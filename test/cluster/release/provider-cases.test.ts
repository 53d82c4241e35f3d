import { DataResource } from 'cdktf';
import { Checks, terraformExpression } from 'cdktf-safe-k8s';
import { succeeded } from '../../../scripts/cluster/run';
import { Batch } from '../../../scripts/conformance/round-trip/batch';
import { asManifest, asSet, readCases } from '../../support/batches';
import { useCluster } from '../../support/cluster';
import { KNATIVE_CRD } from './knative';

/** By the rule that refuses them. Every other case must apply and settle. */
const REFUSED = {
  'api-not-served': ['removed-version'],
  'crd-in-same-stack': ['crd-and-cr-same-apply'],
  'duplicate-item': ['env-duplicate'],
  'generated-name': ['generate-name'],
  'invalid-computed-field': ['cf-dotted-key', 'cf-wildcard', 'q-cf-bracket', 'q-cf-leaf-update'],
  'invalid-format': ['secret-not-base64'],
  'invalid-name': ['bad-name'],
  'invalid-timeout': ['timeout-bad'],
  'invalid-wait': [
    'wait-bad-regex',
    'wait-field-typo',
    'wait-rollout-cm',
    'wait-timeout',
    'wait-timeout-idle',
    'wait-two',
  ],
  'mixed-open-map': ['map-obj-mixed', 'map-open-mixed', 'map-open-mixed-cf', 'map-open-objs'],
  'namespace-in-same-stack': ['ns-same-apply-schemaless'],
  'namespace-missing': ['empty-namespace', 'no-namespace'],
  'nested-open-list': [
    ...['deep-1x1x2', 'listlist-1x2', 'map-list-2', 'nest-1x0', 'nest-1x2'],
    ...['ksvc-empty-env', 'ksvc-null-padding-computed', 'ksvc-two-env-computed', 'ksvc-two-plain-env', 'ksvc-tolist'],
  ],
  'number-too-large': ['float-1e21', 'int-2p63'],
  'numeric-string': ['ios-leading-zero'],
  'required-field': ['no-metadata'],
  'text-not-nfc': ['cm-nfd'],
  'undeclared-key': ['ksvc-undeclared-meta', 'mixed-undeclared', 'mixed-undeclared-cf'],
  'unknown-at-plan': ['unk-schemaless', 'unk-whole'],
  'unknown-field': ['cr-unknown-field', 'unknown-field', 'unknown-field-null'],
  'wrong-type': [
    'cm-nested',
    'cr-null-item',
    'env-value-number',
    'int-2p53-string',
    'mode-str-0400',
    'mode-str-0644',
    'mode-str-0o644',
  ],
  'file-mode': ['mode-644'],
};

/** Valid as written: only what the cluster holds, or does, makes them fail. */
const FAILING_IN_THE_CLUSTER = ['already-exists', 'missing-namespace'];

/** Those that go on with a change by another actor, and whether the next plan shows it. */
const SHOWS_DRIFT = {
  'cabundle-placeholder': false,
  'cf-map-key-foreign': false,
  'template-restart-annotation': false,
  'free-server-adds-key': true,
  'replicas-scaled': true,
};

const all = readCases('provider');
const crds = [...all.find(({ name }) => name === 'crds').documents, KNATIVE_CRD];
const cases = all.filter(({ name }) => name !== 'crds');

const [nest] = crds;
const COMPANIONS = {
  'crd-and-cr-same-apply': {
    ...nest,
    metadata: { name: 'sames.cases.example' },
    spec: { ...nest.spec, names: { kind: 'Same', plural: 'sames' } },
  },
  'ns-same-apply-schemaless': { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'fresh' } },
};

const header = (text, key) => new RegExp(`^# ${key}: (.*)$`, 'm').exec(text)?.[1];

function withExpressions(value) {
  if (typeof value === 'string') return value.startsWith('${') ? terraformExpression(value.slice(2, -1)) : value;
  if (typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(withExpressions);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withExpressions(item)]));
}

function entryFor({ name, text }, document) {
  // These would limit the pods of the other cases.
  if (/^(LimitRange|ResourceQuota)$/.test(document.kind)) document.metadata.namespace = 'kube-public';
  if (name in COMPANIONS) return asSet([COMPANIONS[name], document]);
  if (/^unk-|tolist|tomap/.test(name)) return asManifest(withExpressions(document));
  const computedFields = JSON.parse(header(text, 'computed_fields') ?? 'null') ?? undefined;
  const props = JSON.parse(header(text, 'resource arguments') ?? '{}');
  return /^(Secret|\w*List)$/.test(document.kind)
    ? asSet([document])
    : asManifest(document, { computedFields, ...props });
}

const cluster = useCluster({ controllers: true });
let failures, drift;

const deploy = (batch, some, version) =>
  batch.deploy(new Map(some.map((each) => [each.name, entryFor(each, each.documents.at(version))])));

function newBatch() {
  return new Batch(cluster.workspace(), (stack) => {
    Checks.of(stack).addCrds(...crds);
    for (const [id, input] of Object.entries({ o: { a: 'b' }, n: 80, u: 'late' })) {
      new DataResource(stack, id).addOverride('input', input);
    }
  });
}

beforeAll(async () => {
  for (const crd of crds) await cluster.api.installCrd(crd);
  // The few cases with a second step have a state of their own, so that the many are not planned again.
  const continued = cases.filter(({ name, documents }) => documents.length > 1 || name in SHOWS_DRIFT);
  // All objects of a stack would wait for the Namespace that already exists.
  const failing = cases.filter(({ name }) => FAILING_IN_THE_CLUSTER.includes(name));
  const others = cases.filter((each) => !continued.includes(each) && !failing.includes(each));
  const batch = newBatch();
  const results = await Promise.all([
    deploy(newBatch(), others, 0),
    deploy(newBatch(), failing, 0),
    deploy(batch, continued, 0),
  ]);
  results.push(await deploy(batch, continued, -1));
  failures = new Map(results.reverse().flatMap((result) => [...result.failures]));

  for (const { text, documents } of cases.filter(({ name }) => name in SHOWS_DRIFT)) {
    const command = header(text, 'after first apply').replace('@@', documents[0].metadata.name).replaceAll("'", '');
    succeeded(await cluster.plane.kubectl(command.trim().split(' ').slice(1)));
  }
  drift = await batch.drift();
});

const refusals = Object.entries(REFUSED).flatMap(([rule, names]) => names.map((name) => [name, rule]));
const failing = [...refusals.map(([name]) => name), ...FAILING_IN_THE_CLUSTER];

test.each(cases.filter(({ name }) => !failing.includes(name)))('$name applies and settles', ({ name }) => {
  expect(failures.get(name)).toBeUndefined();
});

test.each(refusals)('%s is refused at synth as %s', (name, rule) => {
  expect(failures.get(name)).toEqual({ stage: 'synth', detail: expect.stringContaining(`${rule} `) });
});

test.each(FAILING_IN_THE_CLUSTER)('%s fails at apply, for a reason that only the cluster knows', (name) => {
  expect(failures.get(name)?.stage).toBe('apply');
});

test.each(Object.entries(SHOWS_DRIFT))("after another actor's change to %s, the plan has a diff: %s", (name, shows) => {
  expect(drift.get(name)).toBe(shows ? 'update' : undefined);
});

test('no value is changed on its way', async () => {
  const live = (name) => cluster.api.get(cases.find((each) => each.name === name).documents[0]);
  expect((await live('ios-11-digits')).spec.ios).toBe(10737418240);
  expect((await live('unescaped-silent')).data).toEqual(
    all.find(({ name }) => name === 'unescaped-silent').documents[0].data,
  );
  expect(JSON.stringify((await live('np-selector-null')).spec)).not.toContain('namespaceSelector');
});
