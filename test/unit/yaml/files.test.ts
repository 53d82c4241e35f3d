import * as fs from 'node:fs';
import * as path from 'node:path';
import { LIMITS } from '../../../lib/core/limits';
import { readManifestFiles, readYamlFile } from '../../../lib/yaml';
import { folderWith } from '../../support/stack';

const named = (name: string) => `{"apiVersion": "v1", "name": "${name}"}`;

function read(target: string) {
  const { documents, problems } = readManifestFiles(target);
  return { names: documents.map(({ value }) => value['name']), rules: problems.map(({ rule }) => rule.id) };
}

test('a folder is read in order of name, at any depth, and other files are passed over', () => {
  const folder = folderWith({
    'b.yml': named('b'),
    'a/z.json': named('z'),
    'C.YAML': named('C'),
    'empty.yaml': '# nothing\n',
    'README.md': '# Read me: now: please',
    'b.yml.orig': named('orig'),
    '._b.yml': Buffer.from([0, 5, 22, 7]),
    '.git/x.yaml': named('git'),
  });
  expect(read(folder)).toEqual({ names: ['C', 'z', 'b'], rules: [] });
});

test('findings name a file relative to the working directory', () => {
  const file = path.join(folderWith({ 'a.txt': `\n${named('a')}` }), 'a.txt');
  expect(readManifestFiles(file).documents[0].locate([])).toEqual({ file: path.relative('.', file), line: 2 });
});

test('a hidden manifest is left out with a warning, unless it is named', () => {
  const folder = folderWith({ 'a.yaml': named('a'), '.b.yaml': named('b') });
  expect(read(folder)).toEqual({ names: ['a'], rules: ['ignored-source'] });
  expect(read(path.join(folder, '.b.yaml'))).toEqual({ names: ['b'], rules: [] });
});

test('links are followed, each file is read once, and a broken link is an error', () => {
  const folder = folderWith({ 'a.yaml': named('a') });
  fs.symlinkSync('a.yaml', path.join(folder, 'b.yaml'));
  fs.symlinkSync('.', path.join(folder, 'loop'));
  fs.symlinkSync(folderWith({ 'c.yaml': named('c') }), path.join(folder, 'other'));
  expect(read(folder)).toEqual({ names: ['a', 'c'], rules: [] });
  fs.symlinkSync('gone', path.join(folder, 'd.yaml'));
  expect(read(folder).rules).toEqual(['unreadable-source']);
});

describe('a kustomization', () => {
  const FILES = { 'a.yaml': named('a'), 'db/b.yaml': named('b'), 'db/kustomization.yaml': 'resources: [b.yaml]' };
  const folderOf = (kustomization) => folderWith({ ...FILES, 'kustomization.yaml': kustomization });

  test.each(['resources: [a.yaml, db]', 'resources: [./a.yaml]\nbases: [db/]\nimages: []\nnamespace: ""'])(
    "that only lists its folder's files is no fault: %j",
    (text) => expect(read(folderOf(text))).toEqual({ names: ['a', 'b'], rules: [] }),
  );

  test.each([
    ['resources: [a.yaml, db]\nnamespace: shop\npatches: [{path: p}]', 'without its namespace, patches.'],
    ['resources: [a.yaml, db]\ntransformers: [t]', 'without its transformers.'],
    ['resources: [db]', 'with a.yaml, which it does not list.'],
    ['resources: [a.yaml, db, ../base, gone.yaml]', 'without ../base, gone.yaml, which it lists.'],
  ])('that does more is an error: %j', (text, difference) => {
    expect(readManifestFiles(folderOf(text)).problems).toMatchObject([
      { rule: { id: 'unapplied-kustomization', severity: 'error' }, message: expect.stringContaining(difference) },
    ]);
  });

  test('named as the source is an error, since its files are not read', () => {
    const file = path.join(folderOf('resources: [a.yaml, db]'), 'kustomization.yaml');
    expect(read(file)).toEqual({ names: [], rules: ['unapplied-kustomization'] });
  });

  test("of Flux's is an object", () => {
    const folder = folderWith({ 'kustomization.yaml': 'apiVersion: kustomize.toolkit.fluxcd.io/v1\nname: apps' });
    expect(read(folder)).toEqual({ names: ['apps'], rules: [] });
  });
});

test.each([
  ['a missing path', {}, 'gone.yaml', 'unreadable-source'],
  ['a pattern', { 'a.yaml': named('a') }, '*.yaml', 'unreadable-source'],
  ['a folder with no manifest', { 'docs/README.md': 'text' }, 'docs', 'unreadable-source'],
  ['an empty file', { 'a.yaml': '' }, 'a.yaml', 'ignored-source'],
  ['a chart', { 'web/Chart.yaml': 'name: web', 'web/templates/a.yaml': named('a') }, 'web', 'unrendered-template'],
])('%s is named in its finding', (_, files, name, id) => {
  expect(readManifestFiles(path.join(folderWith(files), name))).toMatchObject({
    documents: [],
    problems: [{ rule: { id }, message: expect.stringContaining(name) }],
  });
});

test('a file past the limit is not read', () => {
  const file = path.join(folderWith({ 'a.yaml': '' }), 'a.yaml');
  fs.truncateSync(file, 100 * LIMITS.sourceBytes);
  expect(read(file).rules).toEqual(['source-too-large']);
});

test('a values file may be empty, but must be a file', () => {
  const folder = folderWith({ 'values.yaml': '' });
  expect(readYamlFile(path.join(folder, 'values.yaml'))).toEqual({ documents: [], problems: [] });
  expect(readYamlFile(folder).problems).toMatchObject([{ rule: { id: 'unreadable-source' } }]);
});
