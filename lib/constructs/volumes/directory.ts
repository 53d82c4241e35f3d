import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { listed } from '../../core/suggest';
import { quote } from '../../core/value';
import { LARGEST_DATA } from '../../kubernetes/formats/names';
import { fileLeftOut } from '../../rules/props/rules';
import type { ConstructOrigin } from '../../synth/construct-origin';
import { deferFinding } from '../../synth/emit/register';
import { resolvePath } from '../../synth/stack-tree';
import { mayHoldMarker } from '../../terraform/tokens/markers';
import { verbatim } from '../../terraform/tokens/yaml-text';
import { type LeftOut, listFolder, type LocalFile, type Selection } from './local-files';
import { refuse } from './refuse';

export interface DirectoryFile {
  readonly content: string | Uint8Array;
  readonly isProgram: boolean;
}

export interface DirectoryOptions {
  readonly directory: string;
  readonly include: readonly string[];
  /** The paths that `files` has. */
  readonly replaced: readonly string[];
  readonly isSecret: boolean;
}

const REASONS = { clutter: '', hidden: ' (hidden)', link: ' (a link out of the folder)' };
const PROGRAM_NAME = /(^|\/)[^.]+$|\.(ba)?sh$/;

function reportLeftOut(leftOut: readonly LeftOut[], isSecret: boolean, origin: ConstructOrigin): void {
  if (leftOut.length === 0) return;
  const clutter = leftOut.filter(({ reason }) => reason === 'clutter');
  const others = leftOut.filter(({ reason }) => reason !== 'clutter');
  const names = [...others, ...clutter].map(({ path, reason }) => path + REASONS[reason]);
  deferFinding(origin, {
    rule: fileLeftOut,
    // A file such as .htpasswd may be what a Secret is for, and a plan would not show that the Secret loses it.
    severity: isSecret && others.length > 0 ? 'error' : 'warning',
    path: ['directory'],
    message: `The volume leaves out ${listed(names)}.`,
    fix: 'name in include what belongs in the volume. Remove the rest from the folder, or acknowledge this.',
  });
}

/** It stops as soon as the files are too large, before it has read any. */
function selectFiles(folder: string, selection: Selection): { files: LocalFile[]; leftOut: LeftOut[] } {
  const [files, leftOut]: [LocalFile[], LeftOut[]] = [[], []];
  let total = 0;
  for (const entry of listFolder(folder, selection)) {
    if ('reason' in entry) {
      leftOut.push(entry);
      continue;
    }
    files.push(entry);
    total += entry.size;
    if (total <= LARGEST_DATA) continue;
    const { path, size } = files.reduce((a, b) => (b.size > a.size ? b : a));
    throw new RangeError(`${path} alone has ${size} bytes`);
  }
  return { files, leftOut };
}

function readFile({ path, absolutePath, isExecutable }: LocalFile): DirectoryFile {
  const bytes = fs.readFileSync(absolutePath);
  return {
    // As text where that loses nothing, so that plans and snapshots can be read.
    content: isUtf8(bytes) && !bytes.includes(0) ? verbatim(bytes.toString()) : bytes,
    // Some file systems, such as a Windows drive under WSL, mark every file as executable.
    isProgram: isExecutable && (PROGRAM_NAME.test(path) || bytes.toString('latin1', 0, 2) === '#!'),
  };
}

function refuseDirectory(error: unknown, directory: string, origin: ConstructOrigin): void {
  const { code, message } = error as NodeJS.ErrnoException;
  if (error instanceof RangeError) {
    const tooLarge = `The files of ${quote(directory)} take more than the 1 MiB that a volume holds: ${message}.`;
    return refuse(origin, ['directory'], tooLarge, 'move large files out of the folder, and put them in an image.');
  }
  const cause = { ENOENT: 'it does not exist', ENOTDIR: 'it is not a folder' }[code ?? ''] ?? code ?? message;
  refuse(origin, ['directory'], `${quote(directory)} can't be read: ${cause}.`, 'give the path of a folder of files.');
}

/** The files of a volume's `directory`, by their paths. What can't be read becomes a finding. */
export function readDirectory(options: DirectoryOptions, origin: ConstructOrigin): [string, DirectoryFile][] {
  const { directory, include, replaced, isSecret } = options;
  if (directory === '' || mayHoldMarker(directory)) {
    const message =
      directory === ''
        ? 'This is empty, as from an environment variable that is not set, and would take in your whole project.'
        : 'Synth reads the folder, so its path cannot be a token.';
    return refuse(origin, ['directory'], message, 'give the path of a folder of files.') ?? [];
  }
  const named = include.map((entry) => path.posix.normalize(entry).replace(/\/$/, ''));
  try {
    const folder = resolvePath(origin.owner, directory);
    const { files, leftOut } = selectFiles(folder, { named: new Set(named), replaced: new Set(replaced) });
    reportLeftOut(leftOut, isSecret, origin);
    const paths = [...files.map((file) => file.path), ...replaced];
    named.forEach((entry, index) => {
      if (paths.some((file) => `${file}/`.startsWith(`${entry}/`))) return;
      const fix = 'give the path of a file or folder from there, with no wildcard.';
      refuse(origin, ['include', index], `${quote(directory)} has no file at ${quote(entry)}.`, fix);
    });
    return files.map((file) => [file.path, readFile(file)]);
  } catch (error) {
    refuseDirectory(error, directory, origin);
    return [];
  }
}
