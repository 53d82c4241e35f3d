import { App, type TerraformStack } from 'cdktf';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { shownPath } from '../../core/files';
import { type Locator, reportDeferred, type Reporter } from '../../core/finding';
import { Unknown } from '../../core/unknown';
import { isMap, kindOf, type Value, type ValueMap } from '../../core/value';
import { anyEntries, type ValuesLayer } from '../../helm/release';
import { asProps } from '../../providers/attribute-names';
import { encodeRelease, TAKEOVER } from '../../providers/helm/release-values';
import type { EncodedLayer } from '../../providers/helm/secrets-apart';
import { extraValuesDocument } from '../../rules/helm/rules';
import { notAnObject } from '../../rules/props/rules';
import { locateChart, pulledChartOf } from '../../synth/read/chart-location';
import type { ResourceReader } from '../../synth/read/resource-reader';
import { adopts, type ResourceInput } from '../../synth/safe-resource';
import { resolvePath } from '../../synth/stack-tree';
import type { Parsed } from '../../yaml';
import { yamlReader } from '../../yaml/lazy';
import { reportUndefinedSecrets } from '../props/unset-secrets';

/** What a SafeHelmRelease holds beside Release's attributes. */
export interface ReleaseInputs {
  readonly files: readonly Parsed[];
  readonly values: unknown;
  readonly sensitiveFiles: readonly Parsed[];
  readonly sensitiveValues: unknown;
  /** A local chart: where it is, and where its copy will be. */
  readonly local?: { readonly source: string; readonly asset: string };
  readonly chartCopy?: string;
}

interface Layer extends EncodedLayer {
  readonly locate?: Locator;
}

const FILE_ATTRIBUTES = ['keyring', 'repository_ca_file', 'repository_cert_file', 'repository_key_file'];

/**
 * The provider opens a relative path from the folder of the synthesized stack. One that names a file of the project
 * is rewritten to lead there. The file is not copied, since it may be a private key.
 */
function withPathsFromStack(attributes: ValueMap, stack: TerraformStack): ValueMap {
  const app = stack.node.root;
  const fromStack = (file: Value): Value => {
    if (typeof file !== 'string' || file === '' || path.isAbsolute(file) || !App.isApp(app)) return file;
    const inProject = resolvePath(stack, file);
    if (!fs.existsSync(inProject) || locateChart(file, stack) !== undefined) return file;
    return shownPath(inProject, path.resolve(app.outdir, 'stacks', stack.node.id));
  };
  const changed = { ...attributes };
  for (const name of FILE_ATTRIBUTES) if (changed[name] !== undefined) changed[name] = fromStack(changed[name]);
  const { postrender } = attributes;
  // A bare name is looked up on the PATH.
  if (isMap(postrender) && typeof postrender.binary_path === 'string' && /[/\\]/.test(postrender.binary_path)) {
    changed.postrender = { ...postrender, binary_path: fromStack(postrender.binary_path) };
  }
  return changed;
}

function toLayer(values: Value | undefined, prop: string, reporter: Reporter, locate?: Locator): Layer[] {
  if (values === undefined || values === null) return [];
  if (isMap(values) || values instanceof Unknown) return [{ values, locate, sensitive: prop.startsWith('sensitive') }];
  const message = `Values are a map, and this is ${kindOf(values)}.`;
  const fix = 'give a map; YAML goes in a file of valuesFiles.';
  reporter.report(notAnObject, [prop], message, fix, { source: locate?.([]) });
  return [];
}

function parsedLayers({ documents, problems }: Parsed, prop: string, reporter: Reporter): Layer[] {
  for (const problem of problems) reportDeferred(reporter, { ...problem, path: [prop] });
  const [first, second] = documents;
  if (second !== undefined) {
    const message = 'A second YAML document starts here, and Helm 3 reads only the first of a values file.';
    const fix = 'remove the --- before it, or move it to a file of its own.';
    reporter.report(extraValuesDocument, [prop], message, fix, { source: second.locate([]) });
  }
  return toLayer(first?.value, prop, reporter, first?.locate);
}

/** Release's own `values`, which a setter or an override may have given: YAML documents, or a map. */
function overridingLayers(values: Value | undefined, reporter: Reporter): Layer[] {
  return (values === undefined ? [] : [values].flat()).flatMap((item) => {
    if (item instanceof Unknown) return [{ values: item, sensitive: item.sensitive, isDocument: true }];
    return typeof item === 'string'
      ? parsedLayers(yamlReader().parseYaml(item, 'values', 'helm'), 'values', reporter)
      : toLayer(item, 'values', reporter);
  });
}

function localChartOf(
  { chart, repository }: ValueMap,
  { local }: ReleaseInputs,
  stack: TerraformStack,
): string | undefined {
  if (repository !== undefined || typeof chart !== 'string') return undefined;
  return chart === local?.asset ? local.source : locateChart(chart, stack);
}

/** With `upgrade_install` and no version the provider plans the installed version, and fails once the chart's differs. */
function withChartVersion(attributes: ValueMap, localChart: string | undefined): ValueMap {
  if (!attributes.upgrade_install || attributes.version !== undefined || localChart === undefined) return attributes;
  const chart = (require('../../helm/chart') as typeof import('../../helm/chart')).loadChart(localChart);
  return 'version' in chart ? { ...attributes, version: chart.version } : attributes;
}

/** Reads a SafeHelmRelease. */
export function readRelease(reader: ResourceReader, inputs: ReleaseInputs): ResourceInput {
  const { reporter, resource } = reader;
  const { values: documents, ...written } = reader.attributes();
  const given = adopts(resource) ? { ...written, ...TAKEOVER } : written;
  const layers = [
    ...inputs.files.flatMap((file) => parsedLayers(file, 'valuesFiles', reporter)),
    ...toLayer(reader.read(inputs.values), 'values', reporter),
    ...overridingLayers(documents, reporter),
    ...inputs.sensitiveFiles.flatMap((file) => parsedLayers(file, 'sensitiveValuesFiles', reporter)),
    ...toLayer(reader.read(inputs.sensitiveValues), 'sensitiveValues', reporter),
  ];
  reportUndefinedSecrets(inputs.sensitiveValues, [], reporter);
  const localChart = localChartOf(given, inputs, resource.cdktfStack);
  return {
    release: {
      props: asProps({ namespace: 'default', ...given }),
      layers: layers.map(({ values, ...rest }): ValuesLayer => ({
        ...rest,
        values: isMap(values) ? values : anyEntries(values),
      })),
      localChart,
      chartCopy: inputs.chartCopy,
      pulledChart: (localChart ?? inputs.chartCopy) ? undefined : pulledChartOf(given, resource),
    },
    attributes: given,
    encode: ({ chart }) => ({
      ...encodeRelease(withPathsFromStack(withChartVersion(given, localChart), resource.cdktfStack), layers),
      preconditions: chart?.preconditions,
    }),
  };
}
