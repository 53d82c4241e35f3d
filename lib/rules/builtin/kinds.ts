import type { StoredKind } from '../../core/stored-schemas';
import { editDistance, nearest } from '../../core/suggest';
import { Unknown } from '../../core/unknown';
import { kindOf, quote, type ValueMap } from '../../core/value';
import { DNS_1035_LABEL, DNS_SUBDOMAIN, KIND_NAME } from '../../kubernetes/formats/names';
import { groupOf } from '../../kubernetes/identity';
import { isBuiltinGroup, type Kind } from '../../kubernetes/kind';
import {
  allBuiltinKinds,
  builtinKind,
  builtinType,
  bundledMinor,
  describeMinors,
  NAME_YOUR_VERSION,
  NEWEST_MINOR,
  OLDEST_MINOR,
  pulledKind,
} from '../../schema/builtin';
import { operatedKind } from '../../operators';
import type { Crd } from '../../schema/crd';
import type { CheckContext } from '../../schema/field';
import { requiredField, wrongType } from '../../schema/rules';
import { apiNotServed, unknownKind } from './rules';

/** The CRDs that synth knows, the nearest first. Finding them may take work, so they are asked for by need. */
export type KnownCrds = () => readonly Crd[];

const UNKNOWN: Kind = { origin: 'unknown' };
const PULL_CLUSTER = 'npx cdktf-safe-k8s pull --cluster';

/** The apiVersion to use for a built-in kind: a stable one before a beta, a newer before an older. */
function servedVersion(kind: string, minor: number): string | undefined {
  const versions = allBuiltinKinds()
    .filter((candidate) => candidate.kind === kind && candidate.served.includes(bundledMinor(minor)))
    .map(({ apiVersion }) => apiVersion);
  return versions.findLast((apiVersion) => /v\d+$/.test(apiVersion)) ?? versions.at(-1);
}

/** Alpha comes before beta, and beta before stable. NaN for what is no version. */
function maturity(apiVersion: string): number {
  const [, major, stage, count = 0] = /(?:^|\/)v(\d+)(?:(alpha|beta)(\d+))?$/.exec(apiVersion) ?? [];
  return Number(major) * 300 + ['alpha', 'beta', undefined].indexOf(stage) * 100 + Number(count);
}

function nearestKind(kind: string): string | undefined {
  const kinds = allBuiltinKinds().map((known) => known.kind);
  return nearest(kind, kinds);
}

/** Whether a version after the bundled ones may add this: a later version of a known kind, or a kind like no other. */
function looksNew(apiVersion: string, kind: string): boolean {
  const inGroup = allBuiltinKinds().filter((known) => groupOf(known.apiVersion) === groupOf(apiVersion));
  const earlier = inGroup.filter((known) => known.kind === kind);
  if (earlier.length > 0) return earlier.every((known) => maturity(known.apiVersion) < maturity(apiVersion));
  if (inGroup.length === 0 || Number.isNaN(maturity(apiVersion)) || kind === 'PodSecurityPolicy') return false;
  return nearestKind(kind) === undefined;
}

/** A version before the bundled ones may have anything. One after them has only what they have, and what is new. */
function severityOfMissing({ kubernetes: minor, cluster }: CheckContext['target'], isNew = false): 'error' | 'warning' {
  const mayExist = minor < OLDEST_MINOR || (minor > NEWEST_MINOR && isNew);
  return mayExist && cluster === undefined ? 'warning' : 'error';
}

function lookUpBuiltin(apiVersion: string, kind: string, stored: StoredKind, context: CheckContext): Kind {
  const { reporter } = context;
  const minor = context.target.kubernetes;
  const { cluster } = context.target;
  if (cluster && !cluster.served.has(`${apiVersion}/${kind}`)) {
    const other = allBuiltinKinds().findLast(
      (each) => each.kind === kind && cluster.served.has(`${each.apiVersion}/${kind}`),
    );
    const fix = other ? `use ${other.apiVersion}.` : `if it does by now, run "${PULL_CLUSTER}".`;
    reporter.report(apiNotServed, ['apiVersion'], `Your cluster does not serve ${kind} in ${apiVersion}.`, fix, {
      servedIn: other?.apiVersion,
    });
    return UNKNOWN;
  }
  if (!cluster && !stored.served.includes(bundledMinor(minor))) {
    const optIn = stored.optIn?.includes(bundledMinor(minor)) ?? false;
    const replacement = servedVersion(kind, minor);
    const otherwise = optIn ? 'acknowledge this if your cluster has it on' : NAME_YOUR_VERSION;
    const others = stored.served.length > 0 ? ` It is served in ${describeMinors(stored.served)}.` : '';
    reporter.report(
      apiNotServed,
      ['apiVersion'],
      `Kubernetes 1.${bundledMinor(minor)} ${optIn ? 'by default ' : ''}does not serve ${kind} in ${apiVersion}.${others}`,
      replacement === undefined ? `${otherwise}.` : `use ${replacement}, or ${otherwise}.`,
      { severity: severityOfMissing(context.target), servedIn: replacement },
    );
    if (!optIn) return UNKNOWN;
  }
  const schema = builtinType(stored.type, context.target);
  const { spec } = schema.properties ?? {};
  if (spec && spec.type === undefined) reporter.unchecked(['spec'], `The library has no schema for a ${kind}'s spec.`);
  return { origin: 'builtin', namespaced: stored.namespaced, schema };
}

