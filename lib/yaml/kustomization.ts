import * as fs from 'node:fs';
import * as path from 'node:path';
import { isInFolder } from '../core/files';
import type { DeferredFinding } from '../core/finding';
import { listed } from '../core/suggest';
import { isMap, type Value, valueAt } from '../core/value';
import type { Parsed, YamlDocument } from './parse';
import { unappliedKustomization } from './rules';

export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export function kustomizationFileIn(folder: string): string | undefined {
  return KUSTOMIZATION_FILES.map((name) => path.join(folder, name)).find((file) => fs.existsSync(file));
}

const LISTS = ['resources', 'bases'];
const CHANGES_NOTHING = new Set(['apiVersion', 'kind', 'metadata', 'sortOptions', ...LISTS]);

const fileOf = ({ locate }: YamlDocument): string => path.resolve(locate([])?.file ?? '');
const realPath = (file: string): string => (fs.existsSync(file) ? fs.realpathSync(file) : file);

/** Flux has a real kind of this name, in another group and often in a file of this name. */
function isKustomization(document: YamlDocument): boolean {
  const apiVersion = valueAt(document.value, 'apiVersion');
  if (typeof apiVersion === 'string') return apiVersion.startsWith('kustomize.config.k8s.io/');
  return /^kustomization(\.ya?ml)?$/i.test(path.basename(fileOf(document)));
}

const isFilled = (value: Value): boolean =>
  value !== null && value !== '' && (typeof value !== 'object' || Object.keys(value).length > 0);

/** How what is delivered differs from what kustomize would give. */
function differences(kustomization: YamlDocument, delivered: readonly string[], read: ReadonlySet<string>): string[] {
  const { value } = kustomization;
  const folder = path.dirname(fileOf(kustomization));
  const changes = Object.entries(isMap(value) ? value : {})
    .filter(([key, item]) => !CHANGES_NOTHING.has(key) && isFilled(item))
    .map(([key]) => key);
  const entries = LISTS.flatMap((key) => valueAt(value, key) ?? []).map(String);
  const target = (entry: string): string => realPath(path.resolve(folder, entry));
  const unread = entries.filter((entry) => !read.has(target(entry)));
  const targets = new Set(entries.map(target));
  const isListed = (file: string): boolean =>
    targets.has(file) || (path.dirname(file) !== file && isListed(path.dirname(file)));
  const unlisted = delivered
    .filter((file) => isInFolder(file, folder) && !isListed(realPath(file)))
    .map((file) => path.relative(folder, file));
  return [
    changes.length > 0 ? `without its ${listed(changes)}` : [],
    unread.length > 0 ? `without ${listed(unread)}, which it lists` : [],
    unlisted.length > 0 ? `with ${listed(unlisted)}, which it does not list` : [],
  ].flat();
}

/**
 * A kustomization is an instruction to kustomize, which does not run for a path, and no object.
 * `read` holds the real paths of the files and folders that the documents come from.
 */
export function withoutKustomizations(parsed: Parsed, read: ReadonlySet<string>): Parsed {
  const found = new Set(parsed.documents.filter(isKustomization));
  if (found.size === 0) return parsed;
  const documents = parsed.documents.filter((document) => !found.has(document));
  const delivered = [...new Set(documents.map(fileOf))];
  const problems = [...found].flatMap((kustomization): DeferredFinding | never[] => {
    const how = differences(kustomization, delivered, read);
    if (how.length === 0) return [];
    return {
      rule: unappliedKustomization,
      message: `A path is read without kustomize, so this kustomization would be delivered ${how.join('; and ')}.`,
      fix: 'give its folder as { kustomize: folder }.',
      source: kustomization.locate([]),
    };
  });
  return { documents, problems: [...parsed.problems, ...problems] };
}
