/** promtool and amtool as judges. They only read the files that they are given. */
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { monitoringTool } from '../cluster/tools';

/** By the key under which the library meets each kind of file. */
const COMMANDS = {
  'prometheus.yml': ['promtool', 'check', 'config', '--syntax-only', '--lint=none'],
  'rules.yml': ['promtool', 'check', 'rules', '--lint=none'],
  'alertmanager.yml': ['amtool', 'check-config'],
} as const;

export type FileKind = keyof typeof COMMANDS;

export const FILE_KINDS = Object.keys(COMMANDS) as FileKind[];

/** For each text, why the judge refuses it, or undefined where it takes it. */
export function refusals(kind: FileKind, texts: readonly string[]): (string | undefined)[] {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'judged-'));
  const [program, ...args] = COMMANDS[kind];
  const names = texts.map((_, index) => `${index}.config`);
  texts.forEach((text, index) => fs.writeFileSync(path.join(cwd, `${index}.config`), text));
  const outputs: string[] = [];
  // A file on which the judge crashes ends a run, and the next run starts after it.
  while (outputs.length < texts.length) {
    const command = [monitoringTool(program), ...args, ...names.slice(outputs.length)];
    const { stdout } = spawnSync('sh', ['-c', '"$@" 2>&1', 'sh', ...command], {
      cwd,
      encoding: 'utf8',
      maxBuffer: 1e9,
    });
    const judged = stdout.split(/^Checking '?\d+\.config'?/m).slice(1);
    if (judged.length === 0) throw new Error(`${program} checked no file: ${stdout}`);
    outputs.push(...judged);
  }
  fs.rmSync(cwd, { recursive: true });
  return outputs.map((output) => (/^\s*SUCCESS/.test(output) ? undefined : output.replace(/\s+/g, ' ').trim()));
}
