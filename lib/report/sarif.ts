import type { Location, Log, Message, ReportingDescriptor, Result } from 'sarif';
import { RULES } from '../rules/catalogue';
import { type CheckReport, describeFinding, type MergedFinding } from './check-report';

/** In a SARIF message `{0}` is a placeholder, and `[text](target)` a link. */
function messageOf(text: string): Message {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]') };
}

function descriptorOf(id: string): ReportingDescriptor {
  const rule = RULES.find((known) => known.id === id);
  if (rule === undefined) return { id };
  return { id, shortDescription: { text: rule.summary }, defaultConfiguration: { level: rule.severity } };
}

function locationOf({ source, constructs }: MergedFinding): Location {
  return {
    physicalLocation: source && {
      artifactLocation: { uri: source.file.split('/').map(encodeURIComponent).join('/') },
      region: { startLine: source.line },
    },
    logicalLocations: constructs.map((fullyQualifiedName) => ({ fullyQualifiedName })),
  };
}

function resultOf(finding: MergedFinding, ruleIds: readonly string[]): Result {
  return {
    ruleId: finding.rule,
    ruleIndex: ruleIds.indexOf(finding.rule),
    level: finding.severity,
    message: messageOf(describeFinding(finding)),
    locations: [locationOf(finding)],
    suppressions: finding.reason === undefined ? [] : [{ kind: 'inSource', justification: finding.reason }],
  };
}

export function formatSarif({ findings, acknowledged, skippedLine }: CheckReport, version: string): string {
  const all = [...findings, ...acknowledged];
  const ruleIds = [...new Set(all.map(({ rule }) => rule))];
  const toolExecutionNotifications = skippedLine === undefined ? [] : [{ message: messageOf(skippedLine) }];
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'cdktf-safe-k8s', version, rules: ruleIds.map(descriptorOf) } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results: all.map((finding) => resultOf(finding, ruleIds)),
      },
    ],
  };
  return JSON.stringify(log, undefined, 2);
}
