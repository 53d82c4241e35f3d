/** What the checks across a cluster's objects must allow for, though it is not in their index. */
import { isMap, type Value, valueAt } from '../core/value';
import { isUnknownKey } from '../core/unknown';
import { qualifiedKind, RELEASE_KIND } from '../kubernetes/identity';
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

function unrenderedRelease({ release, namedChart, cluster }: CheckedInput): PossibleObject | never[] {
  if (release === undefined || namedChart?.coverage === 'complete') return [];
  const { name, namespace } = withLiterals(release.props);
  return { cluster, kind: RELEASE_KIND, name: literal(name), namespace: literal(namespace) };
}

/** A manifest whose kind is a token may be anything. */
const ofUnknownKind = ({ input, objects, cluster }: CheckedInput): PossibleObject[] =>
  input.resource?.type === 'kubernetes_manifest' && objects[0]?.identity.kind === undefined ? [{ cluster }] : [];

/** Groups whose kinds only configure something, so that no pod or Service comes of them. An operator says so itself. */
const CONFIGURATION = /\.(autoscaling\.k8s\.io|traefik\.io)$/;

/** An operator makes objects for a custom resource as Helm does for a release, and names and labels them after it. */
function operatedBy({ identity }: DeclaredObject): PossibleObject[] {
  if (isBuiltinGroup(identity.group ?? '') || identity.namespace === undefined) return [];
  const onlyConfigures = operatedKind(identity).onlyConfigures ?? CONFIGURATION.test(qualifiedKind(identity));
  return onlyConfigures ? [] : [{ ...identity, kind: RELEASE_KIND }];
}

function unlisted(inputs: readonly CheckedInput[], raw: readonly DeclaredObject[]): PossibleObject[] {
  const operated = [...inputs.flatMap(namedObjectsOf), ...raw].flatMap(operatedBy);
  return [...inputs.flatMap(unrenderedRelease), ...inputs.flatMap(ofUnknownKind), ...raw.map(summaryOf), ...operated];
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
