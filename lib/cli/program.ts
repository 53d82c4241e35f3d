import { execFile } from 'node:child_process';
import { CommandError } from './command-error';

export interface RunOptions {
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
}

/** A program ran, and said no. The message is the last that it said. */
export class ProgramError extends CommandError {}

const TIMEOUT_MINUTES = 5;
const MOST_OUTPUT = 512 * 1024 * 1024;

/** Without kubectl's log lines, which repeat its error at length. */
function complaintIn(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => line.trim() !== '' && !/^[EIW]\d{4} |^WARNING: /.test(line));
  return lines
    .slice(-3)
    .join(' ')
    .replace(/^error: /i, '');
}

/** Runs a program on the PATH, with no shell, and gives its standard output. */
export function run(program: string, args: readonly string[], { input, env }: RunOptions = {}): Promise<string> {
  const options = { env: { ...process.env, ...env }, maxBuffer: MOST_OUTPUT, timeout: TIMEOUT_MINUTES * 60_000 };
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (error === null) resolve(stdout);
      else if (error.code === 'ENOENT') {
        reject(new CommandError(`This needs ${program}, which is not on the PATH. Install it, and run again.`));
      } else if (error.killed) reject(new ProgramError(`No answer came in ${TIMEOUT_MINUTES} minutes.`));
      else reject(new ProgramError(complaintIn(stderr) || `${program} failed (${error.code ?? error.signal}).`));
    });
    // A program may exit without reading its input.
    child.stdin?.on('error', () => undefined).end(input);
  });
}
