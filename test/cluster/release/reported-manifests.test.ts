import { Checks } from 'cdktf-safe-k8s';
import { Batch } from '../../../scripts/conformance/round-trip/batch';
import { asSet, readCases } from '../../support/batches';
import { useCluster } from '../../support/cluster';

const cases = new Map(
  readCases('reported')
    .filter(({ name }) => !name.startsWith('helm-'))
    .map((each) => [each.name, each]),
);
const CONTAINER = 'spec.template.spec.containers[0]';

/** The places that the findings name. */
const REFUSED = {
  'cr-nested-list-crash': ['spec.workers[0].inputs'],
  'crd-and-cr-same-stack': ['kind'],
  'duplicate-list-keys': [`${CONTAINER}.env[1].name`, `${CONTAINER}.ports[1]`],
  'generate-name': ['metadata.generateName'],
  'mode-decimal-750': ['spec.template.spec.volumes[0].configMap.defaultMode'],
  'namespace-missing': ['metadata.namespace'],
  'port-number-quoted': [`${CONTAINER}.livenessProbe.httpGet.port`],
  'secret-data-plaintext': ['data.phrase'],
  'selector-mismatch': ['spec.selector.matchLabels.app'],
  'unknown-field-typo': [`${CONTAINER}.securityContex`],
};

const podSpec = (live) => live.spec.template.spec;
const main = (live) => podSpec(live).containers[0];
const lastOf = (name) => cases.get(name).documents.at(-1);

/** A part of the file's last object as it is read back, and what it must be. */
const APPLIED = {
  'cr-empty-map-meaningful': [(live) => live.spec, { host: 'gate.example', tls: {} }],
  'crd-status-block': [(live) => live.status.acceptedNames.kind, 'Crate'],
  'creation-timestamp-null': [(live) => live.metadata.creationTimestamp, expect.any(String)],
  'empty-list-omitted': [(live) => [main(live).ports, main(live).args], [undefined, undefined]],
  'empty-string-env': [(live) => main(live).env, [{ name: 'ONLY_REGION' }]],
  'mode-leading-zero': [(live) => podSpec(live).volumes[0].configMap.defaultMode, 288],
  'multi-document-bundle': [(live) => live.kind, 'Namespace'],
  'namespace-on-cluster-scoped': [(live) => live.metadata.namespace, undefined],
  'quantity-noncanonical': [
    (live) => main(live).resources,
    { limits: { cpu: '3', memory: '4Gi' }, requests: { cpu: '750m', memory: '1536Mi' } },
  ],
  'secret-stringdata': [(live) => live.data, { login: 'Ym9i', phrase: 'bmV3LXBlYXI=' }],
  'shell-interpolation': [(live) => live.data, lastOf('shell-interpolation').data],
  'zero-values-omitted': [
    (live) => [live.spec.replicas, podSpec(live).automountServiceAccountToken, podSpec(live).hostNetwork],
    [0, false, undefined],
  ],
};

const VIA_HELM = ['cr-nested-list-crash', 'crd-and-cr-same-stack'];
/** These say to install their CRD first. */
const crds = ['cr-empty-map-meaningful', 'cr-nested-list-crash'].map((name) => cases.get(name).documents[0]);

const cluster = useCluster();
let asWritten, viaHelm;

beforeAll(async () => {
  for (const crd of crds) await cluster.api.installCrd(crd);
  const deploy = async (names, propsFor) => {
    const batch = new Batch(cluster.workspace(), (stack) => Checks.of(stack).addCrds(...crds));
    const sourcesOf = (name) => cases.get(name).documents.filter((document) => !crds.includes(document));
    return (await batch.deploy(new Map(names.map((name) => [name, asSet(sourcesOf(name), propsFor(name))])))).failures;
  };
  asWritten = await deploy([...cases.keys()], () => ({}));
  viaHelm = await deploy(VIA_HELM, (name) => ({ viaHelm: { name } }));
});

test('every case has its result here', () => {
  expect([...Object.keys(REFUSED), ...Object.keys(APPLIED)].sort()).toEqual([...cases.keys()].sort());
});

test.each(Object.entries(REFUSED))('%s is refused at synth', (name, paths) => {
  const { stage, detail } = asWritten.get(name);
  const named = detail
    .trim()
    .split('\n')
    .map((line) => line.split(' ')[1]);
  expect([stage, named.sort()]).toEqual(['synth', paths]);
});

test.each(Object.entries(APPLIED))('%s applies, reads back and settles', async (name, [partOf, expected]) => {
  expect(asWritten.get(name)).toBeUndefined();
  expect(partOf(await cluster.api.get(lastOf(name)))).toEqual(expected);
});

test('a --- inside a string is not a new document', async () => {
  const [almanac] = cases.get('multi-document-bundle').documents;
  expect((await cluster.api.get(almanac)).data['notes.md']).toBe('sow in March\n---\nreap in August\n');
});

test.each(VIA_HELM)('%s applies with viaHelm', async (name) => {
  expect(viaHelm.get(name)).toBeUndefined();
  expect((await cluster.api.get(lastOf(name))).spec).toEqual(lastOf(name).spec);
});
