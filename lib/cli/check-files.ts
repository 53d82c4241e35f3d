/** Checks plain YAML as `kubectl apply` would send it: by the API server's rules, and none of Terraform's. */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { check } from '../check';
import { FindingCollector, type Findings } from '../check/finding-collector';
import type { Input, Settings } from '../check/input';
import { type Skipped, skippedIn } from '../check/skipped';
import { shownPath } from '../core/files';
import { type Finding, type Locator, reportDeferred } from '../core/finding';
import { groupBy } from '../core/group-by';
import { fingerprint, isMap, kindOf, type Value, type ValueMap } from '../core/value';
import { DEFAULT_CLUSTER } from '../kubernetes/cluster';
import { identify, objectKey } from '../kubernetes/identity';
import { listItems } from '../kubernetes/list';
import { inputsOf } from '../kustomize/inputs';
import { folderHolding, ProjectFolder } from '../project/folder';
import { readSavedCluster, withSavedCluster } from '../project/saved-cluster';
import { DEFAULT_TARGET } from '../providers/versions';
import { counted } from '../report/words';
import { generatedName } from '../rules/builtin/rules';
import { notAnObject } from '../rules/props/rules';
import { duplicateObject } from '../rules/wiring/rules';
import { NAME_YOUR_VERSION } from '../schema/builtin';
import { type Crd, readCrd } from '../schema/crd';
import { parseYaml, readManifestFiles } from '../yaml';
import { KUSTOMIZATION_FILES } from '../yaml/kustomization';
import { unreadableSource } from '../yaml/rules';
import { buildUnit, type Found, isOfFlux, readFolder, type Unit } from './check-folder';
import { placeholder, withPlaceholders } from './check-placeholders';
import { CommandError } from './command-error';

export interface FileOptions {
  /** The minor version to check for. */
  readonly kubernetes?: number;
  /** For the objects that name none. */
  readonly namespace?: string;
  readonly exclude?: readonly string[];
}

export interface CheckedFiles extends Findings {
  readonly skipped: Skipped;
  /** Such as `12 objects of 2 kustomizations and 3 files`. */
  readonly checked: string;
  /** Sentences on what was passed over, or checked apart. */
  readonly notes: readonly string[];
}

const STANDARD_INPUT = '-';
const USAGE = 'Name files or folders of manifests, or no path at all to check the app.';

/** In a project, the cluster that `pull --cluster` saved counts as it does for the app. */
function settingsFor(kubernetes: number | undefined): Settings {
  const target = { ...DEFAULT_TARGET, kubernetes: kubernetes ?? DEFAULT_TARGET.kubernetes };
  const settings = { target, crds: [], acknowledgements: [], rules: [] };
  const project = folderHolding('cdktf.json');
  const saved = project && readSavedCluster(new ProjectFolder(project).clusterFolder(DEFAULT_CLUSTER));
  return saved ? withSavedCluster(settings, saved, kubernetes) : settings;
}

function mistakeIn(given: string): string | undefined {
  if (!fs.existsSync(given)) return 'does not exist';
  if (fs.existsSync(path.join(given, 'cdktf.json'))) return 'is the folder of a project';
  return /\.[cm]?[jt]s$/.test(given) && fs.statSync(given).isFile() ? 'is a program' : undefined;
}

