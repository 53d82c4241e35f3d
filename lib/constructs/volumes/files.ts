import { Fn, Token, Tokenization } from 'cdktf';
import { sha256, shortHash } from '../../core/digest';
import { derive } from '../../core/hcl';
import type { Path } from '../../core/path';
import { joinParts, partsOf, Unknown } from '../../core/unknown';
import { kindOf, quote, type Value } from '../../core/value';
import {
  type FileMode,
  LARGEST_MODE,
  meantAsDecimal,
  meantAsOctal,
  octalMode,
  parseFileMode,
  symbolicMode,
} from '../../kubernetes/formats/file-mode';
import { DATA_KEY, LARGEST_DATA } from '../../kubernetes/formats/names';
import type { ConstructOrigin } from '../../synth/construct-origin';
import { collectionToken, MARKER, mayHoldMarker } from '../../terraform/tokens/markers';
import { type DirectoryOptions, readDirectory } from './directory';
import { refuse } from './refuse';

type Text = string | Unknown;

function hash(content: Text | Uint8Array): Text {
  return content instanceof Unknown ? derive(content, 'string', (hcl) => `sha256(${hcl})`) : sha256(content);
}

/** A hash of the files' paths and bytes: the same whether those come from text, bytes or a token. */
export function checksumOf(files: readonly StoredFile[], readText: (text: string) => Text): Text {
  const wholeMap = files[0]?.wholeMap;
  if (wholeMap !== undefined) return hash(readText(wholeMap));
  const lines = files.flatMap(({ path, content }) => [
    ...partsOf(hash(typeof content === 'string' ? readText(content) : content)),
    ...partsOf(hash(readText(path))),
  ]);
  return hash(joinParts(lines));
}

/** A file's content, with a mode of its own or without. */
export type VolumeFile = string | Uint8Array | { readonly content: string | Uint8Array; readonly mode?: FileMode };

export interface StoredFile {
  /** In the volume. */
  readonly path: string;
  /** In the ConfigMap or Secret. */
  readonly key: string;
  readonly content: string | Uint8Array;
  readonly mode?: number;
  /** Where this entry is a token for a whole map of files: that map as text, to be hashed. */
  readonly wholeMap?: string;
}

function suggestMode(mode: unknown): string {
  const digits = String(mode).replace(/^0o/, '');
  const asOctal = /^0?[0-7]{3}$/.test(digits) ? parseInt(digits, 8) : undefined;
  const meant =
    typeof mode === 'number'
      ? (meantAsOctal(mode) ?? (Number.isInteger(mode) && mode >= 0 && mode <= LARGEST_MODE ? mode : undefined))
      : (meantAsDecimal(digits) ?? asOctal);
  return meant === undefined ? "write it as '0644' or 'rw-r--r--'." : `write '${octalMode(meant)}'.`;
}

export function readMode(mode: unknown, path: Path, origin: ConstructOrigin): number | undefined {
  if (mode === undefined) return undefined;
  const parsed = parseFileMode(mode);
  if (parsed === undefined) {
    const what = typeof mode === 'string' && mayHoldMarker(mode) ? 'a token' : quote(mode as Value);
    const message = `A mode is text such as '0644' or 'rw-r--r--', and this is ${what}.`;
    return refuse(origin, path, message, suggestMode(mode));
  }
  const meant = meantAsDecimal(String(mode));
  if (meant === undefined) return parsed;
  const message = `'${String(mode)}' is octal, so ${symbolicMode(parsed)}. kubectl shows modes in decimal, where ${Number(mode)} is ${octalMode(meant)}.`;
  return refuse(
    origin,
    path,
    message,
    `write '${octalMode(meant)}', or '${symbolicMode(parsed)}' if you do mean that.`,
  );
}

const LONGEST_KEY_STEM = 240;