function lookUpCustom(apiVersion: string, definitions: readonly Crd[], { reporter }: CheckContext): Kind {
  const name = apiVersion.slice(apiVersion.indexOf('/') + 1);
  for (const crd of definitions) {
    const version = crd.versions.find((candidate) => candidate.name === name && candidate.served);
    if (version) return { origin: 'custom', namespaced: crd.namespaced, crd, version };
  }
  const served = definitions.flatMap(({ group, versions }) =>
    versions.filter((version) => version.served).map((version) => `${group}/${version.name}`),
  );
  const fix = served.length > 0 ? `use ${[...new Set(served)].join(' or ')}.` : 'have the CRD serve a version.';
  reporter.report(apiNotServed, ['apiVersion'], `The CRD does not serve ${quote(apiVersion)}.`, fix);
  return UNKNOWN;
}

function reportMissingBuiltin(apiVersion: string, kind: string, context: CheckContext): void {
  const { reporter } = context;
  const minor = context.target.kubernetes;
  const message = `Kubernetes 1.${bundledMinor(minor)} has no ${quote(kind)} in ${quote(apiVersion)}.`;
  const severity = severityOfMissing(context.target, looksNew(apiVersion, kind));
  const servedIn = servedVersion(kind, minor);
  if (servedIn !== undefined) {
    return reporter.report(apiNotServed, ['apiVersion'], message, `use ${servedIn}.`, { severity, servedIn });
  }
  const meant = nearestKind(kind);
  const fix =
    kind === 'PodSecurityPolicy'
      ? 'use Pod Security Admission: label the Namespace with pod-security.kubernetes.io/enforce.'
      : meant !== undefined && meant !== kind
        ? `did you mean ${meant}?`
        : `correct it; or if your cluster has it, ${NAME_YOUR_VERSION} or give its CRD to addCrds().`;
  reporter.report(unknownKind, ['kind'], message, fix, { severity });
}

const oneTypoApart = (a: string, b: string): boolean =>
  editDistance(a.toLowerCase(), b.toLowerCase(), 1) <= (a.length > 5 ? 1 : 0);

/** Reports a kind that no CRD elsewhere can account for: it is malformed, or one typo away from a kind that we know. */
function reportMisspeltKind(apiVersion: string, kind: string, crds: readonly Crd[], context: CheckContext): boolean {
  const group = groupOf(apiVersion);
  const report = (field: string, fix: string): true => {
    context.reporter.report(unknownKind, [field], `There is no ${quote(kind)} in ${quote(apiVersion)}.`, fix);
    return true;
  };
  const otherKind = crds.find((crd) => crd.group === group && oneTypoApart(crd.kind, kind));
  if (otherKind) return report('kind', `did you mean ${otherKind.kind}?`);
  const otherGroup = crds.find((crd) => crd.kind === kind && oneTypoApart(crd.group, group));
  if (otherGroup) return report('apiVersion', `did you mean the group ${otherGroup.group}?`);
  // The storage version migrator's own CRD has the name of a built-in kind.
  const builtin = group === 'migration.k8s.io' ? undefined : servedVersion(kind, context.target.kubernetes);
  if (builtin !== undefined && (group.endsWith('.k8s.io') || oneTypoApart(groupOf(builtin), group))) {
    return report('apiVersion', `did you mean ${builtin}?`);
  }
  if (!DNS_SUBDOMAIN.test(group) || !DNS_1035_LABEL.test(apiVersion.slice(group.length + 1))) {
    return report('apiVersion', 'write group/version in lower case, such as example.com/v1.');
  }
  return !KIND_NAME.test(kind) && report('kind', 'write the kind as its CRD names it.');
}

function readTypeField(object: ValueMap, key: string, { reporter }: CheckContext): string | undefined {
  const value = object[key];
  if (typeof value === 'string' && value !== '') return value;
  if (value === undefined || value === null || value === '') {
    reporter.report(requiredField, [key], `Every Kubernetes object needs its ${key}.`, `set ${key}.`);
  } else if (!(value instanceof Unknown)) {
    reporter.report(wrongType, [key], `This field takes a string, and holds ${kindOf(value)}.`, 'write a string.');
  }
  return undefined;
}

/** Finds an object's kind among the built-in ones and the known CRDs, and reports one that can't exist. */
export function lookUpKind(object: ValueMap, knownCrds: KnownCrds, context: CheckContext): Kind {
  const apiVersion = readTypeField(object, 'apiVersion', context);
  const kind = readTypeField(object, 'kind', context);
  if (apiVersion === undefined || kind === undefined) return UNKNOWN;
  const stored = pulledKind(apiVersion, kind, context.target) ?? builtinKind(apiVersion, kind);
  if (stored) return lookUpBuiltin(apiVersion, kind, stored, context);

  const group = groupOf(apiVersion);
  const definitions = knownCrds().filter((crd) => crd.group === group && crd.kind === kind);
  if (definitions.length > 0) return lookUpCustom(apiVersion, definitions, context);
  const isServed = context.target.cluster?.served.has(`${apiVersion}/${kind}`);
  if (kind.endsWith('List') && Array.isArray(object.items)) {
    const fix = 'give it to a SafeManifestSet, which makes one resource of each item.';
    context.reporter.report(unknownKind, ['kind'], 'A manifest holds one object, and this is a list of them.', fix);
  } else if (!isServed && isBuiltinGroup(group)) {
    reportMissingBuiltin(apiVersion, kind, context);
  } else if (isServed || !reportMisspeltKind(apiVersion, kind, knownCrds(), context)) {
    const fix = `Run "${PULL_CLUSTER}", or give it to Checks.of(app).addCrds().`;
    context.reporter.unchecked([], `No CRD for ${kind} in ${group} is known, so its schema is not checked. ${fix}`);
    const { scope } = operatedKind({ group, kind });
    if (scope) return { origin: 'unknown', namespaced: scope === 'Namespaced' };
  }
  return UNKNOWN;
}
