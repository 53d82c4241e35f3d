/** The labels and annotations of an alert are Go templates, which Prometheus parses when it loads the rule. */
import { didYouMean, nearest } from '../../../core/suggest';
import { parseTemplate, type Pipeline, pipelinesIn, type Term } from '../../../helm/templates/parse';
import type { Field } from '../../../schema/field';
import { misspelt, refuse, suspect, words } from '../config-schema';

const VARIABLES = ['$labels', '$value', '$externalLabels', '$externalURL'];

/** Those of Go and of Prometheus. The parser reads `template` as `include`. */
const FUNCTIONS = words(`
  and call html index slice js len not or print printf println urlquery eq ge gt le lt ne include
  query first label value strvalue args reReplaceAll safeHtml match title toUpper toLower graphLink tableLink
  sortByLabel stripPort stripDomain humanize humanize1024 humanizeDuration humanizePercentage humanizeTimestamp
  toTime toDuration now pathPrefix externalURL parseDuration urlQueryEscape tmpl`);

function checkTerm(field: Field, term: Term, variables: readonly string[]): void {
  const named = (name: string): string => (field.isSecret ? '' : ` ${name}`);
  if (term.kind === 'function' && !FUNCTIONS.includes(term.name)) {
    const fix = didYouMean(term.name, FUNCTIONS) ?? "use one of Prometheus's own, which lacks those of Helm.";
    const report = misspelt(term.name, FUNCTIONS) ? refuse : suspect;
    report(field, `This template calls an unknown function${named(term.name)}.`, fix);
  }
  if (term.kind !== 'field') return;
  const { from, names } = term;
  if (typeof from === 'string' && !['.', '$', ...variables].includes(from)) {
    const fix = `use ${nearest(from, VARIABLES) ?? VARIABLES.join(', ')}.`;
    refuse(field, `This template uses an undefined variable${named(from)}.`, fix);
  } else if (names.some((name) => /[-+$]/.test(name))) {
    refuse(field, 'A name after a dot in a template has only letters, digits and _.', 'use index $labels "a-b".');
  }
}

/** The pipelines of the Go template in a field. It reports one that does not parse. */
export function readPipelines(field: Field): Pipeline[] {
  if (!field.text?.includes('{{')) return [];
  const template = parseTemplate(field.text);
  if (template) return pipelinesIn(template);
  refuse(field, 'This Go template does not parse.', 'close each {{, quote and bracket, and end each block.');
  return [];
}

export function checkAlertTemplate(field: Field): void {
  const pipelines = readPipelines(field);
  const variables = [...VARIABLES, ...pipelines.flatMap((pipeline) => pipeline.variables)];
  for (const term of pipelines.flatMap(({ commands }) => commands.flat())) checkTerm(field, term, variables);
}