/** The path itself where it is a valid key. It depends on no other file, so that adding one renames nothing. */
export function keyFor(path: string): string {
  if (DATA_KEY.test(path)) return path;
  if (mayHoldMarker(path)) {
    return path.replace(new RegExp(`(${MARKER.source})|[^-\\w.]`, 'g'), (_, marker?: string) => marker ?? '_');
  }
  const stem = path.replace(/[^-\w.]/g, '_').slice(-LONGEST_KEY_STEM);
  return `${stem.replace(/^\.+/, '')}-${shortHash(path)}`;
}

function pathProblem(path: string, all: ReadonlyMap<string, unknown>): string | undefined {
  const steps = path.split('/');
  if (path.startsWith('..') || steps.some((step) => step === '' || step === '.' || step === '..')) {
    return 'A path in a volume is relative, has no empty, "." or ".." part, and does not start with "..".';
  }
  const folder = steps
    .map((_, end) => steps.slice(0, end).join('/'))
    .find((prefix) => prefix !== '' && all.has(prefix));
  return folder && `${quote(folder)} is a file of this volume, so it can't be a folder too.`;
}

const KUBERNETES_MODE = 0o644;

/** The volume's default mode, with an execute bit for each read bit. Undefined where it has one already. */
function executable(mode: number = KUBERNETES_MODE): number | undefined {
  return (mode & 0o111) === 0 ? mode | ((mode & 0o444) >> 2) : undefined;
}

function contentProblem(content: unknown): [message: string, fix: string] | undefined {
  if (typeof content !== 'string' && !ArrayBuffer.isView(content)) {
    const kind = content === undefined ? 'undefined' : kindOf(content as Value);
    return [`A file holds text or bytes, and this is ${kind}.`, 'give a string, a string token or a Uint8Array.'];
  }
  const size = typeof content === 'string' ? Buffer.byteLength(content) : content.byteLength;
  if (size <= LARGEST_DATA || (typeof content === 'string' && mayHoldMarker(content))) return undefined;
  return [`This file has ${size} bytes, and a volume holds 1 MiB.`, 'put it in an image.'];
}

export interface FileSources extends Partial<Pick<DirectoryOptions, 'directory' | 'include' | 'isSecret'>> {
  readonly files?: Readonly<Record<string, VolumeFile>>;
  readonly defaultMode?: number;
}

/** The files of `directory` and, over them, those of `files`, in the order of their paths. */
export function collectFiles(sources: FileSources, origin: ConstructOrigin): StoredFile[] {
  const { files = {}, directory, include = [], isSecret = false, defaultMode } = sources;
  const asMap = Tokenization.isResolvable(files) ? Token.asStringMap(files) : files;
  const replaced = Object.keys(asMap);
  const [marker = ''] = replaced;
  if (directory === undefined && include.length > 0) {
    refuse(origin, ['include'], 'This names files of directory, which is not given.', 'give directory too.');
  }
  if (directory === undefined && replaced.length === 1 && collectionToken(marker, 'map')) {
    return [{ path: marker, key: marker, content: '', wholeMap: Fn.jsonencode(asMap) }];
  }
  const local = new Map(
    directory === undefined ? [] : readDirectory({ directory, include, replaced, isSecret }, origin),
  );
  const all = new Map<string, VolumeFile>([...local, ...Object.entries(asMap)]);
  return [...all]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([path, file]): StoredFile | never[] => {
      const problem = pathProblem(path, all);
      if (problem) return refuse(origin, ['files', path], problem, 'give it another path.') ?? [];
      const { content, mode } =
        file && typeof file === 'object' && 'content' in file ? file : { content: file, mode: undefined };
      const unusable = contentProblem(content);
      if (unusable) return refuse(origin, ['files', path], ...unusable) ?? [];
      const own = local.get(path)?.isProgram
        ? executable(defaultMode)
        : readMode(mode, ['files', path, 'mode'], origin);
      return { path, key: keyFor(path), content, mode: own };
    });
}
