import { mapPaths, SILENT, warningsOnly } from '../core/finding';
import type { DeclaredObject } from '../rules/checked-object';
import type { CheckedRelease } from '../rules/helm';
import { helmChecks } from '../rules/helm/lazy';
import { checkReleaseNamespaces } from '../rules/operation/release-namespace';
import { checkAcrossObjects } from '../rules/wiring';
import { ObjectIndex } from '../rules/wiring/object-index';
import { type ClusterContext, type PossibleObject, PossibleObjects } from '../rules/wiring/other-sources';
import type { CheckedInput } from './check-resource';
import { withLiteralValues } from './literal-names';
import { namedObjectsOf } from './objects-of';

/** The release behind viaHelm, as far as it can clash with another. */
function viaHelmRelease({ input: { origin, resource }, reporter }: CheckedInput): CheckedRelease | never[] {
  if (resource?.type !== 'helm_release') return [];
  return {
    conditional: false,
    construct: origin.owner,
    target: origin.settings.target,
    props: resource.attributes,
    layers: [],
    reporter: mapPaths(reporter, (path) => ['viaHelm', ...path]),
  };
}

const NONE: readonly PossibleObject[] = [];

function checkAcross(
  inputs: readonly CheckedInput[],
  rawObjects: readonly DeclaredObject[],
  possibleObjects: ClusterContext['possibleObjects'],
): ObjectIndex {
  const inputOf = new Map(inputs.flatMap((checked) => namedObjectsOf(checked).map((each) => [each, checked.input])));
  const index = new ObjectIndex([...inputOf.keys()]);
  checkAcrossObjects(index, {
    rawObjects,
    possibleObjects,
    externalTo: (subject) => inputOf.get(subject)?.origin.settings.external ?? NONE,
    isAdopted: (subject) => inputOf.get(subject)?.resource?.adopts ?? false,
    ignoresChanges: (subject, field) =>
      inputOf.get(subject)?.resource?.ignoreChanges?.some((path) => path === 'all' || path.endsWith(field)) ?? false,
  });
  const releases = inputs.flatMap((input) => input.release ?? viaHelmRelease(input)).map(withLiteralValues);
  if (releases.length > 1) helmChecks().checkAcrossReleases(releases);
  checkReleaseNamespaces(releases, [...index.all, ...rawObjects], (release, name) => {
    const named =
      inputs.find((each) => each.input.origin.owner === release.construct)?.input.origin.settings.external ?? NONE;
    const { own, elsewhere } = possibleObjects();
    const all = [new PossibleObjects(named), own, elsewhere?.objects];
    return all.some((objects) => objects?.has(`Namespace/${name}`) || objects?.has('Namespace/'));
  });
  return index;
}

/** A copy of an input whose own objects report only warnings, and whose chart reports nothing. */
function withoutErrors(input: CheckedInput): CheckedInput {
  const objects = namedObjectsOf(input).map((object) => {
    const reporter = object.rendered ? SILENT : warningsOnly(object.context.reporter);
    return { ...object, context: { ...object.context, reporter } };
  });
  const release = input.release && { ...input.release, reporter: SILENT };
  return { ...input, reporter: SILENT, objects, chart: undefined, namedChart: undefined, release };
}

/** Runs the checks across a cluster's inputs. Audited ones get a pass of their own, so that an audit fails no other input. */
export function checkTogether(
  inputs: readonly CheckedInput[],
  raw: readonly DeclaredObject[],
  possibleObjects: ClusterContext['possibleObjects'],
): { index: ObjectIndex; withAudited: ObjectIndex } {
  const audited = inputs.filter(({ input }) => input.resource?.raw);
  const others = inputs.filter(({ input }) => !input.resource?.raw);
  const owners = new Set(audited.map(({ input }) => input.origin.owner));
  const named = raw.filter(
    ({ identity: { kind, name }, construct, onlyKeys }) => kind && name && !onlyKeys && !owners.has(construct),
  );
  const index = checkAcross(others, named, possibleObjects);
  if (audited.length === 0) return { index, withAudited: index };
  return { index, withAudited: checkAcross([...others.map(withoutErrors), ...audited], named, possibleObjects) };
}
