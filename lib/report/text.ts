import type { Finding, Severity } from '../core/finding';
import { counted } from './words';

const MOST_SHOWN = 50;

function heading({ construct, subject, source }: Finding): string {
  return [construct, subject, source && `(${source.file}:${source.line})`].filter(Boolean).join('  ');
}

function body({ path, rule, severity, message, fix }: Finding, markWarning: boolean): string {
  const label = markWarning && severity === 'warning' ? `[${rule}, a warning]` : `[${rule}]`;
  const indent = (text: string): string => text.replaceAll('\n', '\n    ');
  return `  ${path === '' ? label : `${path}  ${label}`}\n    ${indent(message)}\n    Fix: ${indent(fix)}`;
}

function countsByRule(findings: readonly Finding[]): string {
  const counts = new Map<string, number>();
  for (const { rule } of findings) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  return [...counts].map(([rule, count]) => `${count} ${rule}`).join(', ');
}

/** One report for a stack: errors before warnings, and only a count of those that would not fit on a few screens. */
export function formatReport(stackName: string, findings: readonly Finding[]): string {
  const having = (severity: Severity): Finding[] => findings.filter((finding) => finding.severity === severity);
  const [errors, warnings] = [having('error'), having('warning')];
  const totals = [
    errors.length > 0 && counted(errors.length, 'error'),
    warnings.length > 0 && counted(warnings.length, 'warning'),
  ];
  const lines = [`${totals.filter(Boolean).join(' and ') || 'No findings'} in stack "${stackName}"`];
  const ordered = [...errors, ...warnings];
  let previous: string | undefined;
  for (const finding of ordered.slice(0, MOST_SHOWN)) {
    if (heading(finding) !== previous) lines.push('', (previous = heading(finding)));
    lines.push(body(finding, errors.length > 0));
  }
  const rest = ordered.slice(MOST_SHOWN);
  if (rest.length > 0) lines.push('', `… and ${rest.length} more (${countsByRule(rest)}). inspect(stack) lists all.`);
  return lines.join('\n');
}
