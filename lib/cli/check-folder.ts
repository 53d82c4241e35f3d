/** Finds the manifests and the top kustomizations of a repository, among all its other files. */
import ignore from 'ignore';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { shownPath } from '../core/files';
import { LIMITS } from '../core/limits';
import { isMap, type Value, valueAt } from '../core/value';
import { isBuiltinGroup } from '../kubernetes/kind';
import { listItems } from '../kubernetes/list';
import { build } from '../kustomize';
import { inputsOf, type KustomizeInputs } from '../kustomize/inputs';
import { type Parsed, readManifestFiles } from '../yaml';
import { kustomizationFileIn } from '../yaml/kustomization';
import { remoteKustomization } from '../yaml/rules';

/** A file of manifests, or what a kustomization builds. */
export interface Unit extends Parsed {
  /** The file, or the kustomization's file, as reports name it. */
  readonly file: string;
  readonly isBuilt?: boolean;
}

/** Why something is left out, as a noun that can be counted. */
export type Omission = 'chart' | 'other file' | 'kustomization';

export interface Found {
  readonly units: Unit[];
  readonly omitted: { readonly file: string; readonly what: Omission; readonly reason: string }[];
}

const NEVER_READ = ['.*', 'node_modules/', 'cdktf.out/'];
/** The API groups of files that configure a tool, and never reach a cluster. */
const TOOL_GROUP = /(?:^|\.)(?:config|kubeadm|audit)\.k8s\.io$|^kind\.x-k8s\.io$|backstage\.io$|^k3d\.io$|^eksctl\.io$/;
/** Patches, and the assertions of kuttl and Chainsaw, hold parts of objects. */
const PARTIAL = /(?:^|[^a-z])(?:patch(?:es)?|asserts?)(?![a-z])/i;