async function readPath(given: string, exclude: readonly string[]): Promise<Found> {
  if (given === STANDARD_INPUT) {
    const parsed = parseYaml(await buffer(process.stdin), '<stdin>');
    // A program earlier in the pipe has most likely failed.
    if (parsed.documents.length + parsed.problems.length === 0)
      throw new CommandError('Standard input holds no manifest.');
    return { units: [{ ...parsed, file: '<stdin>' }], omitted: [] };
  }
  const mistake = mistakeIn(given);
  if (mistake) throw new CommandError(`${given} ${mistake}. ${USAGE}`);
  const absolute = path.resolve(given);
  const file = shownPath(absolute) || '.';
  if (fs.statSync(absolute).isDirectory()) {
    const found = readFolder(absolute, exclude);
    if (found.units.length > 0 || found.omitted.some(({ what }) => what === 'kustomization')) return found;
    const fix = 'name a folder with manifests or a kustomization. For a chart, pipe `helm template` into `check -`.';
    const problems = [{ rule: unreadableSource, message: `${file} holds no manifest.`, fix }];
    return { ...found, units: [{ file, documents: [], problems }] };
  }
  if (KUSTOMIZATION_FILES.includes(path.basename(given)) && !isOfFlux(absolute)) {
    return buildUnit(absolute, inputsOf(path.dirname(absolute)), true);
  }
  return { units: [{ ...readManifestFiles(absolute), file }], omitted: [] };
}

interface Placed {
  readonly unit: Unit;
  readonly object: ValueMap;
  readonly locate: Locator;
}

function objectsOf(unit: Unit, settings: Settings, collector: FindingCollector): Placed[] {
  const unpack = (value: Value, locate: Locator): Placed[] => {
    const items = listItems(value);
    if (items) return items.flatMap(({ item, at }) => unpack(item as Value, (below) => locate([...at, ...below])));
    if (isMap(value) && ('apiVersion' in value || 'kind' in value)) {
      return [{ unit, object: withPlaceholders(value) as ValueMap, locate }];
    }
    const message = `This is not a Kubernetes object: it ${isMap(value) ? 'has no apiVersion and no kind' : `is ${kindOf(value)}`}.`;
    const fix = 'write an object with apiVersion and kind, or leave this file out of the paths.';
    collector.reporterFor({ owner: unit.file, locate, settings }).report(notAnObject, [], message, fix);
    return [];
  };
  for (const problem of unit.problems) {
    reportDeferred(collector.reporterFor({ owner: problem.source?.file ?? unit.file, settings }), problem);
  }
  return unit.documents.flatMap(({ value, locate }) => unpack(value, locate));
}

/** The groups of plain files that define one object. */
function overlapsIn(objects: readonly Placed[], namespace: string): string[][] {
  const named = objects.filter(({ unit, object }) => !unit.isBuilt && identify(object).name !== undefined);
  const alike = groupBy(named, ({ object }) => {
    const identity = identify(object);
    return objectKey({ ...identity, namespace: identity.namespace ?? namespace });
  });
  return [...alike.values()]
    .map((same) => [...new Set(same.map(({ unit }) => unit.file))])
    .filter(({ length }) => length > 1);
}

/** A CRD counts for all the paths, unless they have it in several versions. */
function sharedCrds(objects: readonly Placed[]): Crd[] {
  const crds = objects.filter(({ object }) => object.kind === 'CustomResourceDefinition');
  return [...groupBy(crds, ({ object }) => String(identify(object).name)).values()].flatMap(([first, ...others]) =>
    first && others.every(({ object }) => fingerprint(object.spec) === fingerprint(first.object.spec))
      ? (readCrd(first.object) ?? [])
      : [],
  );
}

/** The rules' fixes name the library's API. A user of plain YAML has only the command's options, so these replace them. */
const REWORDINGS: readonly (readonly [string | RegExp, string])[] = [
  [NAME_YOUR_VERSION, "name your cluster's version with --kubernetes"],
  [/Run "[^"]*pull[^]*addCrds\(\)\./g, 'Add its file to the paths.'],
  [/ [^.]*\bChecks\.external\.$/g, ' If something else creates it, add that file to the paths.'],
  [/,? (?:or|Or) acknowledge\b[^.]*/g, ''],
  [/^acknowledge this\b/, 'leave this file out with --exclude'],
  [/, as with a Secret\w+ or a Safe\w+/g, ''],
  ['install a chart with SafeHelmRelease, or render', 'render'],
  [/install the chart with SafeHelmRelease, or |, and give that file as \{ path \}/g, ''],
  [/\b(of|in) the (?:stack|App)\b/g, '$1 the paths'],
  [/\b([Tt])he (?:stack|App) has\b/g, '$1he paths have'],
  [/\bsynth\b/g, 'check'],
  [/<namespace>\//g, ''],
];

