import * as path from 'node:path';
import type { SourceLocation } from '../core/finding';

const FRAMES = 10;
const FRAME = /^\s+at (?:.*\()?(?:file:\/\/)?(.+):(\d+):\d+\)?$/;
const LIBRARY = path.resolve(__dirname, '..') + path.sep;

/** The line of the user's code that is running now. The trace is formatted only if someone asks. */
export class CallSite {
  private readonly trace: Error;

  constructor() {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = FRAMES;
    this.trace = new Error();
    Error.stackTraceLimit = stackTraceLimit;
  }

  get location(): SourceLocation | undefined {
    for (const frame of this.trace.stack?.split('\n') ?? []) {
      const [, file, line] = FRAME.exec(frame) ?? [];
      if (file === undefined || !path.isAbsolute(file) || file.startsWith(LIBRARY)) continue;
      return { file: path.relative(process.cwd(), file).replaceAll(path.sep, '/'), line: Number(line) };
    }
    return undefined;
  }
}
