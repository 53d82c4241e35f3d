/** Reports a render that gave no objects. */
import * as fs from 'node:fs';
import * as path from 'node:path';
import type { Severity, SourceLocation } from '../../../core/finding';
import type { Path } from '../../../core/path';
import { namesSecret } from '../../../core/secret-names';
import { Unknown } from '../../../core/unknown';
import { isMap, type Value, valueAt } from '../../../core/value';
import { helmVersionOf } from '../../../helm/render/capabilities';
import { helmVersion, type Render } from '../../../helm/render/helm-template';
import { readTemplateError, type TemplateError, type TemplateLine } from '../../../helm/render/template-error';
import { invalidChart } from '../rules';
import { dotted } from '../supplied-values';
import { findCulprit, PROBE, trialWith } from '../../../helm/render/culprit';
import type { RenderFindings } from './findings';
import type { Renderer } from '../../../helm/render/renderer';
import { renderCutOff, templateFailed } from './rules';

const LONGEST_CAUSE = 600;

/** The keys of the subcharts that a template lies in, and its path in the innermost. */
function split(file: string): { keys: string[]; name: string } {
  const [, folders = '', name = ''] = /^((?:charts\/[^/]+\/)*)(.*)/.exec(file) ?? [];
  return { keys: folders.split('/').filter((_, index) => index % 2 === 1), name };
}

function textOf({ resolved }: Renderer, { file }: TemplateLine): string {
  const { keys, name } = split(file);
  return resolved.charts.find((installed) => installed.path.join() === keys.join())?.chart.texts.get(name) ?? '';
}

/** The path in the release's values that a piece of a template names, if it names just one. */
function valueNamedBy(code: string, { calls: [first] }: TemplateError): Path | undefined {
  const [only, ...others] = new Set(code.match(/(?<=\.Values\.)[\w.]+/g));
  return only && others.length === 0 ? [...split(first?.file ?? '').keys, ...only.split('.')] : undefined;
}