/** The marks of Go, Jinja, ytt, Terraform, ERB and envsubst. An alert's `{{ $value }}` is none. */
const TEMPLATE = /\{\{(?! ?\$)|\{%|^[ \t]*#@|%\{|<%|^[ \t]*\$\{\w+\}\s*$/m;

/** An object that lacks only one of `apiVersion`, `kind` and `metadata` counts too, so that it gets its finding. */
function isManifest(value: Value): boolean {
  const items = listItems(value);
  if (items) return items.some(({ item }) => isManifest(item as Value));
  if (!isMap(value) || isMap(value.sops)) return false;
  const { apiVersion, kind, metadata } = value;
  if (apiVersion === undefined || kind === undefined) {
    return (apiVersion ?? kind) !== undefined && valueAt(metadata, 'name') !== undefined;
  }
  const group = apiVersion === 'v1' ? '' : (String(apiVersion).split('/')[0] ?? '');
  const isLocal = valueAt(metadata, 'annotations', 'config.kubernetes.io/local-config') === 'true';
  if (isLocal || TOOL_GROUP.test(group) || /^(?:builtin|skaffold)$/.test(group)) return false;
  return metadata !== undefined || (isBuiltinGroup(group) && kind !== 'Config' && ('spec' in value || 'data' in value));
}

/** Undefined for a file that holds no manifest. Most such files are not parsed at all. */
function manifestsIn(file: string): Parsed | undefined {
  if (fs.statSync(file).size > LIMITS.sourceBytes) return undefined;
  // Without the zeros, UTF-16 reads as ASCII.
  const text = fs.readFileSync(file, 'latin1').replaceAll('\0', '');
  if (!/\b(?:apiVersion|kind)["']?\s*:/.test(text) || /\$patch["']?:/.test(text)) return undefined;
  const { documents, problems } = readManifestFiles(file);
  const isBroken = problems.some(({ rule }) => rule.mandatory);
  const isMeantAsManifest = /^\W{0,4}kind"?:/m.test(text) && !TEMPLATE.test(text);
  if (isBroken ? !isMeantAsManifest : !documents.some(({ value }) => isManifest(value))) return undefined;
  // Among manifests, a document with no kind is a mistake, as after a stray `---`.
  return {
    documents: documents.filter(({ value }) => isManifest(value) || valueAt(value, 'kind') === undefined),
    problems,
  };
}

interface Listing {
  readonly files: string[];
  readonly kustomizations: string[];
  readonly charts: string[];
}

function list(root: string, exclude: readonly string[]): Listing {
  const gitignore = path.join(root, '.gitignore');
  const ignored = ignore().add(fs.existsSync(gitignore) ? fs.readFileSync(gitignore, 'utf8') : '');
  const excluded = ignore().add(exclude.map((pattern) => pattern.replace(/^\.\//, '/')));
  ignored.add(NEVER_READ);
  const isLeftOut = (entry: string, suffix: string): boolean => {
    const [fromRoot, fromHere] = [shownPath(entry, root) + suffix, shownPath(entry) + suffix];
    return (
      ignored.ignores(fromRoot) ||
      [fromRoot, fromHere].some((name) => ignore.isPathValid(name) && excluded.ignores(name))
    );
  };
  const listing: Listing = { files: [], kustomizations: [], charts: [] };
  const seen = new Set<string>();
  const visit = (entry: string): void => {
    const stats = fs.statSync(entry, { throwIfNoEntry: false });
    if (stats === undefined || (entry !== root && isLeftOut(entry, stats.isDirectory() ? '/' : ''))) return;
    const real = fs.realpathSync(entry);
    if (seen.has(real)) return;
    seen.add(real);
    if (stats.isFile() && /\.(?:ya?ml|json)$/i.test(entry)) listing.files.push(entry);
    if (!stats.isDirectory()) return;
    const names = fs.readdirSync(entry).sort();
    if (names.includes('Chart.yaml')) return void listing.charts.push(entry);
    const kustomization = kustomizationFileIn(entry);
    if (kustomization && !isLeftOut(kustomization, '') && !isOfFlux(kustomization))
      listing.kustomizations.push(kustomization);
    for (const name of names) visit(path.join(entry, name));
  };
  visit(root);
  return listing;
}

/** Flux has a real kind of this name, often in a file of this name. */
export const isOfFlux = (file: string): boolean =>
  /^apiVersion: \W?kustomize\.toolkit\./m.test(fs.readFileSync(file, 'utf8'));

/** `isNamed`: the user has asked for this one, so it is a finding if it can't be built. */
export function buildUnit(kustomization: string, { inputs, problems }: KustomizeInputs, isNamed: boolean): Found {
  const file = shownPath(kustomization);
  // A Secret's files are often kept out of the repository.
  const obstacle = problems.find(({ rule, role }) => rule === remoteKustomization || role === 'secret');
  if (obstacle && !isNamed) return { units: [], omitted: [{ file, what: 'kustomization', reason: obstacle.message }] };
  const parsed =
    problems.length > 0
      ? { documents: [], problems }
      : build(path.dirname(kustomization), inputs, { isUnrestricted: true });
  const documents = parsed.documents.filter(({ value }) => !isMap(valueAt(value, 'sops')));
  return { units: [{ ...parsed, documents, file, isBuilt: true }], omitted: [] };
}

/** `exclude` has patterns as a .gitignore has. */
export function readFolder(root: string, exclude: readonly string[]): Found {
  const { files, kustomizations, charts } = list(root, exclude);
  const walked = kustomizations.map((file) => ({ file, real: fs.realpathSync(file), ...inputsOf(path.dirname(file)) }));
  const used = new Set(
    walked.flatMap(({ inputs, real }) => inputs.flatMap(({ file }) => (file === real ? [] : (file ?? [])))),
  );
  const isComponent = ({ inputs }: KustomizeInputs): boolean =>
    valueAt(inputs.at(-1)?.parsed().documents[0]?.value, 'kind') === 'Component';
  const tops = walked.filter(({ real }) => !used.has(real));
  const built = tops.map((top): Found => {
    if (!isComponent(top)) return buildUnit(top.file, top, path.dirname(top.file) === root && tops.length === 1);
    const reason = 'It is a component that no kustomization here uses.';
    return { units: [], omitted: [{ file: shownPath(top.file), what: 'other file', reason }] };
  });
  const found: Found = { units: built.flatMap(({ units }) => units), omitted: built.flatMap(({ omitted }) => omitted) };
  for (const chart of charts)
    found.omitted.push({ file: shownPath(chart), what: 'chart', reason: 'It is a Helm chart.' });

  const folders = new Set(kustomizations.map((file) => path.dirname(file)));
  for (const each of files.filter((file) => !used.has(fs.realpathSync(file)) && !kustomizations.includes(file))) {
    const file = shownPath(each);
    const isUnlisted = folders.has(path.dirname(each));
    const parsed = isUnlisted || PARTIAL.test(shownPath(each, root)) ? undefined : manifestsIn(each);
    const reason = isUnlisted ? 'The kustomization beside it does not list it.' : 'It holds no whole manifest.';
    if (parsed) found.units.push({ ...parsed, file });
    else found.omitted.push({ file, what: 'other file', reason });
  }
  return found;
}
