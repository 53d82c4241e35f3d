import * as fs from 'node:fs';
import * as path from 'node:path';
import { parseAllDocuments } from 'yaml';

export const casePath = (name: string) => path.join(__dirname, '../fixtures/cases', name);

/** The documents of a file of test/fixtures/cases. */
export const readCase = (name: string) =>
  parseAllDocuments(fs.readFileSync(casePath(name), 'utf8')).map((document) => document.toJS());

export const AWKWARD = JSON.parse(fs.readFileSync(casePath('helm/awkward-values.json'), 'utf8'));

/** A chart that writes what it received into a ConfigMap named after the release. */
export const ECHO_CHART = casePath('helm/echo-chart');

export const fromBase64 = (text: string) => Buffer.from(text, 'base64').toString();

/** What a release of the echo chart received: its values, how those under `probe` print, and those under `tpl` render. */
export async function echoed(cluster, name: string) {
  const { data } = await cluster.get('v1', 'ConfigMap', name);
  const [json, probe, tpl] = [data.json, data.probe, data.tpl].map((text) => JSON.parse(fromBase64(text)));
  return { json, probe, tpl };
}
