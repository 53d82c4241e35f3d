import { type Locator, reportDeferred, type Reporter } from '../../core/finding';
import { Unknown } from '../../core/unknown';
import { isMap, kindOf, type Value, type ValueMap } from '../../core/value';
import { anyEntries, type ValuesLayer } from '../../helm/release';
import { asProps } from '../../providers/attribute-names';
import { type EncodedLayer, encodeRelease } from '../../providers/helm/release-values';
import { notAnObject } from '../../rules/props/rules';
import { locateChart } from '../../synth/read/chart-location';
import type { ResourceReader } from '../../synth/read/resource-reader';
import type { ResourceInput } from '../../synth/safe-resource';
import type { Parsed } from '../../yaml';
import { yamlReader } from '../../yaml/lazy';

/** What a SafeHelmRelease holds beside Release's attributes. */
export interface ReleaseInputs {
  readonly files: readonly Parsed[];
  readonly values: unknown;
  readonly sensitiveValues: unknown;
  /** A local chart: where it is, and where its copy will be. */
  readonly local?: { readonly source: string; readonly asset: string };
  readonly chartCopy?: string;
}

interface Layer extends EncodedLayer {
  readonly locate?: Locator;
}

function toLayer(values: Value | undefined, prop: string, reporter: Reporter, locate?: Locator): Layer[] {
  if (values === undefined || values === null) return [];
  if (isMap(values) || values instanceof Unknown) return [{ values, locate, sensitive: prop === 'sensitiveValues' }];
  const message = `Values are a map, and this is ${kindOf(values)}.`;
  reporter.report(notAnObject, [prop], message, 'give a map; YAML goes in a file of valuesFiles.', {
    source: locate?.([]),
  });
  return [];
}

function parsedLayers({ documents, problems }: Parsed, prop: string, reporter: Reporter): Layer[] {
  for (const problem of problems) reportDeferred(reporter, { ...problem, path: [prop] });
  return documents.flatMap(({ value, locate }) => toLayer(value, prop, reporter, locate));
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
  reader: ResourceReader,
): string | undefined {
  if (repository !== undefined || typeof chart !== 'string') return undefined;
  return chart === local?.asset ? local.source : locateChart(chart, reader.resource.cdktfStack);
}

/** Reads a SafeHelmRelease. */
export function readRelease(reader: ResourceReader, inputs: ReleaseInputs): ResourceInput {
  const { reporter } = reader;
  const { values: documents, ...given } = reader.attributes();
  const layers = [
    ...inputs.files.flatMap((file) => parsedLayers(file, 'valuesFiles', reporter)),
    ...toLayer(reader.read(inputs.values), 'values', reporter),
    ...overridingLayers(documents, reporter),
    ...toLayer(reader.read(inputs.sensitiveValues), 'sensitiveValues', reporter),
  ];
  return {
    release: {
      props: asProps({ namespace: 'default', ...given }),
      layers: layers.map(({ values, ...rest }): ValuesLayer => ({
        ...rest,
        values: isMap(values) ? values : anyEntries(values),
      })),
      localChart: localChartOf(given, inputs, reader),
      chartCopy: inputs.chartCopy,
    },
    attributes: given,
    encode: () => encodeRelease(given, layers),
  };
}
