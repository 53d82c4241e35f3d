import * as path from 'node:path';
import { fileURLToPath } from 'node:url';
import { shownPath } from '../core/files';
import type { RuleInfo, ValueLocation } from '../core/finding';
import type { Path } from '../core/path';
import type { Candidate, Position } from './find-literal';

const FRAMES = 26;
const FRAME = /^\s+at (?:[^(]* \()?(.+):(\d+):(\d+)\)?$/;
const LIBRARY = path.resolve(__dirname, '..') + path.sep;

const isInPackage = (file: string): boolean => path.relative('', file).split(path.sep).includes('node_modules');

/** A finding's path starts in a manifest, in a release's values or among the props, as a volume's metadata does. */
function candidatesFor(at: Path): Candidate[] {
  const [first, ...rest] = at;
  return [
    ...[['manifest'], ['sensitiveValues'], ['values'], []].map((root) => ({ root, path: at })),
    ...(first === 'metadata' ? [{ root: [], path: rest }] : []),
    ...(first === 'data' ? [{ root: ['files'], path: rest }] : []),
  ];
}

function captureTrace(): Error {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = FRAMES;
  const trace = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return trace;
}

/** The line of the user's code that is running now. The trace is formatted only if someone asks. */
export class CallSite {
  constructor(
    private readonly trace: Error = captureTrace(),
    /** Where among the call's props one object of several stands. */
    private readonly root?: Path,
  ) {}

  /** For one of a set's sources. What a transform makes of it stays there. */
  ofSource(index: number): CallSite {
    return this.root ? this : new CallSite(this.trace, ['sources', index]);
  }

  below(steps: Path): CallSite {
    return new CallSite(this.trace, this.root && [...this.root, ...steps]);
  }

  /** `inFile` is the place in a YAML file, which wins unless the file is a package's own. */
  locate(at: Path, inFile?: ValueLocation): ValueLocation | undefined {
    if (inFile && !isInPackage(inFile.file)) return inFile;
    const { calls } = this;
    // A construct from a package was given its props by the user's code, further out.
    const call = calls.find(({ file }) => !isInPackage(file)) ?? calls[0];
    if (call === undefined || (inFile && call === calls[0])) return inFile;
    const exactLine = ({ judges }: RuleInfo): number | undefined => {
      const { findLiteral } = require('./find-literal') as typeof import('./find-literal');
      return findLiteral(call, this.root ? [{ root: this.root, path: at }] : candidatesFor(at), judges === 'value');
    };
    return { file: shownPath(call.file), line: call.line, exactLine };
  }

  /** The frames outside this library, from the innermost. */
  private get calls(): Position[] {
    return (this.trace.stack?.split('\n') ?? []).flatMap((frame) => {
      const [, place = '', line, column] = FRAME.exec(frame) ?? [];
      const file = place.startsWith('file://') ? fileURLToPath(place) : place;
      return path.isAbsolute(file) && !file.startsWith(LIBRARY)
        ? { file, line: Number(line), column: Number(column) }
        : [];
    });
  }
}
