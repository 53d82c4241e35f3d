import { mapPaths, type Reporter } from '../core/finding';
import { groupBy } from '../core/group-by';
import { once } from '../core/once';
import { formatPath } from '../core/path';
import { describeRelease } from '../helm/release';
import { UNNAMED_CLUSTER } from '../kubernetes/cluster';
import { describeObject, qualifiedKind } from '../kubernetes/identity';
import { toProviderManifest } from '../providers/kubernetes/provider-manifest';
import { checkHandEscapes, checkInterpolation } from '../rules/operation/interpolation';
import type { Crd } from '../schema/crd';
import { checkCharts } from './check-chart';
import { checkObject } from './check-object';
import { type CheckedInput, checkResource } from './check-resource';
import type { FindingCollector } from './finding-collector';
import type { Input, InputObject } from './input';
import { withLiteralValues } from './literal-names';
import { objectsOf } from './objects-of';

function reporterFor({ writtenPath, delivery }: InputObject, { resource }: Input, own: Reporter): Reporter {
  const reporter = writtenPath ? mapPaths(own, writtenPath) : own;
  if (!resource?.raw || delivery !== 'typed') return reporter;
  const { typedReporter } = require('../rules/audit/raw-resources') as typeof import('../rules/audit/raw-resources');
  return typedReporter(reporter);
}

function checkWith(input: Input, crds: () => readonly Crd[], collector: FindingCollector): CheckedInput {
  const { origin, stack = '', cluster = UNNAMED_CLUSTER, conditional = false } = input;
  const { target, crds: added } = origin.settings;
  const construct = origin.owner;
  const reporter = collector.reporterFor(origin);
  const context = { stack, cluster, conditional, construct, target, knownCrds: once(() => [...crds(), ...added]) };

  const objects = (input.objects ?? []).map((object) => {
    const own = object.origin ? collector.reporterFor(object.origin) : reporter;
    const checked = checkObject(object, reporterFor(object, input, own), context);
    own.subject = () => describeObject(checked.identity);
    if (!input.resource?.raw) checkHandEscapes(checked.object, own.origin.locate, checked.context.reporter);
    return checked;
  });
  const release = input.release && { ...input.release, conditional, construct, target, crds: added, reporter };
  if (release) {
    reporter.subject = () => describeRelease(withLiteralValues(release));
    const { name = null, namespace = null, version = null } = release.props;
    checkInterpolation({ name, namespace, version }, reporter);
  }
  for (const { values, locate } of input.resource?.raw ? [] : (release?.layers ?? [])) {
    checkHandEscapes(values, locate ?? origin.locate, reporter);
  }
  const charts = release && checkCharts(release, context);
  const [first] = objects;
  const providerManifest =
    first?.delivery === 'manifest' ? toProviderManifest(first.normalised, first.kind, target.kubernetes) : undefined;
  const checked = { input, cluster, reporter, objects, release, ...charts, providerManifest };
  checkResource(checked);
  return checked;
}

/** The CRDs that the App installs on an input's cluster, and those that it installs where that may be. */
interface AppCrds {
  readonly known: () => readonly Crd[];
  readonly possible: () => readonly Crd[];
}

const PERHAPS_ELSEWHERE = "Synth can't tell whether the App installs this CRD on this cluster or on another.";
export const NAME_THE_CLUSTERS = 'To tell it, name the cluster of each stack with Checks.of(stack).targetCluster().';

function possibleCrdsFor(checked: CheckedInput, { known, possible }: AppCrds): Crd[] {
  const groups = new Set(
    objectsOf(checked).flatMap(({ kind, identity }) => (kind.origin === 'unknown' ? [identity.group] : [])),
  );
  const candidates = groups.size > 0 ? possible().filter(({ group }) => groups.has(group)) : [];
  if (candidates.length === 0) return [];
  const certain = new Set([...known(), ...checked.input.origin.settings.crds].map(qualifiedKind));
  return candidates.filter((crd) => !certain.has(qualifiedKind(crd)));
}

/** Runs every check that needs no other input. What rests on a CRD that may be for another cluster is only a warning. */
export function checkInput(input: Input, crds: AppCrds, collector: FindingCollector): CheckedInput {
  const { pending, collected } = collector;
  const [reported, skipped] = [pending.length, collected.unchecked.length];
  const checked = checkWith(input, crds.known, collector);
  const possible = possibleCrdsFor(checked, crds);
  if (possible.length === 0) return checked;

  const placeOf = ({ rule, path }: (typeof pending)[number]): string => `${rule.id} ${formatPath(path)}`;
  const certain = groupBy(pending.splice(reported), ({ reporter }) => reporter);
  collected.unchecked.length = skipped;
  const again = checkWith(input, () => [...crds.known(), ...possible], collector);
  for (const entry of pending.splice(reported)) {
    const { reporter, rule, severity = rule.severity, message, fix } = entry;
    const stands = severity !== 'error' || certain.get(reporter)?.some((other) => placeOf(other) === placeOf(entry));
    const worded = { message: `${message} ${PERHAPS_ELSEWHERE}`, fix: `${fix} ${NAME_THE_CLUSTERS}` };
    pending.push(stands ? entry : { ...entry, ...worded, severity: 'warning' });
  }
  return again;
}
