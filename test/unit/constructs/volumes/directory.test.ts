import { Lazy, TerraformVariable } from 'cdktf';
import { ConfigMapVolume, inspect, SafeManifest, SafeManifestSet, SecretVolume } from 'cdktf-safe-k8s';
import { generateKeyPairSync } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { configMap } from '../../../support/objects';
import { errorsOf, findingsOf, folderWith, newStack } from '../../../support/stack';

function volumeOf(props, Volume = ConfigMapVolume) {
  const stack = newStack();
  const volume = new Volume(stack, 'files', { name: 'files', namespace: 'default', ...props });
  const findings = inspect(stack).findings.filter(({ rule }) => rule !== 'literal-secret');
  const found = findings.map(({ severity, rule, path }) => `${severity} ${rule} ${path}`);
  return { volume, findings, found, contents: Object.values(volume.resource.dataInput ?? {}) };
}

function untidyFolder() {
  const outside = folderWith({ 'shared/a.conf': 'shared', 'shared/.env': 'LEAK', token: 'outside' });
  const folder = folderWith({
    'app.conf': 'app',
    'app.conf~': 'LEAK',
    '#app.conf#': 'LEAK',
    '.app.conf.swp': 'LEAK',
    '.env': 'env',
    '.git/config': 'LEAK',
    '.well-known/a.txt': 'known',
    '.well-known/b.txt': 'LEAK',
    'sub/.npmrc': 'LEAK',
  });
  fs.symlinkSync(path.join(outside, 'token'), path.join(folder, 'token'));
  fs.symlinkSync(path.join(outside, 'shared'), path.join(folder, 'shared'));
  fs.symlinkSync('../app.conf', path.join(folder, 'sub/same.conf'));
  fs.symlinkSync('nowhere', path.join(folder, '.#app.conf'));
  return folder;
}

describe('directory', () => {
  test('leaves out hidden files, backups and links out of the folder, and names them', () => {
    const { contents, found, findings } = volumeOf({ directory: untidyFolder() });
    expect(contents).toEqual(['app', 'app']);
    expect(found).toEqual(['warning file-left-out directory']);
    expect(findings[0].message).toBe(
      'The volume leaves out .env (hidden), .well-known (hidden), shared (a link out of the folder), ' +
        'sub/.npmrc (hidden), token (a link out of the folder), #app.conf#, .#app.conf, .app.conf.swp, .git, app.conf~.',
    );
  });

  test('takes in what is named, and nothing hidden beside or below that', () => {
    const include = ['.env', './.well-known/a.txt', 'shared/', 'token'];
    const { contents } = volumeOf({ directory: untidyFolder(), include });
    expect(contents).toEqual(['env', 'known', 'app', 'shared', 'app', 'outside']);
  });

  test('may itself be hidden, or a link', () => {
    const folder = folderWith({ '.config/a': 'a' });
    fs.symlinkSync('.config', path.join(folder, 'link'));
    for (const name of ['.config', 'link']) {
      expect(volumeOf({ directory: path.join(folder, name) })).toMatchObject({ contents: ['a'], found: [] });
    }
  });

  test('of a SecretVolume loses no hidden file without an error', () => {
    const found = (files) => volumeOf({ directory: folderWith(files) }, SecretVolume).found;
    expect(found({ '.htpasswd': 'a' })).toEqual(['error file-left-out directory']);
    expect(found({ a: 'a', '.gitkeep': '' })).toEqual(['warning file-left-out directory']);
  });

  test('refuses a file of 600 MB by its size, unless files replaces it', () => {
    const directory = folderWith({ 'dump.sql': '' });
    fs.truncateSync(path.join(directory, 'dump.sql'), 600e6);
    expect(volumeOf({ directory }).findings).toMatchObject([
      { rule: 'invalid-volume', message: expect.stringContaining('dump.sql alone has 600000000 bytes') },
    ]);
    expect(volumeOf({ directory, files: { 'dump.sql': 'a' } }).found).toEqual([]);
  });

  test.each([
    [undefined, 0o755],
    ['0440', 0o550],
    ['0755', undefined],
  ])('keeps the execute bit of scripts, under the default mode %s', (defaultMode, mode) => {
    const directory = folderWith({
      'a.py': '#!/usr/bin/env python',
      'b.sh': 'true',
      'c.conf': '',
      'd.sh': '#!/bin/sh',
    });
    for (const name of ['a.py', 'b.sh', 'c.conf']) fs.chmodSync(path.join(directory, name), 0o700);
    const { items } = volumeOf({ directory, defaultMode }).volume.volume.configMap;
    expect(items?.map((item) => item.mode)).toEqual(mode && [mode, mode, undefined, undefined]);
  });
});

