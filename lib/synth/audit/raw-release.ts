import { Tokenization } from 'cdktf';
import { reportDeferred } from '../../core/finding';
import { Unknown } from '../../core/unknown';
import { isMap, listAt, type Value, type ValueMap } from '../../core/value';
import { anyEntries, type ReleaseSpec } from '../../helm/release';
import { mergeLayers } from '../../helm/values/merge';
import { asProps } from '../../providers/attribute-names';
import { checkSetEntries } from '../../rules/audit/set-entries';
import type { SetEntry } from '../../rules/audit/set-value';
import { functionCallOf } from '../../terraform/internals/tokens';
import { parseYamlWithTokens } from '../../terraform/tokens/yaml-text';
import { locateChart, pulledChartOf } from '../read/chart-location';
import type { ResourceInput } from '../safe-resource';
import type { RawReader } from './raw-reader';

const SET_PROPS = ['set', 'setList', 'setSensitive'];

/** The argument, where a document is `Fn.yamlencode(…)` or `Fn.jsonencode(…)`. */
function encodedArgument(document: string): unknown {
  const fragments = Tokenization.reverseString(document);
  const { name, args } = functionCallOf(fragments.length === 1 ? fragments.firstToken : undefined);
  return name === 'yamlencode' || name === 'jsonencode' ? args?.[0] : undefined;
}

/** `read` is the document as Terraform sees it, and `written` as the user gave it. */
function valuesOf(read: Value, written: unknown, reader: RawReader): Value | undefined {
  if (typeof read !== 'string' && (!(read instanceof Unknown) || typeof written !== 'string')) return read;
  const argument = typeof read === 'string' ? undefined : encodedArgument(written as string);
  if (argument !== undefined) return reader.readData(argument);
  const text = typeof read === 'string' ? read : (written as string);
  const { documents, problems } = parseYamlWithTokens(text, 'values', 'helm');
  // A token may yield any YAML, so the text around it need not parse.
  if (typeof read !== 'string') return problems.length > 0 ? read : reader.readData(documents[0]?.value);
  for (const problem of problems) reportDeferred(reader.reporter, { ...problem, path: ['values'], source: undefined });
  return documents[0]?.value;
}

function setEntries(props: ValueMap): SetEntry[] {
  return SET_PROPS.flatMap((prop) =>
    listAt(props, prop).flatMap((entry, index) =>
      isMap(entry) ? [{ prop, index, name: entry.name ?? null, value: entry.value ?? null, type: entry.type }] : [],
    ),
  );
}

/** A relative path may lead to what only Terraform's folder will hold. */
function withChart(props: ValueMap, reader: RawReader): Pick<ReleaseSpec, 'props' | 'localChart'> {
  const { chart, repository } = props;
  if (typeof chart !== 'string' || repository || chart.includes('://')) return { props };
  const localChart = locateChart(chart, reader.resource.cdktfStack);
  if (localChart !== undefined) return { props, localChart };
  if (!/^(\.|assets\/)/.test(chart)) return { props };
  return { props: { ...props, chart: new Unknown([{ hcl: chart, sensitive: false, knownAtPlan: true }], 'string') } };
}

export function readRawRelease(reader: RawReader): ResourceInput {
  const attributes = reader.attributes();
  const { values: documents, ...props } = asProps(attributes);
  const written = [(reader.resource as { valuesInput?: unknown }).valuesInput].flat();
  const layers = listAt(documents).flatMap((document, index) => {
    const values = valuesOf(document, written[index], reader);
    return values instanceof Unknown ? [anyEntries(values)] : isMap(values) ? [values] : [];
  });
  const values = checkSetEntries(setEntries(props), reader.reporter, mergeLayers(layers));
  return {
    release: {
      ...withChart({ namespace: 'default', ...props }, reader),
      pulledChart: pulledChartOf(props, reader.resource),
      layers: [{ values, sensitive: false }],
    },
    attributes,
  };
}