const reworded = (text: string): string => REWORDINGS.reduce((rest, [from, to]) => rest.replace(from, to), text);

function forFiles(finding: Finding, overlapping: ReadonlySet<string>): Finding | never[] {
  const { rule, construct, subject, message, fix } = finding;
  // `kubectl create` and Argo CD's hooks take it.
  if (rule === generatedName.id) return [];
  // Two files of a folder may be alternatives.
  const severity = rule === duplicateObject.id && overlapping.has(construct) ? 'warning' : finding.severity;
  return {
    ...finding,
    severity,
    message: reworded(message),
    fix: reworded(fix),
    ...(subject && { subject: reworded(subject) }),
  };
}

function countsOf(nouns: readonly string[]): string {
  const counts = [...groupBy(nouns, (noun) => noun)].sort().map(([noun, { length }]) => counted(length, noun));
  return new Intl.ListFormat('en-GB').format(counts);
}

export async function checkFiles(paths: readonly string[], options: FileOptions = {}): Promise<CheckedFiles> {
  const found: Found[] = [];
  for (const given of new Set(paths)) found.push(await readPath(given, options.exclude ?? []));
  // A file that two paths lead to counts once.
  const units = new Map(found.flatMap((each) => each.units).map((unit) => [unit.file, unit]));
  const omitted = [...new Map(found.flatMap((each) => each.omitted).map((each) => [each.file, each])).values()].filter(
    ({ file }) => !units.has(file),
  );

  const saved = settingsFor(options.kubernetes);
  const collector = new FindingCollector();
  const objects = [...units.values()].flatMap((unit) => objectsOf(unit, saved, collector));
  const settings = { ...saved, crds: [...sharedCrds(objects), ...saved.crds] };
  // An object with no namespace may be applied to any.
  const defaultNamespace = options.namespace ?? placeholder('namespace');
  const overlaps = overlapsIn(objects, options.namespace ?? 'default');
  // Folders that define the same object, such as dev/ and prod/, are not applied to one cluster.
  const folders = overlaps.map((files) => [...new Set(files.map((file) => path.dirname(file)))]);
  const apart = new Set(folders.filter(({ length }) => length > 1).flat());
  const inputs = objects.map(({ unit, object, locate }): Input => {
    const folder = path.dirname(unit.file);
    const key = unit.isBuilt ? unit.file : apart.has(folder) ? folder : '';
    return {
      origin: { owner: unit.file, locate, settings },
      objects: [{ object, delivery: 'kubectl', defaultNamespace }],
      cluster: { name: DEFAULT_CLUSTER, key },
    };
  });

  const result = check(inputs, { collector });
  const overlapping = new Set(overlaps.flat());
  const sources = countsOf([...units.values()].map(({ isBuilt }) => (isBuilt ? 'kustomization' : 'file')));
  return {
    findings: result.findings.flatMap((finding) => forFiles(finding, overlapping)),
    acknowledged: [],
    unchecked: [
      ...omitted.map(({ file, reason }) => ({ construct: file, path: '', reason: reworded(reason) })),
      ...result.unchecked.map((each) => ({ ...each, reason: reworded(each.reason) })),
    ],
    skipped: {
      ...skippedIn(result.inputs),
      kustomizations: omitted.flatMap(({ file, what }) => (what === 'kustomization' ? path.dirname(file) : [])),
    },
    checked: [counted(inputs.length, 'object'), sources].filter(Boolean).join(' of '),
    notes: [
      ...(omitted.length > 0 ? [`Skipped ${countsOf(omitted.map(({ what }) => what))}.`] : []),
      ...(apart.size > 0 ? [`${apart.size} folders define the same objects, so each was checked alone.`] : []),
    ],
  };
}
