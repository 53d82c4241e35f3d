import * as fs from 'node:fs';
import * as path from 'node:path';
import { Construct } from 'constructs';
import { render } from 'cdktf-safe-k8s/testing';
import { startHelmTemplate } from '../../../lib/helm/render/helm-template';
import { readTemplateError } from '../../../lib/helm/render/template-error';
import { localRelease } from '../../support/charts';
import { findingsOf, folderWith, stackOf } from '../../support/stack';

const REQUEST = {
  location: '/chart',
  name: 'a',
  namespace: 'b',
  kubeVersion: '1.34.0',
  apiVersions: [],
  values: '{}',
  set: [],
};

/** Puts a shell script in the place of helm. */
function useHelm(script: string) {
  process.env.SAFE_K8S_HELM = path.join(folderWith({ helm: `#!/bin/sh\n${script}\n` }), 'helm');
  fs.chmodSync(process.env.SAFE_K8S_HELM, 0o755);
}

afterEach(() => {
  process.env.SAFE_K8S_HELM = 'off';
  delete process.env.HELM_DEBUG;
});

test.each([
  [
    'hangs',
    `exec "${process.execPath}" --eval 'setTimeout(() => {}, 1e5)'`,
    0.2,
    { outcome: 'cut-off', reason: 'it took more than 0.2 seconds' },
  ],
  ['floods', 'while printf %9999s; do :; done', 60, { outcome: 'cut-off', reason: 'it printed more than 1 MiB' }],
  ['runs out of memory', 'echo "fatal error: out of memory" >&2; exit 2', 60, { outcome: 'cut-off' }],
  ['is too old', 'echo "Error: unknown flag: --skip-schema-validation" >&2; exit 1', 60, { outcome: 'no-helm' }],
  ['is a broken shim', 'echo "No version is set" >&2; exit 126', 60, { outcome: 'no-helm' }],
])('a helm that %s', (_, script, seconds, result) => {
  useHelm(script);
  expect(startHelmTemplate(REQUEST, false, { seconds, mebibytes: 1 })()).toMatchObject(result);
});

test("helm gets neither the user's cluster nor their settings, and fetches no schema", () => {
  process.env.HELM_DEBUG = 'true';
  useHelm('echo "$KUBECONFIG [$HELM_DEBUG] $*"');
  expect(startHelmTemplate(REQUEST, false)()).toMatchObject({
    output: expect.stringMatching(/^\/dev\/null \[\] .*--skip-schema-validation/),
  });
});

test('without helm, one warning names all releases, and a snapshot of charts throws', () => {
  process.env.SAFE_K8S_HELM = path.join(folderWith(), 'helm');
  const input = (stack) => ['a', 'b'].map((name) => localRelease({}, { name })(new Construct(stack, name)));
  expect(findingsOf(input)).toMatchObject([
    { rule: 'helm-missing', severity: 'warning', message: expect.stringMatching(/: a, b\. /) },
  ]);
  expect(() => render(stackOf(input), { charts: true })).toThrow('install Helm');
});

test('a helm that lacks a function of the provider’s counts as missing', () => {
  const error = 'Error: parse error at (shop/templates/a.yaml:1): function \\"toYamlPretty\\" not defined';
  useHelm(`[ "$1" = version ] && echo v3.16.4 && exit; echo "${error}" >&2; exit 1`);
  expect(findingsOf(localRelease({}, {}))).toMatchObject([
    { rule: 'helm-missing', message: expect.stringContaining('3.16.4 lacks the function toYamlPretty') },
  ]);
});

test.each([
  ['3', 'template: shop/templates/a.yaml:5:12: executing "shop/templates/a.yaml" at <.Values.db.host>: nil pointer'],
  ['4', 'shop/templates/a.yaml:5:12\n  executing "shop/templates/a.yaml" at <.Values.db.host>:\n    nil pointer'],
])('an error of Helm %s', (_, error) => {
  expect(readTemplateError(error)).toEqual({
    calls: [{ file: 'templates/a.yaml', line: 5 }],
    expression: '.Values.db.host',
    cause: 'nil pointer',
  });
});
