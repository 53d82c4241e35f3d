/** Checks one file of a ConfigMap or Secret: that it parses, and that its program would load it. */
import type { Reporter } from '../../core/finding';
import type { Path } from '../../core/path';
import { Unknown, unknownKey } from '../../core/unknown';
import { own, valueAt } from '../../core/value';
import type { Schema } from '../../schema/schema';
import { countBreaks } from '../../yaml/lines';
import type { CheckedObject } from '../checked-object';
import { checkConfig, type Substitution } from './check-config';
import { isTemplate, STAND_IN, textOf, VARIABLE } from './file-text';
import { fileName, type Format } from './formats';
import { type Reader, readerOf } from './readers';
import { unparsableFile } from './rules';
import { jsonProblem, readYaml, type SyntaxProblem, tomlProblem } from './syntax';

interface File {
  readonly subject: CheckedObject;
  /** Of its entry in the object. */
  readonly path: Path;
  readonly name: string;
  readonly text: string;
}

const isFilledIn = (text: string): boolean => text.includes(STAND_IN) || VARIABLE.test(text);

function substitutionFor({ ownActions }: Reader): Substitution {
  const hasOthersActions = (text: string): boolean => text.includes('{{') && !ownActions.test(text);
  return {
    value: (text, schema) =>
      isFilledIn(text) || (!schema?.isTemplate && hasOthersActions(text)) ? new Unknown([], 'any') : undefined,
    key: (text) => (isFilledIn(text) ? unknownKey(new Unknown([text], 'string')) : text),
  };
}

/** The start of a path that the schema names. Any other key is the file's own text. */
function declaredPart([step, ...rest]: Path, schema: Schema | undefined): Path {
  if (step === undefined) return [];
  const inner = typeof step === 'number' ? schema?.items : own(schema?.properties ?? {}, step);
  return inner === undefined ? [] : [step, ...declaredPart(rest, inner)];
}

/** Takes findings by their paths within the file, and gives each its line. */
function reporterWithin({ subject, path, name }: File, reader: Reader, lineOf: (path: Path) => number): Reporter {
  const { reporter, confidential } = subject.context;
  const outer = (inner: Path): Path => [...path, ...(confidential ? declaredPart(inner, reader.schema) : inner)];
  return {
    report(rule, inner, message, fix, options) {
      const severity = reader.isCertain ? (options?.severity ?? rule.severity) : 'warning';
      const verdict = `${reader.name} ${severity === 'error' ? 'refuses' : 'may refuse'}`;
      reporter.report(rule, outer(inner), `${verdict} line ${lineOf(inner)} of ${name}. ${message}`, fix, { severity });
    },
    unchecked: (inner, reason) => reporter.unchecked(outer(inner), reason),
  };
}

function reportSyntax(file: File, format: Format, { line, message, fix }: SyntaxProblem, reader?: Reader): void {
  const { subject, path, name, text } = file;
  const { reporter } = subject.context;
  const token = text.indexOf(STAND_IN);
  if (token >= 0 && countBreaks(text.slice(0, token)) < line) {
    reporter.unchecked(path, 'Whether this file parses depends on what its tokens yield.');
  } else if (isTemplate(text, line, reader?.ownActions)) {
    reporter.unchecked(path, 'This file is taken to be a template that another program fills in.');
  } else if (reader) {
    reporterWithin(file, reader, () => line).report(reader.rule, [], message, fix);
  } else {
    reporter.report(unparsableFile, path, `Line ${line} of ${name} is not valid ${format}. ${message}`, fix);
  }
}

function checkYaml(file: File, format: Format): void {
  const { subject, name, text } = file;
  const { document, problem, repeats } = readYaml(text, name);
  const reader = readerOf(subject, name, text, document?.value);
  if (reader === undefined) return problem && format === 'YAML' ? reportSyntax(file, format, problem) : undefined;
  if (problem) return reportSyntax(file, format, problem, reader);
  for (const repeat of reader.isStrict ? repeats : []) reportSyntax(file, format, repeat, reader);
  if (document === undefined) return;
  const reporter = reporterWithin(file, reader, (inner) => document.locate(inner)?.line ?? 1);
  checkConfig(document.value, reader, { ...subject.context, reporter }, substitutionFor(reader));
}

export function checkFile(subject: CheckedObject, field: string, key: string, format: Format): void {
  const isBase64 = field === 'binaryData' || (field === 'data' && subject.identity.kind === 'Secret');
  const text = textOf(valueAt(subject.object, field, key), isBase64);
  if (text === undefined) return;
  const file = { subject, path: [field, key], name: fileName(key), text };
  if (format === 'YAML' || format === 'rules') return checkYaml(file, format);
  const problem = format === 'JSON' ? jsonProblem(text, file.name) : tomlProblem(text);
  if (problem) reportSyntax(file, format, problem);
}