test.each([
  ['an empty path', { directory: '' }, 'directory'],
  ['a token for the path', { directory: Lazy.stringValue({ produce: () => 'a' }) }, 'directory'],
  ['an unset directory', { directory: undefined }, 'directory'],
  ['unset files', { files: undefined }, 'files'],
  ['an unset file', { files: { a: undefined } }, 'files.a'],
  ['unset content', { files: { a: { content: undefined, mode: '0755' } } }, 'files.a'],
  ['a huge file', { files: { a: new Uint8Array(600e6) } }, 'files.a'],
  ['a pattern in include', { directory: folderWith({ a: '' }), include: ['.*'] }, 'include[0]'],
  ['include without directory', { files: {}, include: ['.env'] }, 'include'],
])('%s is refused', (_, props, at) => {
  for (const Volume of [ConfigMapVolume, SecretVolume]) {
    expect(volumeOf(props, Volume).found).toEqual([`error invalid-volume ${at}`]);
  }
});

describe('a private key in a ConfigMap', () => {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const pem = privateKey.export({ type: 'sec1', format: 'pem' });
  const encrypted = privateKey.export({ type: 'sec1', format: 'pem', cipher: 'aes-128-cbc', passphrase: 'test' });

  test.each([
    ['PEM', pem],
    ['with Windows line ends', pem.replaceAll('\n', '\r\n')],
    ['encrypted', encrypted],
    ['in JSON', JSON.stringify({ private_key: pem })],
    ['in a kubeconfig', `client-key-data: ${btoa(pem)}`],
    ['as bytes', Buffer.from(pem)],
    ['DER', privateKey.export({ type: 'pkcs8', format: 'der' })],
  ])('is refused, and not shown: %s', (_, key) => {
    const { found, findings } = volumeOf({ directory: folderWith({ a: key }), files: { b: key } });
    expect(found).toEqual(['error private-key-in-config-map data.a', 'error private-key-in-config-map data.b']);
    expect(JSON.stringify(findings)).not.toContain(pem.split('\n')[1]);
  });

  test('is refused on every route, and beside a token', () => {
    const errors = errorsOf((stack) => {
      const token = new TerraformVariable(stack, 'v', {}).stringValue;
      new SafeManifest(stack, 'a', { manifest: configMap('a', { a: token + pem }) });
      new SafeManifestSet(stack, 'b', {
        sources: [configMap('b', { b: pem })],
        viaHelm: { name: 'b', objects: 'all' },
      });
      new ConfigMapVolume(stack, 'c', { name: 'c', namespace: 'default' }).resource.addOverride('data.c', pem);
    });
    expect(errors).toEqual(['a', 'b', 'c'].map((key) => `private-key-in-config-map data.${key}`));
  });

  test('is not seen in a public key, a placeholder or a script that looks for one', () => {
    const [first, last] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`);
    const certificate = publicKey.export({ type: 'spki', format: 'pem' });
    const data = { a: certificate, b: `${first}\n...\n${last}\n${certificate}`, c: `grep -q -- '${first}' "$key"` };
    expect(findingsOf(configMap('a', data))).toEqual([]);
  });
});
