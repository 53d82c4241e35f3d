import * as fs from 'node:fs';
import * as path from 'node:path';
import type { Findings } from '../check/finding-collector';
import type { Skipped } from '../check/skipped';
import { shownPath } from '../core/files';
import type { Finding } from '../core/finding';
import { folderHolding } from '../project/folder';
import { type CheckReport, formatJson, mergeFindings } from '../report/check-report';
import { formatForGithub } from '../report/github';
import { formatSarif } from '../report/sarif';
import { formatSkipped } from '../report/skipped';
import { formatForTerminal } from '../report/terminal';
import { counted } from '../report/words';
import { checkFiles, type FileOptions } from './check-files';
import { CommandError } from './command-error';
import { print } from './output';
import { VERSION } from '../core/version';

export const FORMATS = {
  text: (report: CheckReport) => formatForTerminal(report, process.stdout.isTTY && process.stdout.hasColors()),
  json: formatJson,
  sarif: (report: CheckReport) => formatSarif(report, VERSION),
  github: formatForGithub,
};

export interface CheckOptions extends FileOptions {
  readonly format: keyof typeof FORMATS;
  readonly strict?: boolean;
}

interface Checked extends Findings {
  readonly checked: string;
  readonly skipped: Skipped;
  readonly skippedFix?: string;
  /** The folder that the findings' files are named from. */
  readonly base: string;
  /** The file that stands for a finding with no place in one. */
  readonly entry?: string;
}

function checkApp(): Checked {
  const project = (require('./project') as typeof import('./project')).Project.find();
  const report = project.runApp();
  return { ...report, checked: counted(report.stacks, 'stack'), base: project.root, entry: project.configFile };
}

async function checkPaths(paths: readonly string[], options: FileOptions): Promise<Checked> {
  const result = await checkFiles(paths, options);
  const { kinds, kustomizations = [] } = result.skipped;
  const fixes = [
    kinds.length > 0 && 'Add the files of the CRDs to the paths.',
    kustomizations.length > 0 && 'Pipe the output of kustomize into "check -".',
  ];
  return { ...result, skippedFix: fixes.filter(Boolean).join(' '), base: process.cwd() };
}

/** Names a finding's file for its reader: people work from the working directory, code hosts from the repository's top. */
function fileNamer({ base, entry }: Checked, format: CheckOptions['format']): (finding: Finding) => Finding {
  const isForHost = format === 'sarif' || format === 'github';
  const from = (isForHost && folderHolding('.git')) || process.cwd();
  return (finding) => {
    const { source, construct } = finding;
    const file = source && path.resolve(base, source.file);
    if (source && file && fs.existsSync(file)) {
      const shown = shownPath(file, from);
      return {
        ...finding,
        construct: construct === source.file ? shown : construct,
        source: { ...source, file: shown },
      };
    }
    if (!isForHost || entry === undefined) return finding;
    const message = source ? `${source.file}:${source.line}: ${finding.message}` : finding.message;
    return { ...finding, message, source: { file: shownPath(entry, from), line: 1 } };
  };
}

/** Gives whether the check passed. */
export async function checkCommand(
  paths: readonly string[],
  { format, strict, ...forFiles }: CheckOptions,
): Promise<boolean> {
  const [option] = Object.keys(forFiles);
  if (paths.length === 0 && option !== undefined) {
    const fix =
      option === 'kubernetes' ? 'In an app, use Checks.of(app).targetKubernetes().' : 'Name the paths before it.';
    throw new CommandError(`--${option} is for plain YAML. ${fix}`);
  }
  const result = paths.length > 0 ? await checkPaths(paths, forFiles) : checkApp();
  const withFileName = fileNamer(result, format);
  const findings = mergeFindings(result.findings.map(withFileName));
  const acknowledged = mergeFindings(result.acknowledged.map(withFileName));
  const skippedLine = formatSkipped(result.skipped, result.skippedFix);
  const passed = strict
    ? findings.length === 0 && formatSkipped({ ...result.skipped, resourceTypes: [], unrendered: [] }) === undefined
    : findings.every(({ severity }) => severity !== 'error');
  print(FORMATS[format]({ ...result, passed, findings, acknowledged, skippedLine }));
  return passed;
}
