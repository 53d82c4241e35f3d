import * as path from 'node:path';
import { SafeManifestSet } from 'cdktf-safe-k8s';
import type { RuleCase } from '../../support/rule-case';
import { folderWith } from '../../support/stack';

const HEAD = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: default}\n';

const text = (rest: string) => (stack) => new SafeManifestSet(stack, 'set', { sources: [{ yaml: HEAD + rest }] });
const files =
  (contents: object, name = '.') =>
  (stack) =>
    new SafeManifestSet(stack, 'set', { sources: [{ path: path.join(folderWith(contents), name) }] });

export const cases: RuleCase[] = [
  {
    title: 'a missing file',
    rule: 'unreadable-source',
    path: '',
    refused: files({ 'a.yml': HEAD }, 'a.yaml'),
    accepted: files({ 'a.yml': HEAD }, 'a.yml'),
  },
  {
    title: 'a tab as indentation',
    rule: 'invalid-yaml',
    path: '',
    refused: text('data:\n\ta: b'),
    accepted: text('data:\n  a:\tb'),
  },
  {
    title: 'a Helm template',
    rule: 'unrendered-template',
    path: '',
    refused: text('data:\n  a: {{ .Values.a }}'),
    accepted: text('data:\n  a: "{{ $labels.instance }}"'),
  },
  {
    title: 'brackets nested a thousand deep',
    rule: 'source-too-large',
    path: '',
    refused: text(`data:\n  a: ${'['.repeat(1000)}`),
    accepted: text(`data:\n  a: "${'['.repeat(1000)}"`),
  },
  {
    title: 'a key set twice',
    rule: 'duplicate-key',
    path: '',
    refused: text('data: {a: b, a: c}'),
    accepted: text('data: {<<: {a: b}, a: c}'),
  },
  {
    title: 'two objects in one document',
    rule: 'missing-separator',
    path: '',
    refused: text(HEAD.replace('settings', 'other')),
    accepted: text(`---\n${HEAD.replace('settings', 'other')}`),
  },
  {
    title: 'a kustomization with a namespace',
    rule: 'unapplied-kustomization',
    path: '',
    refused: files({ 'a.yaml': HEAD, 'kustomization.yaml': 'resources: [a.yaml]\nnamespace: shop' }),
    accepted: files({ 'a.yaml': HEAD, 'kustomization.yaml': 'resources: [a.yaml]' }),
  },
  {
    title: 'a hidden manifest in the folder',
    rule: 'ignored-source',
    path: '',
    refused: files({ 'a.yaml': HEAD, '.b.yaml': HEAD }),
    accepted: files({ 'a.yaml': HEAD, 'README.md': 'The settings.' }),
  },
];
