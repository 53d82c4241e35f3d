import { Tokenization } from 'cdktf';
import { Unknown } from '../../core/unknown';
import { isMap, type Value, type ValueMap } from '../../core/value';
import { mergeLayers } from '../../helm/values/merge';
import { anyEntries, type ReleaseSpec } from '../../helm/release';
import { checkSetEntries, type SetEntry } from '../../rules/helm';
import { parseYamlWithTokens } from '../../terraform/tokens/yaml-text';
import { locateChart } from '../read/chart-location';
import type { Declaration } from '../safe-resource';
import { asProps } from '../../providers/attribute-names';
import { NOTHING_EMITTED } from './raw-manifest';
import type { RawReader } from './raw-reader';

const SET_PROPS = ['set', 'setList', 'setSensitive'];

/** The argument, where a document is `Fn.yamlencode(…)` or `Fn.jsonencode(…)`. */
function encodedArgument(document: string): unknown {
  const fragments = Tokenization.reverseString(document);
  const call =
    fragments.length === 1 ? (fragments.firstToken as { name?: string; args?: unknown[] } | undefined) : undefined;
  return call?.name === 'yamlencode' || call?.name === 'jsonencode' ? call.args?.[0] : undefined;
}

/** `read` is the document as Terraform sees it, and `written` as the user gave it. */
function valuesOf(read: Value, written: unknown, reading: RawReader): Value | undefined {
  if (typeof read !== 'string' && (!(read instanceof Unknown) || typeof written !== 'string')) return read;
  const argument = typeof read === 'string' ? undefined : encodedArgument(written as string);
  if (argument !== undefined) return reading.readData(argument);
  const { documents, problems } = parseYamlWithTokens(
    typeof read === 'string' ? read : (written as string),
    'values',
    'helm',
  );
  // A token may yield any YAML, so the text around it need not parse.
  if (typeof read !== 'string') return problems.length > 0 ? read : reading.readData(documents[0]?.value);
  for (const problem of problems) reading.place.note({ ...problem, path: ['values'], source: undefined });
  return documents[0]?.value;
}

function setEntries(props: ValueMap): SetEntry[] {
  return SET_PROPS.flatMap((prop) =>
    [props[prop]]
      .flat()
      .flatMap((entry, index) =>
        isMap(entry) ? [{ prop, index, name: entry.name ?? null, value: entry.value ?? null, type: entry.type }] : [],
      ),
  );
}

/** A relative path may lead to what only Terraform's folder will hold. */
function withChart(props: ValueMap, reading: RawReader): Pick<ReleaseSpec, 'props' | 'localChart'> {
  const { chart, repository } = props;
  if (typeof chart !== 'string' || repository || chart.includes('://')) return { props };
  const localChart = locateChart(chart, reading.resource.cdktfStack);
  if (localChart !== undefined) return { props, localChart };
  const isPath = /^(\.|assets\/)/.test(chart);
  return {
    props: isPath
      ? { ...props, chart: new Unknown([{ hcl: chart, sensitive: false, knownAtPlan: true }], 'string') }
      : props,
  };
}

export function declareRawRelease(reading: RawReader): Declaration {
  const { values: documents, ...props } = asProps(reading.attributes());
  const written = [(reading.resource as { valuesInput?: unknown }).valuesInput].flat();
  const layers = [documents ?? []].flat().flatMap((document, index) => {
    const values = valuesOf(document, written[index], reading);
    return values instanceof Unknown ? [anyEntries(values)] : isMap(values) ? [values] : [];
  });
  const values = checkSetEntries(setEntries(props), reading.place, mergeLayers(layers));
  return {
    release: { ...withChart({ namespace: 'default', ...props }, reading), layers: [{ values, sensitive: false }] },
    finish: () => NOTHING_EMITTED,
  };
}
