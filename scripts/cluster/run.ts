import { spawn } from 'node:child_process';

export interface RunResult {
  readonly code: number;
  readonly stdout: string;
  /** Standard output and standard error together. */
  readonly output: string;
}

export interface RunOptions {
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: string;
}

/** Runs a program to its end. A code other than 0 is a result, not an exception. */
export function run(program: string, args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd: options.cwd, env: { ...process.env, ...options.env } });
    let stdout = '';
    let stderr = '';
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => (stdout += chunk));
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => (stderr += chunk));
    child.on('error', reject);
    child.on('close', (code) => resolve({ code: code ?? 1, stdout, output: stdout + stderr }));
    // A program may exit without reading its input; its exit code tells what happened.
    child.stdin.on('error', () => undefined).end(options.input);
  });
}

/** Throws with the program's output unless it succeeded. */
export function succeeded(result: RunResult): RunResult {
  if (result.code !== 0) throw new Error(`Exit code ${result.code}:\n${result.output.slice(-6000)}`);
  return result;
}
