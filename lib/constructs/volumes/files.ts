import { Fn, Token, Tokenization } from 'cdktf';
import { isUtf8 } from 'node:buffer';
import { shortHash } from '../../core/digest';
import type { Path } from '../../core/path';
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
import { DATA_KEY } from '../../kubernetes/formats/names';
import { invalidVolume } from '../../rules/props/rules';
import type { ConstructOrigin } from '../../synth/construct-origin';
import { deferFinding } from '../../synth/emit/register';
import { resolvePath } from '../../synth/read/sources';
import { collectionToken, MARKER, mayHoldMarker } from '../../terraform/tokens/markers';
import { verbatim } from '../../terraform/tokens/yaml-text';
import { readFolder } from './local-files';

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

export function refuse(origin: ConstructOrigin, path: Path, message: string, fix: string): undefined {
  deferFinding(origin, { rule: invalidVolume, path, message, fix });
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
  return refuse(
    origin,
    path,
    `'${String(mode)}' is octal, so ${symbolicMode(parsed)}. kubectl shows modes in decimal, where ${Number(mode)} is ${octalMode(meant)}.`,
    `write '${octalMode(meant)}', or '${symbolicMode(parsed)}' if you do mean that.`,
  );
}

const LONGEST_KEY_STEM = 240;

/** The path itself where it is a valid key. It depends on no other file, so that adding one renames nothing. */
function keyFor(path: string): string {
  if (DATA_KEY.test(path)) return path;
  if (mayHoldMarker(path)) {
    return path.replace(new RegExp(`(${MARKER.source})|[^-\\w.]`, 'g'), (_, marker?: string) => marker ?? '_');
  }
  return `${path
    .replace(/[^-\w.]/g, '_')
    .slice(-LONGEST_KEY_STEM)
    .replace(/^\.+/, '')}-${shortHash(path)}`;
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

function readDirectory(directory: string, origin: ConstructOrigin): [string, VolumeFile][] {
  try {
    return readFolder(resolvePath(origin.owner, directory)).map(([path, bytes]) => [
      path,
      // As text where that loses nothing, so that plans and snapshots can be read.
      isUtf8(bytes) && !bytes.includes(0) ? verbatim(bytes.toString()) : bytes,
    ]);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'ENOENT' ? 'it, or what a link in it leads to, does not exist' : (code ?? message);
    refuse(
      origin,
      ['directory'],
      `${quote(directory)} can't be read: ${cause}.`,
      'give the path of a folder of files.',
    );
    return [];
  }
}

/** The files of `directory` and, over them, those of `files`, in the order of their paths. */
export function collectFiles(
  { files = {}, directory }: { files?: Readonly<Record<string, VolumeFile>>; directory?: string },
  origin: ConstructOrigin,
): StoredFile[] {
  const asMap = Tokenization.isResolvable(files) ? Token.asStringMap(files) : files;
  const [marker = ''] = Object.keys(asMap);
  if (directory === undefined && Object.keys(asMap).length === 1 && collectionToken(marker, 'map')) {
    return [{ path: marker, key: marker, content: '', wholeMap: Fn.jsonencode(asMap) }];
  }
  const all = new Map([...(directory === undefined ? [] : readDirectory(directory, origin)), ...Object.entries(asMap)]);
  return [...all]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([path, file]): StoredFile | never[] => {
      const problem = pathProblem(path, all);
      if (problem) return refuse(origin, ['files', path], problem, 'give it another path.') ?? [];
      const { content, mode } =
        file && typeof file === 'object' && 'content' in file ? file : { content: file, mode: undefined };
      if (typeof content !== 'string' && !ArrayBuffer.isView(content)) {
        const message = `A file holds text or bytes, and this is ${kindOf(content)}.`;
        return refuse(origin, ['files', path], message, 'give a string, a string token or a Uint8Array.') ?? [];
      }
      return { path, key: keyFor(path), content, mode: readMode(mode, ['files', path, 'mode'], origin) };
    });
}
