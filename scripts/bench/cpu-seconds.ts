import { execFileSync } from 'node:child_process';

const REPORT_USAGE =
  "process.on('exit', () => { const { user, system } = process.cpuUsage(); console.log(user + system); })";

/** The CPU time of a Node process with these arguments. It throws if the process fails. */
export function cpuSeconds(args: readonly string[], cwd: string): number {
  const reporting = ['--import', `data:text/javascript,${REPORT_USAGE}`, ...args];
  return Number(execFileSync(process.execPath, reporting, { cwd, encoding: 'utf8' }).trim().split('\n').at(-1)) / 1e6;
}
