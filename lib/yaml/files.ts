import * as fs from 'node:fs';
import * as path from 'node:path';
import { shownPath } from '../core/files';
import type { RuleInfo } from '../core/finding';
import { LIMITS } from '../core/limits';
import { withoutKustomizations } from './kustomization';
import { tooManyBytes } from './limits';
import { failed, joined, type Parsed, parseYaml, problemOf, type YamlDialect } from './parse';
import { ignoredSource, unreadableSource, unrenderedTemplate } from './rules';

const MANIFEST_NAME = /\.(ya?ml|json)$|^Kustomization$/i;
/** What macOS and Emacs leave beside a file. */
const SIDE_FILE = /^\.[_#]/;

const shown = (file: string): string => shownPath(file) || '.';

const about = (rule: RuleInfo, file: string, predicate: string, fix: string): Parsed =>
  failed({ rule, message: `${shown(file)} ${predicate}.`, fix });

function fixForMissing(file: string): string {
  if (/[*?]/.test(file)) return 'name a file or folder, not a pattern.';
  if (/[\\/]https?:[\\/]/.test(file)) return 'save the file in your project: synth downloads nothing.';
  return 'correct the path or the link. A relative path starts at the working directory.';
}

function unreadable(file: string, error: unknown): Parsed {
  if (/\n|: |\{"/.test(file)) {
    // It may hold a secret, so it is not quoted.
    const message = 'This is no path of a file. It looks like YAML or JSON text.';
    return failed({ rule: unreadableSource, message, fix: "give the file's path, or a set's text as { yaml }." });
  }
  const { code } = error as NodeJS.ErrnoException;
  if (code !== 'ENOENT' && code !== 'ENOTDIR') {
    return about(unreadableSource, file, `cannot be read (${code})`, 'check the path and its permissions.');
  }
  return about(unreadableSource, file, 'does not exist', fixForMissing(file));
}

/** Runs `read` on what a path leads to, and turns an error of the file system into a problem. */
function withStats(file: string, read: (stats: fs.Stats) => Parsed): Parsed {
  try {
    return read(fs.statSync(file));
  } catch (error) {
    return unreadable(file, error);
  }
}

function readFile(file: string, stats: fs.Stats, dialect: YamlDialect): Parsed {
  if (!stats.isFile()) return about(unreadableSource, file, 'is not a file', 'name a YAML or JSON file.');
  if (stats.size > LIMITS.sourceBytes) return failed(problemOf(tooManyBytes(), shown(file)));
  return parseYaml(fs.readFileSync(file), shown(file), dialect);
}

/** Reads one file of Helm values, named in findings relative to the working directory. Never throws. */
export function readYamlFile(absolutePath: string): Parsed {
  return withStats(absolutePath, (stats) => readFile(absolutePath, stats, 'helm'));
}

const NOTHING = joined([]);

function readEntry(entry: string, seen: Set<string>): Parsed {
  const name = path.basename(entry);
  const isManifest = MANIFEST_NAME.test(name);
  if (name.startsWith('.')) {
    if (!isManifest || SIDE_FILE.test(name)) return NOTHING;
    return about(
      ignoredSource,
      entry,
      'is hidden, so it is left out',
      'to deliver it, list it as a source of its own.',
    );
  }
  const isFolder = fs.existsSync(entry) && fs.statSync(entry).isDirectory();
  return isManifest || isFolder ? readPath(entry, seen) : NOTHING;
}

function readFolder(folder: string, seen: Set<string>): Parsed {
  const names = fs.readdirSync(folder).sort();
  if (names.includes('Chart.yaml') && names.includes('templates')) {
    const fix = 'install it with SafeHelmRelease, and keep it out of the sources of a manifest set.';
    return about(unrenderedTemplate, folder, 'is a Helm chart, not a folder of manifests', fix);
  }
  return joined(names.map((name) => readEntry(path.join(folder, name), seen)));
}

/** Links are followed. `seen` holds real paths, so that nothing is read twice and a loop of links ends. */
function readPath(file: string, seen: Set<string>): Parsed {
  return withStats(file, (stats) => {
    const real = fs.realpathSync(file);
    if (seen.has(real)) return NOTHING;
    seen.add(real);
    if (stats.isDirectory()) return readFolder(file, seen);
    return readFile(file, stats, 'kubectl');
  });
}

/** Larger files are not read a second time to see whether they are all white space. */
const LONGEST_BLANK_FILE = 64;

function isBlankFile(file: string): boolean {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() === true && stats.size <= LONGEST_BLANK_FILE && fs.readFileSync(file, 'utf8').trim() === '';
}

/**
 * Reads a file, or the manifests below a folder in a stable order. Never throws. With `whenEmpty`, that rule reports a
 * named file with no manifest, and each blank file of a folder.
 */
export function readManifestFiles(absolutePath: string, whenEmpty?: RuleInfo): Parsed {
  const seen = new Set<string>();
  const parsed = withoutKustomizations(readPath(absolutePath, seen), seen);
  if (parsed.problems.some(({ rule }) => rule.severity === 'error')) return parsed;
  if (parsed.documents.length > 0) {
    if (whenEmpty === undefined) return parsed;
    const blank = [...seen].filter(isBlankFile);
    return joined([parsed, ...blank.map((file) => about(whenEmpty, file, 'is empty', 'restore it, or delete it.'))]);
  }
  return withStats(absolutePath, (stats) => {
    // Anything but a file that is empty or commented out is the wrong path.
    const rule = stats.isFile() && parsed.problems.length === 0 ? (whenEmpty ?? ignoredSource) : unreadableSource;
    const fix = 'name a file with manifests, or a folder with such files ending in .yaml, .yml or .json.';
    return joined([parsed, about(rule, absolutePath, 'holds no manifest', fix)]);
  });
}
