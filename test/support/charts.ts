import * as fs from 'node:fs';
import * as path from 'node:path';
import { create } from 'tar';
import { SafeHelmRelease } from 'cdktf-safe-k8s';
import { findingsOf, folderWith } from './stack';

export interface ChartParts {
  /** Added to Chart.yaml. */
  readonly meta?: object;
  readonly defaults?: object | string;
  readonly schema?: unknown;
  /** The one template. */
  readonly template?: string;
  /** By their entry in charts/. One whose name ends in .tgz is packed. */
  readonly charts?: Record<string, ChartParts>;
  readonly files?: Record<string, string | Uint8Array>;
}

const asText = (content: unknown) => (typeof content === 'string' ? content : JSON.stringify(content));

function filesOf({ meta, defaults, schema, template, charts = {}, files }: ChartParts, name: string) {
  const all = { 'Chart.yaml': asText({ apiVersion: 'v2', name, version: '1.0.0', ...meta }), ...files };
  if (defaults !== undefined) all['values.yaml'] = asText(defaults);
  if (schema !== undefined) all['values.schema.json'] = asText(schema);
  if (template !== undefined) all['templates/main.yaml'] = template;
  for (const [entry, parts] of Object.entries(charts)) {
    if (entry.endsWith('.tgz')) all[`charts/${entry}`] = fs.readFileSync(chartArchive(parts, entry.slice(0, -4)));
    else for (const [file, content] of Object.entries(filesOf(parts, entry))) all[`charts/${entry}/${file}`] = content;
  }
  return all;
}

export const chartFolder = (parts: ChartParts, name = 'shop') => folderWith(filesOf(parts, name));

export function chartArchive(parts: ChartParts, name = 'shop') {
  const file = path.join(folderWith(), `${name}.tgz`);
  create({ file, sync: true, gzip: true, cwd: chartFolder(parts, name), prefix: name }, ['.']);
  return file;
}

export const REMOTE = { repository: 'https://charts.example', chart: 'shop', version: '1.0.0' };

/** An input with one release, of a remote chart unless the props say otherwise. */
export const release = (props: object) => (stack) =>
  new SafeHelmRelease(stack, 'release', { name: 'shop', ...REMOTE, ...props });

/** An input with one release of a local chart. */
export const localRelease = (parts: ChartParts, props: object) => (stack) =>
  new SafeHelmRelease(stack, 'release', { name: 'shop', chart: chartFolder(parts), ...props });

/** Each finding as `severity rule path`. */
export const summaryOf = (input) => findingsOf(input).map(({ severity, rule, path }) => `${severity} ${rule} ${path}`);
