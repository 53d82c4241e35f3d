import type { Locator } from '../../core/finding';
import { Unknown } from '../../core/unknown';
import { isMap, kindOf, type Value, valueAt, type ValueMap } from '../../core/value';
import { PRINTS_WITH_EXPONENT } from '../../providers/helm/integers';
import { type EncodedLayer, RELEASE_DEFAULTS, releaseValues } from '../../providers/helm/release-values';
import { anyEntries, type ValuesLayer } from '../../helm/release';
import { checkTransportLimits, HELM_TRANSPORT } from '../../rules/providers/transport-limits';
import { helmSetGrammar, notAnObject } from '../../rules/constructs/rules';
import { checkLiteralSecrets } from '../../rules/secrets';
import { locateChart } from '../../synth/read/chart-location';
import type { Declaration } from '../../synth/safe-resource';
import type { ScopedReporter } from '../../check/finding-collector';
import { asProps, camelCase } from '../../providers/attribute-names';
import type { ResourceReader } from '../../synth/read/resource-reader';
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

const SET_ATTRIBUTES = ['set', 'set_list', 'set_sensitive', 'set_wo'];

function toLayer(values: Value | undefined, prop: string, place: ScopedReporter, locate?: Locator): Layer[] {
  if (values === undefined || values === null) return [];
  if (isMap(values) || values instanceof Unknown) return [{ values, locate, sensitive: prop === 'sensitiveValues' }];
  const message = `Values are a map, and this is ${kindOf(values)}.`;
  place.report(notAnObject, [prop], message, 'give a map; YAML goes in a file of valuesFiles.', {
    source: locate?.([]),
  });
  return [];
}

function parsedLayers({ documents, problems }: Parsed, prop: string, place: ScopedReporter): Layer[] {
  for (const problem of problems) place.note({ ...problem, path: [prop] });
  return documents.flatMap(({ value, locate }) => toLayer(value, prop, place, locate));
}

/** Release's own `values`, which a setter or an override may have given: YAML documents, or a map. */
function overridingLayers(values: Value | undefined, place: ScopedReporter): Layer[] {
  return (values === undefined ? [] : [values].flat()).flatMap((item) => {
    if (item instanceof Unknown) return [{ values: item, sensitive: item.sensitive, isDocument: true }];
    return typeof item === 'string'
      ? parsedLayers(yamlReader().parseYaml(item, 'values', 'helm'), 'values', place)
      : toLayer(item, 'values', place);
  });
}

function localChartOf({ chart, repository }: ValueMap, { local }: ReleaseInputs, reading: ResourceReader): string | undefined {
  if (repository !== undefined || typeof chart !== 'string') return undefined;
  return chart === local?.asset ? local.source : locateChart(chart, reading.resource.cdktfStack);
}

function checkLayers(layers: readonly Layer[], reading: ResourceReader): void {
  for (const { values, sensitive, locate } of layers) {
    const place = locate ? reading.placeOf({ ...reading.place.origin, locate }) : reading.place;
    place.subject = reading.place.subject;
    checkTransportLimits(values, HELM_TRANSPORT, place);
    if (sensitive) checkLiteralSecrets(values, [], place);
  }
}

/** Reads a SafeHelmRelease. */
export function declareRelease(reading: ResourceReader, inputs: ReleaseInputs): Declaration {
  const { place } = reading;
  const { values: documents, ...given } = reading.attributes();
  const attributes = { ...RELEASE_DEFAULTS, ...(given.reuse_values && { reset_values: false }), ...given };
  const layers = [
    ...inputs.files.flatMap((file) => parsedLayers(file, 'valuesFiles', place)),
    ...toLayer(reading.read(inputs.values), 'values', place),
    ...overridingLayers(documents, place),
    ...toLayer(reading.read(inputs.sensitiveValues), 'sensitiveValues', place),
  ];
  return {
    release: {
      props: asProps({ namespace: 'default', ...given }),
      layers: layers.map(({ values, ...rest }): ValuesLayer => ({
        ...rest,
        values: isMap(values) ? values : anyEntries(values),
      })),
      localChart: localChartOf(given, inputs, reading),
      chartCopy: inputs.chartCopy,
    },
    finish() {
      checkLayers(layers, reading);
      const encoded = releaseValues(layers, PRINTS_WITH_EXPONENT);
      for (const name of SET_ATTRIBUTES.filter((candidate) => given[candidate] !== undefined)) {
        const message = "Helm's set grammar splits text at commas, drops backslashes and guesses types.";
        place.report(helmSetGrammar, [camelCase(name)], message, 'give it in values or sensitiveValues.');
        encoded[name] = [valueAt(encoded, name) ?? [], given[name] ?? []].flat();
      }
      return { attributes: { ...attributes, ...encoded } };
    },
  };
}
