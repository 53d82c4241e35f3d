/** What the checks across a cluster's objects must allow for, though it is not in their index. */
import { isUnknownKey } from '../core/unknown';
import { fingerprint, isMap, type Value, valueAt } from '../core/value';
import { asName, isKind, type ObjectId, qualifiedKind, RELEASE_KIND } from '../kubernetes/identity';
import { isBuiltinGroup } from '../kubernetes/kind';
import { TEMPLATE_PATHS } from '../kubernetes/pod-template';
import { operatedKind } from '../operators';
import type { DeclaredObject } from '../rules/checked-object';
import { type PossibleObject, PossibleObjects } from '../rules/wiring/other-sources';
import type { CheckedInput } from './check-resource';
import { withLiterals } from './literal-names';
import { namedObjectsOf } from './objects-of';

const literal = (value: Value | undefined): string | undefined => (typeof value === 'string' ? value : undefined);

function summaryOf({ identity, normalised, onlyKeys }: DeclaredObject): PossibleObject {
  const path = [...(TEMPLATE_PATHS.get(identity.kind ?? '') ?? []), 'metadata', 'labels'];
  const labels = path.reduce<Value>((value, key) => (isMap(value) ? (valueAt(value, key) ?? {}) : value), normalised);
  const isKnown = isMap(labels) && !Object.keys(labels).some(isUnknownKey);
  return { ...identity, onlyKeys, labels: isKnown ? labels : undefined };
}

/** Charts name their objects after the release, after themselves, or as their values say. */
function namedByChart(id: ObjectId, chart: Value | undefined, values: Value | undefined): PossibleObject[] {
  // A name such as `app` is part of too many others.
  const own = literal(chart)?.match(/([a-z][a-z\d-]{3,})\/?$/)?.[1];
  const overrides = [...fingerprint(values).matchAll(/nameOverride\W+(?:value\W+)?([a-z\d][a-z\d-]+)/gi)];
  const names = [...(own ? [own, own.replaceAll('-', '')] : []), ...overrides.map(([, name]) => name)];
  return names.map((name) => ({ ...id, name }));
}

function unrenderedRelease({ release, namedChart, cluster }: CheckedInput): PossibleObject[] {
  if (release === undefined || namedChart?.coverage === 'complete') return [];
  const { name, namespace, chart } = withLiterals(release.props);
  const id = { cluster, kind: RELEASE_KIND, name: literal(name), namespace: literal(namespace) };
  const values = release.layers.map((layer) => layer.values);
  return [id, ...namedByChart(id, namedChart?.renderer.chart.name ?? chart, values)];
}

const rawRelease = ({ identity, normalised }: DeclaredObject): PossibleObject[] =>
  isKind(identity, '', RELEASE_KIND) ? namedByChart(identity, normalised.chart, normalised.values) : [];

/** A manifest whose kind is a token may be anything. */
const ofUnknownKind = ({ input, objects, cluster }: CheckedInput): PossibleObject[] =>
  input.resource?.type === 'kubernetes_manifest' && objects[0]?.identity.kind === undefined ? [{ cluster }] : [];

/** Groups whose kinds only configure something, so that no pod or Service comes of them. An operator says so itself. */
const CONFIGURATION = /\.(autoscaling\.k8s\.io|traefik\.io)$/;

/** An operator makes objects for a custom resource as Helm does for a release, and names and labels them after it. */
function operatedBy({ identity, normalised }: DeclaredObject): PossibleObject[] {
  if (isBuiltinGroup(identity.group ?? '')) return [];
  const { cluster, namespace, name } = identity;
  // A cluster-scoped one, such as trust-manager's Bundle, may put a ConfigMap of its name in any namespace.
  if (namespace === undefined) return name === undefined ? [] : [{ cluster, kind: 'ConfigMap', name }];
  const { deploysTo, onlyConfigures = CONFIGURATION.test(qualifiedKind(identity)) } = operatedKind(identity);
  const target = deploysTo && asName(valueAt(normalised, ...deploysTo));
  return [
    ...(onlyConfigures ? [] : [{ ...identity, kind: RELEASE_KIND }]),
    ...(target ? [{ cluster, namespace: target }] : []),
  ];
}

function unlisted(inputs: readonly CheckedInput[], raw: readonly DeclaredObject[]): PossibleObject[] {
  const operated = [...inputs.flatMap(namedObjectsOf), ...raw].flatMap(operatedBy);
  return [
    ...inputs.flatMap(unrenderedRelease),
    ...inputs.flatMap(ofUnknownKind),
    ...raw.map(summaryOf),
    ...raw.flatMap(rawRelease),
    ...operated,
  ];
}

/** What raw resources, operators and charts that were not rendered put on one cluster. */
export const besideIndex = (inputs: readonly CheckedInput[], raw: readonly DeclaredObject[]): PossibleObjects =>
  new PossibleObjects(unlisted(inputs, raw));

/** All that goes to each of these clusters. */
export function indexAll(clusters: readonly [readonly CheckedInput[], readonly DeclaredObject[]][]): PossibleObjects {
  return new PossibleObjects(
    clusters.flatMap(([inputs, raw]) => [...inputs.flatMap(namedObjectsOf).map(summaryOf), ...unlisted(inputs, raw)]),
  );
}
