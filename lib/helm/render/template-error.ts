/** Reads Helm's message about a template. Helm 3 writes it on one line, and Helm 4 on several. */

export interface TemplateLine {
  /** From the top of the chart: `charts/redis/templates/service.yaml`. */
  readonly file: string;
  /** Undefined where the template ran, and what it printed is not YAML. */
  readonly line?: number;
}

export interface TemplateError {
  /** The template that Helm began with, and then each that it called on the way. Never empty. */
  readonly calls: readonly TemplateLine[];
  /** What was being evaluated, such as `.Values.service.port`. */
  readonly expression?: string;
  /** In Helm's or the chart's words. */
  readonly cause: string;
}

const FILE = String.raw`[^\s/(":]+/((?:charts/[^/\s]+/)*templates/[^:\n"]+)`;
const STATED = new RegExp(String.raw`^(?:execution|parse) error (?:at|in) \(${FILE}(?::(\d+))?[:\d]*\): (.*)`, 's');
const NOT_YAML = new RegExp(String.raw`^YAML parse error on ${FILE}: (?:error \w+ (?:YAML to )?JSON: )?(.*)`, 's');
const CALL = new RegExp(String.raw`${FILE}:(\d+)`, 'g');
const EXECUTING = /executing "[^"]*" at <(.*?)>:\s/gs;

/** Undefined for an error that is not a template's. */
export function readTemplateError(error: string): TemplateError | undefined {
  const [, file, line, stated = ''] = STATED.exec(error) ?? [];
  if (file !== undefined) return { calls: [{ file, line: Number(line ?? 1) }], cause: stated.trim() };
  const [, printer, problem = ''] = NOT_YAML.exec(error) ?? [];
  if (printer !== undefined) return { calls: [{ file: printer }], cause: problem.replace(/^yaml: /, '') };

  const calls = [...error.matchAll(CALL)].map(([, name = '', number]) => ({ file: name, line: Number(number) }));
  if (calls.length === 0) return undefined;
  const last = [...error.matchAll(EXECUTING)].at(-1);
  return { calls, expression: last?.[1], cause: error.slice(last ? last.index + last[0].length : 0).trim() };
}
