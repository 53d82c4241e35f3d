/** GitHub Actions' workflow commands, which become annotations in a pull request. */
import { type CheckReport, describeFinding, type MergedFinding, summaryOf } from './check-report';
import { printable } from './words';

const escapeData = (text: string): string => text.replaceAll('%', '%25').split('\n').map(printable).join('%0A');
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);

function annotation(finding: MergedFinding): string {
  const { severity, source, rule } = finding;
  const place = source ? `file=${escapeProperty(source.file)},line=${source.line},` : '';
  return `::${severity} ${place}title=${escapeProperty(rule)}::${escapeData(describeFinding(finding))}`;
}

export function formatForGithub(report: CheckReport): string {
  const { findings, skippedLine } = report;
  const skipped = skippedLine === undefined ? [] : [`::warning title=cdktf-safe-k8s::${escapeData(skippedLine)}`];
  return [...findings.map(annotation), ...skipped, summaryOf(report)].join('\n');
}
