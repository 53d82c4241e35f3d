import type { Finding } from '../core/finding';
import { groupBy } from '../core/group-by';
import { bySeverity, totalsOf } from './check-report';

const MOST_SHOWN = 50;

function heading({ construct, subject, source }: Finding): string {
  return [construct, subject, source && `(${source.file}:${source.line})`].filter(Boolean).join('  ');
}

function body({ path, rule, severity, isAuditError, message, fix }: Finding, markWarning: boolean): string {
  const mark = isAuditError ? ', an error under audit' : markWarning && severity === 'warning' ? ', a warning' : '';
  const label = `[${rule}${mark}]`;
  const indent = (text: string): string => text.replaceAll('\n', '\n    ');
  return `  ${path === '' ? label : `${path}  ${label}`}\n    ${indent(message)}\n    Fix: ${indent(fix)}`;
}

function countsByRule(findings: readonly Finding[]): string {
  return [...groupBy(findings, ({ rule }) => rule)].map(([rule, same]) => `${same.length} ${rule}`).join(', ');
}

/** One report for a stack: errors before warnings, and only a count of those that would not fit on a few screens. */
export function formatReport(stackName: string, findings: readonly Finding[]): string {
  const lines = [`${totalsOf(findings)} in stack "${stackName}"`];
  const ordered = findings.toSorted(bySeverity);
  const hasErrors = ordered[0]?.severity === 'error' || ordered[0]?.isAuditError === true;
  let previous: string | undefined;
  for (const finding of ordered.slice(0, MOST_SHOWN)) {
    if (heading(finding) !== previous) lines.push('', (previous = heading(finding)));
    lines.push(body(finding, hasErrors));
  }
  const rest = ordered.slice(MOST_SHOWN);
  if (rest.length > 0) lines.push('', `… and ${rest.length} more (${countsByRule(rest)}). inspect(stack) lists all.`);
  return lines.join('\n');
}
