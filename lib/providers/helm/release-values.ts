import { keyValue, Unknown } from '../../core/unknown';
import { isMap, own, put, unknownsIn, type Value, type ValueMap } from '../../core/value';
import { mergeLayers } from '../../helm/values/merge';
import type { ResourceOutput } from '../resource-output';
import { integerEntries, PRINTS_WITH_EXPONENT } from './integers';
import { secretDocument, valuesDocument } from './values-document';

/** Values to merge over those before them. */
export interface EncodedLayer {
  readonly values: ValueMap | Unknown;
  readonly sensitive: boolean;
  /** The values are a token that yields YAML text. */
  readonly isDocument?: boolean;
}

const holdsSecret = (value: Value): boolean => unknownsIn(value).some((unknown) => unknown.sensitive);

/** Parts a map into what a plan may show and what it may not. A list goes whole, since Helm doesn't merge lists. */
function partition(values: ValueMap): { shown: ValueMap; hidden: ValueMap } {
  const [shown, hidden]: [ValueMap, ValueMap] = [{}, {}];
  for (const [key, value] of Object.entries(values)) {
    const secretKey = holdsSecret(keyValue(key));
    if (!secretKey && !holdsSecret(value)) {
      put(shown, key, value);
    } else if (secretKey || !isMap(value)) {
      put(hidden, key, value);
    } else {
      const parts = partition(value);
      put(shown, key, parts.shown);
      put(hidden, key, parts.hidden);
    }
  }
  return { shown, hidden };
}

function withSecretsApart(layer: EncodedLayer): EncodedLayer[] {
  if (layer.sensitive || !holdsSecret(layer.values)) return [layer];
  if (layer.values instanceof Unknown) return [{ ...layer, sensitive: true }];
  const { shown, hidden } = partition(layer.values);
  return [
    { values: shown, sensitive: false },
    { values: hidden, sensitive: true },
  ];
}

/** The merged values, with null in place of each leaf that a layer of the other sort has the last word on. */
function decidedBy(layers: readonly EncodedLayer[], sensitive: boolean): ValueMap {
  const blank = (map: ValueMap): ValueMap =>
    Object.fromEntries(
      Object.keys(map).map((key) => [key, isMap(own(map, key)) ? blank(own(map, key) as ValueMap) : null]),
    );
  // What a layer that is all token replaces can't be known, and `set` must not bring it back.
  const known = layers.slice(layers.findLastIndex((layer) => layer.values instanceof Unknown) + 1);
  return mergeLayers(
    known.map((layer) =>
      layer.sensitive === sensitive ? (layer.values as ValueMap) : blank(layer.values as ValueMap),
    ),
  );
}

/** The attributes of a `helm_release` that carry these values. Integers of at least `exactFrom` arrive as integers. */
export function releaseValues(given: readonly EncodedLayer[], exactFrom: number): ValueMap {
  const layers = given.flatMap(withSecretsApart).filter(({ values }) => Object.keys(values).length > 0);
  const set = integerEntries(decidedBy(layers, false), exactFrom);
  const setSensitive = integerEntries(decidedBy(layers, true), exactFrom);
  return {
    values: layers.map(({ values, sensitive, isDocument }) =>
      isDocument ? values : sensitive ? secretDocument(values) : valuesDocument(values),
    ),
    ...(set && { set }),
    ...(setSensitive && { set_sensitive: setSensitive }),
  };
}

/** What every release gets unless it says otherwise. */
export const RELEASE_DEFAULTS: ValueMap = {
  // The provider would take it from HELM_NAMESPACE.
  namespace: 'default',
  // Without this, Helm keeps the old values when the last one is removed.
  reset_values: true,
  // With this, the provider keeps the values out of `metadata`, which later plans print.
  set_wo_revision: 1,
};

export const SET_ATTRIBUTES = ['set', 'set_list', 'set_sensitive', 'set_wo'];

/** A `helm_release`, given its attributes apart from the values. */
export function encodeRelease(given: ValueMap, layers: readonly EncodedLayer[]): ResourceOutput {
  const encoded = releaseValues(layers, PRINTS_WITH_EXPONENT);
  for (const name of SET_ATTRIBUTES) {
    if (given[name] !== undefined) encoded[name] = [encoded[name] ?? [], given[name] ?? []].flat();
  }
  return {
    attributes: { ...RELEASE_DEFAULTS, ...(given.reuse_values && { reset_values: false }), ...given, ...encoded },
  };
}
