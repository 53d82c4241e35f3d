import fc from 'fast-check';
import * as path from 'node:path';
import { parseYaml, readYamlFile } from '../../../lib/yaml';
import { succeeded } from '../../../scripts/cluster/run';
import { useCluster } from '../../support/cluster';
import { folderWith } from '../../support/stack';
import { blockScalar, flowSoup, numberLike, SCALARS, STRUCTURES, TAGGED, yamlSoup } from '../../unit/yaml/yaml-samples';
import { readBothWays, REFUSED } from './kubectl-yaml';

const sample = (arbitrary: fc.Arbitrary<string>) => fc.sample(arbitrary, { seed: 1, numRuns: 2000 });
const asValuesAndKeys = (scalars: string[]) => scalars.flatMap((scalar) => [` ${scalar}`, `\n  ${scalar}: 1`]);

function expectAgreement(results: { text: string; kubectl: unknown; ours: unknown }[]) {
  expect(results.filter(({ kubectl }) => kubectl !== REFUSED).length).toBeGreaterThan(results.length / 2);
  for (const { text, kubectl, ours } of results) expect({ text, value: ours }).toEqual({ text, value: kubectl });
}

test.each([
  ['scalars', asValuesAndKeys(SCALARS)],
  ['tags', asValuesAndKeys(TAGGED).concat(STRUCTURES)],
  ['random text that looks like numbers', asValuesAndKeys(sample(numberLike))],
])('%s: what kubectl reads or refuses, so do we', async (_, texts) => expectAgreement(await readBothWays(texts)));

/** The corners of kubectl's grammar that docs/reference/yaml.md lists as read otherwise. */
const KNOWN_DIFFERENCES = [/\n *[|>]/, /\s:[,\]}]/, /[|>].*\n(?: *\n)+ *#/];

test.each([
  ['punctuation', yamlSoup],
  ['brackets', flowSoup],
  ['block scalars', blockScalar],
])('random %s: what kubectl reads, we read alike', async (_, arbitrary) => {
  const texts = sample(arbitrary).filter((text) => !KNOWN_DIFFERENCES.some((pattern) => pattern.test(text)));
  const read = (await readBothWays(texts)).filter(({ kubectl }) => kubectl !== REFUSED);
  expect(read.length).toBeGreaterThan(200);
  expectAgreement(read);
});

describe('on the control plane', () => {
  const cluster = useCluster();

  test('kubectl apply --server-side takes a duplicate key, and the last wins', async () => {
    const text = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: twice}\ndata: {a: one}\ndata: {b: one, b: two}\n';
    succeeded(await cluster.plane.kubectl(['apply', '--server-side', '-f', '-'], text));
    const { data } = await cluster.get('v1', 'ConfigMap', 'twice');
    expect(data).toEqual({ b: 'two' });
    expect(parseYaml(text, 'f').documents[0].value).toMatchObject({ data });
  });

  test('a values file is read as Helm reads it', async () => {
    const text = 'a: [0644, on, 1e3, 12:30]\nb: &b {c: 1, c: 2}\nd: {c: 3, <<: *b}\nno: "x\ny"\ne: |\n  last';
    const file = path.join(folderWith({ 'values.yaml': Buffer.from(`\ufeff${text}`, 'utf16le') }), 'values.yaml');
    const chart = path.join(__dirname, '../../fixtures/cases/helm/echo-chart');
    const { stdout } = succeeded(await cluster.plane.helm(['template', 'echo', chart, '--values', file]));
    const received = JSON.parse(Buffer.from(/json: "(.*)"/.exec(stdout)[1], 'base64').toString());
    expect(received).toMatchObject(readYamlFile(file).documents[0].value as object);
  });
});
