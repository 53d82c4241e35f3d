/** Finds configuration that the judges take, in plain files and inside manifests. */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { stringify } from 'yaml';
import { isMap, type Value, type ValueMap } from '../../lib/core/value';
import { parseYaml } from '../../lib/yaml';
import { type FileKind, refusals } from './judges';

export const toYaml = (config: Value): string =>
  stringify(config, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false });

const valuesIn = (text: string): Value[] => parseYaml(text, '').documents.map(({ value }) => value);

/** A document, or else what it holds as a PrometheusRule or a ConfigMap. */
function configsIn(document: Value): ValueMap[] {
  if (!isMap(document)) return [];
  const { kind, spec, data, stringData } = document;
  if (kind === undefined) return [document];
  if (kind === 'PrometheusRule') return isMap(spec) ? [spec] : [];
  const files = Object.entries([data, stringData].find(isMap) ?? {}).filter(([key]) => /\.ya?ml$/.test(key));
  return files.flatMap(([, text]) => valuesIn(String(text))).filter(isMap);
}

const mapsOf = (list: Value | undefined): ValueMap[] => (Array.isArray(list) ? list.filter(isMap) : []);

/** Large files are also cut up, so that one key that is newer than the judge does not rule all of a file out. */
const PARTS: Readonly<Record<FileKind, (config: ValueMap) => ValueMap[]>> = {
  'prometheus.yml': (config) =>
    ['scrape_configs', 'remote_write', 'remote_read', 'alerting'].some((key) => key in config)
      ? [config, ...mapsOf(config.scrape_configs).map((job) => ({ scrape_configs: [job] }))]
      : [],
  'rules.yml': ({ groups }) =>
    mapsOf(groups).flatMap((group) => mapsOf(group.rules).map((rule) => ({ groups: [{ ...group, rules: [rule] }] }))),
  'alertmanager.yml': (config) => ('route' in config ? [config] : []),
};

export function configsBelow(folders: readonly string[]): ValueMap[] {
  const files = folders.flatMap((folder) =>
    fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => path.join(folder, file)),
  );
  const texts = files
    .filter((file) => /\.ya?ml$/.test(file))
    .sort()
    .map((file) => fs.readFileSync(file, 'utf8'));
  const likely = /scrape_configs|remote_(write|read)|\bexpr"?:|\breceivers"?:|^alerting:/m;
  const documents = texts
    .flatMap((text) => text.split(/^---$/m))
    .filter((text) => likely.test(text) && !text.includes('openAPIV3Schema'));
  return documents.flatMap(valuesIn).flatMap(configsIn);
}

export function originalsOf(kind: FileKind, configs: readonly ValueMap[]): ValueMap[] {
  const parts = new Map(configs.flatMap(PARTS[kind]).map((part) => [toYaml(part), part]));
  const refused = refusals(kind, [...parts.keys()]);
  return [...parts.values()].filter((_, index) => refused[index] === undefined);
}
