/** Runs Terraform or OpenTofu in the folder of a synthesized stack. */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { shownPath } from '../core/files';
import { MissingProgramError, ProgramError, run } from '../core/programs';
import { CommandError } from './command-error';
import { progress } from './output';
import type { Project } from './project';

/** A plan of thousands of objects takes many minutes, since the provider limits its own rate of requests. */
const MOST_SECONDS = 2 * 60 * 60;

/** What Terraform says when providers, modules or the backend are not set up. */
const NEEDS_INIT = /\b(?:terraform|tofu)\s+init\b|Required plugins are not installed|Missing required provider/;

export class StackFolder {
  /** Two at a time would corrupt a shared plugin cache. */
  private static lastInit: Promise<unknown> = Promise.resolve();

  constructor(
    readonly name: string,
    readonly path: string,
  ) {}

  /** Gives the standard output. It runs `init` first if Terraform asks for that. */
  async terraform(args: readonly string[]): Promise<string> {
    try {
      return await this.run(args);
    } catch (error) {
      if (!(error instanceof ProgramError) || !NEEDS_INIT.test(error.stdout + error.stderr)) throw error;
      const init = StackFolder.lastInit.then(() => this.init());
      StackFolder.lastInit = init.catch(() => undefined);
      await init;
      return this.run(args);
    }
  }

  private async init(): Promise<void> {
    progress(`Initialising ${this.name}`);
    try {
      await this.run(['init', '-no-color', '-input=false']);
    } catch (error) {
      if (!(error instanceof ProgramError)) throw error;
      throw new CommandError(`init failed in ${shownPath(this.path)}:\n${error.stderr.trim() || error.message}`);
    }
  }

  /** cdktf names the program by this variable too. */
  private async run(args: readonly string[]): Promise<string> {
    const named = process.env.TERRAFORM_BINARY_NAME;
    const options = { cwd: this.path, seconds: MOST_SECONDS, env: { TF_IN_AUTOMATION: '1' } };
    try {
      return await run(named || 'terraform', args, options);
    } catch (error) {
      if (named || !(error instanceof MissingProgramError)) throw error;
      return run('tofu', args, options).catch((other: unknown) => {
        throw other instanceof MissingProgramError ? new MissingProgramError('terraform or tofu') : other;
      });
    }
  }
}

/** The stacks that synth last wrote: those that the user named, where `*` is any text, or else all. */
export function stackFolders({ outdir }: Project, wanted: readonly string[]): StackFolder[] {
  const file = path.join(outdir, 'manifest.json');
  if (!fs.existsSync(file)) throw new CommandError(`There is no ${shownPath(file)}. Run "cdktf synth" first.`);
  const { stacks } = JSON.parse(fs.readFileSync(file, 'utf8')) as {
    stacks: Record<string, { workingDirectory: string }>;
  };
  const names = Object.keys(stacks);
  const chosen = wanted.flatMap((pattern) => {
    const fits = new RegExp(`^${pattern.replace(/\W/g, (sign) => (sign === '*' ? '.*' : `\\${sign}`))}$`);
    const found = names.filter((name) => fits.test(name));
    if (found.length === 0) throw new CommandError(`The app has no stack ${pattern}. It has: ${names.join(', ')}.`);
    return found;
  });
  return Object.entries(stacks)
    .filter(([name]) => wanted.length === 0 || chosen.includes(name))
    .map(([name, { workingDirectory }]) => new StackFolder(name, path.join(outdir, workingDirectory)));
}

/** The files of variables beside cdktf.json, which the cdktf command passes on too. */
export function variableFileFlags({ root }: Project): string[] {
  const files = fs.readdirSync(root).sort();
  return [/^terraform\.tfvars(\.json)?$/, /\.auto\.tfvars(\.json)?$/]
    .flatMap((pattern) => files.filter((file) => pattern.test(file)))
    .map((file) => `-var-file=${path.join(root, file)}`);
}
