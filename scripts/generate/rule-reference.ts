import { structuredPatch } from 'diff';
import type { RuleInfo } from '../../lib/core/finding';
import { RULE_FAMILIES } from '../../lib/rules/catalogue';
import { allRuleCases, portable, type RuleCase, runExample, useHelmOf } from './rule-examples';

const INTRODUCTION = `# Rules

A rule's id never changes. Its severity is the usual one: where a rule can't be sure, its finding is a warning.
You can [acknowledge](../checks.md#acknowledge-a-finding) any rule but those marked _mandatory_. With such a fault there
is nothing that synth could emit, or nothing that Terraform could apply.

Each example is one of the rule's test cases, followed by its finding. Synth reports the lines that start with \`-\`, and accepts
those that start with \`+\`. A token is shown as \`<var.name>\`.
`;

/** An example of up to this many lines is shown whole. */
const SHORT = 14;
const MOST_LINES = 30;

function exampleOf({ title, rule, path, refused, accepted, crds }: RuleCase): string {
  const [before, after] = [runExample(refused, crds), runExample(accepted, crds)];
  const finding = before.findings.find((found) => found.rule === rule && found.path === path);
  const context = before.text.split('\n').length <= SHORT ? SHORT : 3;
  const { hunks } = structuredPatch('', '', before.text, after.text, '', '', { context });
  const lines = hunks.flatMap((hunk) => [...(hunk.oldStart > 1 ? [' …'] : []), ...hunk.lines]);
  if (finding === undefined || lines.length === 0) return `Example: ${title}.\n`;
  const heading = [finding.subject, path].filter(Boolean).join('  ');
  const report = portable([heading, finding.message, `Fix: ${finding.fix}`].filter(Boolean).join('\n'));
  return `\`\`\`diff\n${lines.map((line) => line.trimEnd()).join('\n')}\n\`\`\`\n\n\`\`\`text\n${report}\n\`\`\`\n`;
}

function sectionOf({ id, severity, summary, mandatory }: RuleInfo, cases: readonly RuleCase[]): string {
  let example = '';
  // The first case that is short, or else the last.
  for (const ruleCase of cases.filter(({ rule }) => rule === id)) {
    useHelmOf(ruleCase);
    example = exampleOf(ruleCase);
    if (example.startsWith('```') && example.split('\n').length <= MOST_LINES) break;
  }
  return `### ${id}\n\n**${severity}${mandatory ? ', mandatory' : ''}.** ${summary}\n\n${example}`;
}

export function ruleReference(): string {
  const cases = allRuleCases();
  const families = Object.entries(RULE_FAMILIES).map(([title, family]) => {
    const rules = Object.values(family).sort((a, b) => (a.id < b.id ? -1 : 1));
    return {
      row: `| ${title} | ${rules.map(({ id }) => `[${id}](#${id})`).join(', ')} |`,
      text: [`## ${title}\n`, ...rules.map((rule) => sectionOf(rule, cases))].join('\n'),
    };
  });
  const index = `| Family | Rules |\n| --- | --- |\n${families.map(({ row }) => row).join('\n')}\n`;
  return [INTRODUCTION, index, ...families.map(({ text }) => text)].join('\n');
}
