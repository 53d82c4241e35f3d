import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { shownPath } from '../core/files';
import { isMap, valueAt, type ValueMap } from '../core/value';
import { type AppReport, newRequest, readReport } from '../project/app-report';
import { folderHolding, ProjectFolder, REPORT_VARIABLE } from '../project/folder';
import { readYamlFile } from '../yaml';
import { CommandError } from './command-error';
import { scratchFolder } from './files';

const MOST_OUTPUT = 256 * 1024 * 1024;
const MOST_LINES_SHOWN = 40;
const STACK_FRAME = /^\s+at (?:.* \()?(.*?)\)?(?: \{)?$/;

/** What a failed app printed, with no stack trace but for the line of the user's code that each error came from. */
function withoutTraces(output: string): string {
  let isPlaced = false;
  // Node starts with the source line that threw, which is often a library's.
  const lines = stripVTControlCharacters(output)
    .replace(/^\S.*:\d+\n.*\n\s*\^+\n|^Node\.js v.*/gm, '')
    .split('\n');
  const kept = lines.filter((line) => {
    const place = STACK_FRAME.exec(line)?.[1];
    const isFirstOfUser = !isPlaced && /:\d+$/.test(place ?? '') && !/node_modules|^node:/.test(place ?? '');
    isPlaced = place !== undefined && (isPlaced || isFirstOfUser);
    return place === undefined ? line.trim() !== '' : isFirstOfUser;
  });
  return kept.slice(-MOST_LINES_SHOWN).join('\n');
}

/** The CDK for Terraform project around the working directory. */
export class Project {
  readonly folder: ProjectFolder;
  readonly configFile: string;

  static find(): Project {
    const root = folderHolding('cdktf.json');
    if (root !== undefined) return new Project(root);
    throw new CommandError(
      'There is no cdktf.json in this folder or above it. Run the command in a CDK for Terraform project. ' +
        'To check plain YAML, name it: cdktf-safe-k8s check PATH',
    );
  }

  private constructor(readonly root: string) {
    this.folder = new ProjectFolder(root);
    this.configFile = path.join(root, 'cdktf.json');
  }

  /** Where synth writes the stacks. */
  get outdir(): string {
    return path.resolve(this.root, String(this.readConfig().output ?? 'cdktf.out'));
  }

  /**
   * Runs the app as `cdktf synth` does, and has it report what its stacks hold. It writes them only if it `synthesizes`,
   * and no finding is an error.
   */
  runApp({ withCrds = false, synthesizes = false } = {}): AppReport {
    const [{ app, context }, { outdir }] = [this.readConfig(), this];
    const scratch = scratchFolder();
    const request = newRequest({ file: path.join(scratch, 'report'), outdir, withCrds, synthesizes });
    const env = {
      ...process.env,
      PATH: [process.env.PATH, path.join(this.root, 'node_modules', '.bin')].join(path.delimiter),
      CDKTF_OUTDIR: synthesizes ? path.relative(this.root, outdir) : path.join(scratch, 'out'),
      CDKTF_CONTEXT_JSON: JSON.stringify({ ...(isMap(context) ? context : {}), cdktfJsonPath: this.configFile }),
      [REPORT_VARIABLE]: JSON.stringify(request),
    };
    // What the app prints must stay out of a report, so its standard output goes to our standard error.
    const { status, stderr } = spawnSync(String(app), {
      shell: true,
      cwd: this.root,
      env,
      stdio: ['ignore', 2, 'pipe'],
      encoding: 'utf8',
      maxBuffer: MOST_OUTPUT,
    });
    const report = fs.existsSync(request.file) ? readReport(request) : undefined;
    if (synthesizes && report?.findings.some(({ severity }) => severity === 'error')) return report;
    if (status !== 0) throw new CommandError(`The app failed: ${String(app)}\n${withoutTraces(stderr ?? '')}`);
    process.stderr.write(stderr);
    if (report) return report;
    throw new CommandError(
      'The app has nothing to check: it makes no construct of cdktf-safe-k8s, or never calls app.synth(). ' +
        "To check the providers' own resources, add Checks.of(app).audit().",
    );
  }

  /** For a command that prepares an apply. */
  runValidApp(options?: { synthesizes: boolean }): AppReport {
    const report = this.runApp(options);
    if (!report.findings.some(({ severity }) => severity === 'error')) return report;
    throw new CommandError('The app has errors, so it could not be applied. See them with "npx cdktf-safe-k8s check".');
  }

  private readConfig(): ValueMap {
    const { documents, problems } = readYamlFile(this.configFile);
    const config = documents[0]?.value;
    if (isMap(config) && typeof valueAt(config, 'app') === 'string') return config;
    const why =
      problems[0]?.message ?? 'It has no "app". Give the command that runs your program, such as "npx tsx main.ts".';
    throw new CommandError(`${shownPath(this.configFile)} can't be used. ${why}`);
  }
}
