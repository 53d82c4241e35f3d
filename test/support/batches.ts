import * as fs from 'node:fs';
import * as path from 'node:path';
import { SafeManifest, SafeManifestSet } from 'cdktf-safe-k8s';
import { parseYaml } from '../../lib/yaml';
import type { Entry } from '../../scripts/conformance/round-trip/batch';

export const CASES = path.join(__dirname, '../fixtures/cases');

/** The files of one folder of the cases, by name. */
export function readCases(folder: string) {
  return fs.readdirSync(path.join(CASES, folder)).map((file) => {
    const text = fs.readFileSync(path.join(CASES, folder, file), 'utf8');
    const documents = parseYaml(text, file).documents.map(({ value }) => value);
    return { name: path.basename(file, '.yaml'), text, documents };
  });
}

export const asManifest =
  (manifest, props = {}): Entry =>
  (scope, provider) =>
    new SafeManifest(scope, 'object', { manifest, provider, ...props });

export const asSet =
  (sources, props = {}): Entry =>
  (scope, provider) =>
    new SafeManifestSet(scope, 'set', { sources, providers: [provider], ...props });
