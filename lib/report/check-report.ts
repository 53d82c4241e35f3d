import type { Skipped } from '../check/skipped';
import type { Finding, Unchecked } from '../core/finding';
import { groupBy } from '../core/group-by';
import { listed } from '../core/suggest';
import { counted } from './words';

/** A finding, with every construct that has it. */
export interface MergedFinding extends Finding {
  readonly constructs: string[];
  /** Of an acknowledged finding. */
  readonly reason?: string;
}

/** What the `check` command prints, in any format. */
export interface CheckReport {
  readonly passed: boolean;
  /** Such as `3 stacks`. */
  readonly checked: string;
  /** Sentences for the last line. */
  readonly notes?: readonly string[];
  readonly findings: readonly MergedFinding[];
  readonly acknowledged: readonly MergedFinding[];
  readonly unchecked: readonly Unchecked[];
  readonly skipped: Skipped;
  /** The same in a line, with the fix. */
  readonly skippedLine?: string;
}

/** The same for the findings of one mistake, whichever stack and namespace its module was used in. */
function mistakeOf(finding: Omit<MergedFinding, 'constructs'>): string {
  const { rule, severity, construct, path, message, source, subject = '', reason } = finding;
  const [stack, ...below] = construct.split('/');
  const namespace = / (\S+)\//.exec(subject)?.[1];
  const words = message.split(/([\w-]+)/).filter((word) => word !== stack && word !== namespace);
  return JSON.stringify([rule, severity, path, source ?? below, words, reason]);
}

/** One finding for each mistake, errors first. */
export function mergeFindings(findings: readonly Finding[]): MergedFinding[] {
  return [...groupBy(findings, mistakeOf).values()]
    .map((same) => ({ ...(same[0] as Finding), constructs: [...new Set(same.map(({ construct }) => construct))] }))
    .sort(bySeverity);
}

const MOST_CONSTRUCTS_NAMED = 5;

/** `Deployment shop/web in dev/web, prod/web`. A plain file is named by the finding's source alone. */
export function describePlace({ subject, constructs, source }: MergedFinding): string {
  const owners = constructs.filter((construct) => construct !== source?.file);
  return [subject, listed(owners, MOST_CONSTRUCTS_NAMED)].filter(Boolean).join(' in ');
}

/** A whole finding as plain text, for formats that show it beside its line. */
export function describeFinding(finding: MergedFinding): string {
  const place = [describePlace(finding), finding.path].filter(Boolean).join(' at ');
  const mark = finding.isAuditError ? 'An error under audit: ' : '';
  return [mark + finding.message, `Fix: ${finding.fix}`, place].filter(Boolean).join('\n');
}

/** Such as `1 error and 2 warnings`. */
export function totalsOf(findings: readonly Finding[]): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const audited = findings.filter(({ isAuditError }) => isAuditError).length;
  const warnings = findings.length - errors - audited;
  const totals = [
    errors > 0 && counted(errors, 'error'),
    audited > 0 && `${counted(audited, 'error')} under audit`,
    warnings > 0 && counted(warnings, 'warning'),
  ];
  return totals.filter(Boolean).join(' and ') || 'No findings';
}

/** Errors first, then those that an audit lets pass. */
export const bySeverity = (a: Finding, b: Finding): number =>
  a.severity.localeCompare(b.severity) || Number(!a.isAuditError) - Number(!b.isAuditError);

export function summaryOf({ findings, acknowledged, checked, passed, notes = [] }: CheckReport): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const warnings = findings.length - errors;
  const accepted = acknowledged.length > 0 ? `, and ${acknowledged.length} acknowledged` : '';
  const why = passed || errors > 0 ? '' : ` --strict fails on ${warnings > 0 ? 'warnings' : 'what was not checked'}.`;
  return [`${totalsOf(findings)} in ${checked}${accepted}.${why}`, ...notes].join(' ');
}

export function formatJson({ passed, findings, acknowledged, skipped, unchecked }: CheckReport): string {
  return JSON.stringify({ passed, findings, acknowledged, skipped, unchecked }, undefined, 2);
}