/** The user's null or scalar in which a template looks for a field. */
function blockingValue(renderer: Renderer, error: TemplateError): Path | undefined {
  const named = valueNamedBy(error.expression ?? '', error);
  if (named === undefined || !/^(?:nil pointer|can't evaluate field)/.test(error.cause)) return undefined;
  const blocks = (value: Value | undefined): boolean =>
    value !== undefined && !isMap(value) && !(value instanceof Unknown);
  const prefixes = named.map((_, length) => named.slice(0, length));
  return prefixes.find((prefix) => blocks(valueAt(renderer.values, ...prefix)));
}

/** The value that a `required` on the failing line asks for. */
function requiredValue(renderer: Renderer, error: TemplateError): Path | undefined {
  const [call] = error.calls;
  const code = call?.line === undefined ? '' : (textOf(renderer, call).split('\n')[call.line - 1] ?? '');
  return /\brequired\b/.test(code) ? valueNamedBy(code.replace(/"(?:[^"\\]|\\.)*"/g, ''), error) : undefined;
}

/** The empty values that the chart's own message names: in quotes, with a dot or in camel case. */
function valuesAskedFor(renderer: Renderer, { calls: [first], cause }: TemplateError): Path[] {
  const words = cause.match(/(?<=['"`])\w+(?=['"`])|\w+(?:\.\w+)+|\b[a-z]+[A-Z]\w*/g) ?? [];
  return [...new Set(words)]
    .map((word) => [...split(first?.file ?? '').keys, ...word.replace(/^Values\./, '').split('.')])
    .filter((at) => ['', null].some((empty) => valueAt(renderer.resolved.values, ...at) === empty));
}

/** The line of a YAML error moves with the values, and other causes quote them. */
const where = (error: TemplateError | undefined): string => JSON.stringify(error?.calls);

/** Names those values, if a render with them gets past the failure. Of two that are a choice, the first is enough. */
function fixThatSets(renderer: Renderer, error: TemplateError): string | undefined {
  const asked = valuesAskedFor(renderer, error);
  const getsPast = (render: Render): boolean =>
    render.outcome === 'failed'
      ? where(readTemplateError(render.error)) !== where(error)
      : render.outcome === 'rendered';
  const cure = [asked.slice(0, 1), asked].find(
    (paths) => paths.length > 0 && getsPast(trialWith(renderer, paths, PROBE)),
  );
  const names = cure?.map(
    (at) => `${at.map(String).some((key) => namesSecret(key)) ? 'sensitiveValues' : 'values'}${dotted(at)}`,
  );
  const current = renderer.install ? ' If the release is installed, give what it has now.' : '';
  return names && `set ${names.join(' and ')}.${current}`;
}

/** Whether the failure may come from a `lookup` that finds less offline than it would on the cluster. */
function mayPassOnCluster(renderer: Renderer, { calls, expression, cause }: TemplateError): boolean {
  const [first] = calls;
  // Helm names no expression where a template calls `fail` or `required`.
  if (first?.line === undefined || expression !== undefined) {
    return calls.some((call) => /[({|=]\s*lookup\s/.test(textOf(renderer, call)));
  }
  const messages = renderer.influences().get(first.file)?.clusterFailures ?? [];
  return !cause.endsWith('not defined') && messages.some((words) => cause.includes(words));
}

function sourceOf({ chart }: Renderer, { file, line = 1 }: TemplateLine): SourceLocation | undefined {
  const location = path.join(chart.location, file);
  return fs.existsSync(location) ? { file: path.relative('.', location), line } : undefined;
}

/** Helm's words, fit for a finding. */
function shown(said: string, { placeholders }: Renderer, findings: RenderFindings): string {
  const text = findings.withoutSecrets(placeholders.describe(said));
  return text.length > LONGEST_CAUSE ? `${text.slice(0, LONGEST_CAUSE)}…` : text;
}

function describe(
  { calls, expression, cause }: TemplateError,
  show: (said: string) => string,
  isUpgrade: boolean,
): string {
  const helm = isUpgrade ? 'On an upgrade, Helm' : 'Helm';
  const spelt = calls.map(({ file, line }) => (line === undefined ? file : `${file}:${line}`));
  const said = show(`${expression ? `<${expression}>: ` : ''}${cause}`);
  if (calls[0]?.line === undefined) return `${helm} can't read what ${spelt[0]} prints: ${said}`;
  const caller = spelt.length > 1 ? `, called from ${spelt[0]}` : '';
  return `${helm} fails at ${spelt.at(-1)}${caller}: ${said}`;
}

function reportTemplateError(renderer: Renderer, findings: RenderFindings, text: string, error: TemplateError): void {
  const isSame = (render: Render): boolean => {
    const other = render.outcome === 'failed' ? readTemplateError(render.error) : undefined;
    return (
      other !== undefined &&
      where(other) === where(error) &&
      (error.expression !== undefined ||
        error.calls[0]?.line === undefined ||
        (render.outcome === 'failed' && render.error === text))
    );
  };
  const blocking = blockingValue(renderer, error);
  const [first = { file: '' }] = error.calls;
  const mayBeToken = renderer.withoutTokens() !== renderer.values && !isSame(renderer.trial(renderer.withoutTokens()));
  const whyPartial = renderer.whyPartial ?? (mayBeToken ? 'a token may decide it' : undefined);
  if (blocking === undefined && whyPartial !== undefined && !renderer.release.props.postrender) {
    return findings.unchecked(`The chart was not rendered: ${first.file} fails, and ${whyPartial}.`);
  }
  const message = describe(error, (said) => shown(said, renderer, findings), renderer.install !== undefined);
  const blame = (at: Path, fix: string, level: Severity): void => {
    if (findings.values.hasErrorAround(at)) findings.unchecked(`The chart was not rendered: ${first.file} fails.`);
    else findings.atValue(templateFailed, at, message, fix, level);
  };
  if (blocking !== undefined) {
    const fix =
      valueAt(renderer.values, ...blocking) === null
        ? 'leave it out, or switch it off as values.yaml shows: null deletes the defaults that the template reads.'
        : "write a map, shaped like the one in the chart's values.yaml.";
    return blame(blocking, fix, 'error');
  }
  const readsCluster = mayPassOnCluster(renderer, error);
  const severity = readsCluster ? 'warning' : 'error';
  const unless = readsCluster ? ' It may pass on the cluster, where its lookup finds objects.' : '';
  const required = requiredValue(renderer, error);
  if (required !== undefined) return blame(required, `set this value.${unless}`, severity);
  const culprit = findCulprit(renderer, (render) =>
    render.outcome === 'rendered' ? 'gone' : isSame(render) ? 'stays' : 'hidden',
  );
  if (culprit !== undefined) {
    const fix = `give what the template asks for, or change this value: the chart renders without it.${unless}`;
    return blame(culprit, fix, severity);
  }
  const fix = error.cause.endsWith('not defined')
    ? `use a version of the chart for Helm 3: the provider has Helm ${helmVersionOf(renderer.release.target).slice(1)} inside.`
    : `${fixThatSets(renderer, error) ?? 'give the values that the template asks for.'}${unless}`;
  findings.ofChart(templateFailed, message, fix, severity, sourceOf(renderer, first));
}

export function reportFailure(renderer: Renderer, findings: RenderFindings): void {
  const render = renderer.first();
  if (render.outcome === 'rendered') return;
  if (render.outcome === 'cut-off') {
    const fix = 'look for a value that a template loops up to, or a template that includes itself.';
    return findings.ofChart(renderCutOff, `The chart was stopped while it rendered: ${render.reason}.`, fix);
  }
  if (render.outcome !== 'failed') return findings.unchecked(`The chart was not rendered: ${render.reason}.`);
  const error = readTemplateError(render.error);
  if (error !== undefined) return reportTemplateError(renderer, findings, render.error, error);
  if (renderer.install) return findings.unchecked('An upgrade of the chart was not rendered.');
  const said = shown(render.error, renderer, findings);
  // The other rules report values that Helm can't parse or merge, and names that it refuses.
  if (/^(?:failed to parse|failed parsing|type mismatch|release name|invalid release name)/.test(render.error)) {
    return findings.unchecked('The chart was not rendered: Helm refuses the name or the values.');
  }
  // The provider has Helm 3 inside, which may take what Helm 4 refuses.
  const severity = helmVersion().startsWith('3.') ? 'error' : 'warning';
  findings.ofChart(invalidChart, `Helm ${helmVersion()} refuses the chart: ${said}`, 'correct the chart.', severity);
}
