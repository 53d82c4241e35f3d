/** Which files of a volume's `directory` go in. */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { isInFolder } from '../../core/files';

/** What version control, editors and file managers leave in a folder. */
const CLUTTER = /^\.(git\w*|hg\w*|svn|keep|DS_Store)$|^\.[_#]|^#.*#$|~$|\.sw[n-p]$|^(Thumbs\.db|desktop\.ini)$/;

export interface LocalFile {
  /** From the folder, with forward slashes. */
  readonly path: string;
  readonly absolutePath: string;
  readonly size: number;
  readonly isExecutable: boolean;
}

export interface LeftOut {
  readonly path: string;
  readonly reason: 'clutter' | 'hidden' | 'link';
}

export interface Selection {
  /** Paths that go in though they are hidden or lead out of the folder. */
  readonly named: ReadonlySet<string>;
  /** Paths that get their content from elsewhere. */
  readonly replaced: ReadonlySet<string>;
}

interface Position {
  /** From the folder, and empty or ending in a slash. */
  readonly prefix: string;
  /** The real paths of the folders on the way here. A link may lead to anything in one of them. */
  readonly ancestors: readonly string[];
  /** Set inside a folder that is left out, and entered only for what is named in it. */
  readonly onlyNamed?: boolean;
}

function reasonToLeaveOut(entry: fs.Dirent, file: string, ancestors: readonly string[]): LeftOut['reason'] | undefined {
  if (CLUTTER.test(entry.name)) return 'clutter';
  if (entry.name.startsWith('.')) return 'hidden';
  if (!entry.isSymbolicLink()) return undefined;
  const target = fs.existsSync(file) ? fs.realpathSync(file) : path.resolve(path.dirname(file), fs.readlinkSync(file));
  return ancestors.some((folder) => isInFolder(target, folder)) ? undefined : 'link';
}

/** The files below a folder and what is left out, in a stable order. It opens no file, and follows no link in a circle. */
export function* listFolder(
  folder: string,
  selection: Selection,
  { prefix, ancestors: above, onlyNamed }: Position = { prefix: '', ancestors: [] },
): Generator<LocalFile | LeftOut> {
  const real = fs.realpathSync(folder);
  if (above.includes(real)) throw new Error(`the link ${prefix.slice(0, -1)} leads to a folder that holds it`);
  const ancestors = [...above, real];
  for (const entry of fs.readdirSync(real, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const [relative, absolutePath] = [prefix + entry.name, path.join(real, entry.name)];
    if (selection.replaced.has(relative)) continue;
    const isNamed = selection.named.has(relative);
    const reason = isNamed ? undefined : onlyNamed ? 'hidden' : reasonToLeaveOut(entry, absolutePath, ancestors);
    if (reason && ![...selection.named].some((named) => named.startsWith(`${relative}/`))) {
      if (!onlyNamed) yield { path: relative, reason };
      continue;
    }
    const stats = fs.statSync(absolutePath, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      yield* listFolder(absolutePath, selection, {
        prefix: `${relative}/`,
        ancestors,
        onlyNamed: reason !== undefined,
      });
    } else if (stats?.isFile()) {
      yield { path: relative, absolutePath, size: stats.size, isExecutable: (stats.mode & fs.constants.S_IXUSR) !== 0 };
    } else {
      throw new Error(stats ? `${relative} is neither a file nor a folder` : `the link ${relative} leads nowhere`);
    }
  }
}
