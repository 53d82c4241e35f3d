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
  test('is left out, with a warning that names what it would have changed', () => {
    const folder = folderWith({ 'a.yaml': named('a'), 'kustomization.yaml': 'resources: [a.yaml]\nimages: []' });
    expect(read(folder)).toEqual({ names: ['a'], rules: ['ignored-source'] });
    expect(readManifestFiles(folder).problems[0].message).toContain('without its images');
  });

  test('is an error where there is nothing else', () => {
    const folder = folderWith({ 'k.yaml': 'apiVersion: kustomize.config.k8s.io/v1beta1\nresources: [../base]' });
    expect(read(folder).rules).toEqual(['ignored-source', 'unreadable-source']);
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
