import * as path from 'node:path';
import { checkFiles } from '../../../lib/cli/check-files';
import { folderWith } from '../../support/stack';

const configMap = (name: string, rest = '') => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${rest}`;

async function summaryOf(files: Record<string, string>, paths = ['.'], kubernetes?: number) {
  const folder = folderWith(files);
  const given = paths.map((name) => path.join(folder, name));
  const { findings } = await checkFiles(given, kubernetes);
  return findings.map(({ rule, source }) => `${rule} ${path.basename(source.file)}:${source.line}`);
}

test("none of Terraform's rules apply", async () => {
  const secret = 'apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: "${b}", c: "e\\u0301"}\n';
  expect(await summaryOf({ 'a.yaml': secret, 'b.yaml': configMap('b', 'data: {a: "e\\u0301"}') })).toEqual([]);
});

test('findings have their lines, in a List too', async () => {
  const list = 'apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: ConfigMap\n  metadata: {name: A}\n- 3\n';
  expect((await summaryOf({ 'a.yaml': list, 'b.yaml': 'a:\n\tb: c\n' })).sort()).toEqual([
    'invalid-name a.yaml:6',
    'invalid-yaml b.yaml:2',
    'not-an-object a.yaml:7',
  ]);
});

test('a file that is no manifest gets one finding', async () => {
  expect(await summaryOf({ 'values.yaml': 'replicas: 2\n' })).toEqual(['not-an-object values.yaml:1']);
});

test('one object twice is an error in one folder, and not in the folders of two environments', async () => {
  expect(await summaryOf({ 'a.yaml': configMap('a'), 'b.yaml': configMap('a') })).toEqual([
    expect.stringMatching(/^duplicate-object b.yaml/),
  ]);
  expect(await summaryOf({ 'dev/a.yaml': configMap('a'), 'prod/a.yaml': configMap('a') })).toEqual([]);
});

test('a file that two paths lead to counts once', async () => {
  expect(await summaryOf({ 'a.yaml': configMap('a', 'datas: {}') }, ['.', 'a.yaml'])).toEqual([
    'unknown-field a.yaml:5',
  ]);
});

test('the version decides which fields exist', async () => {
  const service =
    'apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec:\n  ports: [{port: 80}]\n  trafficDistribution: PreferClose\n';
  expect(await summaryOf({ 'a.yaml': service }, ['.'], 29)).toEqual(['unknown-field a.yaml:6']);
  expect(await summaryOf({ 'a.yaml': service }, ['.'], 33)).toEqual([]);
});
