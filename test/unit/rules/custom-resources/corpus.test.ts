import * as fs from 'node:fs';
import * as path from 'node:path';
import { Checks, inspect, SafeManifestSet } from 'cdktf-safe-k8s';
import { readManifestFiles } from '../../../../lib/yaml';
import { CORPUS, describeWithCorpus } from '../../../support/corpus';
import { errorsOf, newApp, newStack } from '../../../support/stack';

/** For each file below a folder, the errors of a stack that holds just that file. */
function errorsByFile(folder: string) {
  const app = newApp();
  Checks.of(app).addCrds({ path: path.join(CORPUS, 'gateway-api/crds') });
  const files = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.yaml'));
  expect(files.length).toBeGreaterThan(20);
  const stacks = files.map((file, index) => {
    const stack = newStack(app, `file-${index}`);
    new SafeManifestSet(stack, 'objects', { sources: [{ path: path.join(folder, file) }], namespace: 'default' });
    return { file, stack };
  });
  return stacks.map(({ file, stack }) => ({
    file,
    errors: inspect(stack).findings.filter(({ severity }) => severity === 'error'),
  }));
}

describeWithCorpus('real CRDs', () => {
  test("each of the Gateway API's examples passes", () => {
    const results = errorsByFile(path.join(CORPUS, 'gateway-api/examples'));
    expect(results.filter(({ errors }) => errors.length > 0)).toEqual([]);
  });

  test('each of its invalid examples is refused', () => {
    const results = errorsByFile(path.join(CORPUS, 'gateway-api/invalid'));
    expect(results.filter(({ errors }) => errors.length === 0)).toEqual([]);
  });

  test.each(['gateway-api/crds', 'knative', 'kube-prometheus/setup'])('those of %s are taken', (folder) => {
    const { documents } = readManifestFiles(path.join(CORPUS, folder));
    expect(documents).not.toEqual([]);
    expect(errorsOf(documents.map(({ value }) => value))).toEqual([]);
  });
});
