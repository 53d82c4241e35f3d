import { editDistance, nearest } from '../../core/suggest';
import { Unknown } from '../../core/unknown';
import { kindOf, quote, type ValueMap } from '../../core/value';
import { DNS_1035_LABEL, DNS_SUBDOMAIN } from '../../kubernetes/formats/names';
import { groupOf } from '../../kubernetes/identity';
import type { Kind } from '../../kubernetes/kind';
import { allBuiltinKinds, builtinKind, builtinType, bundledMinor } from '../../schema/builtin';
import type { StoredKind } from '../../schema/builtin/stored';
import type { Crd } from '../../schema/crd';
import type { CheckContext } from '../../schema/field';
import { requiredField, wrongType } from '../../schema/rules';
import { apiNotServed, unknownKind } from './rules';

/** The CRDs that synth knows, the nearest first. Finding them may take work, so they are asked for by need. */
export type KnownCrds = () => readonly Crd[];

const UNKNOWN: Kind = { origin: 'unknown' };
const RETARGET = "name your cluster's version with Checks.of(app).targetKubernetes()";

/** Whether the API server itself serves this group, or once did. A CRD's group must have a dot. */
export function isBuiltinGroup(group: string): boolean {
  return !group.includes('.') || allBuiltinKinds().some(({ apiVersion }) => groupOf(apiVersion) === group);
}

/** The apiVersion to use for a built-in kind: a stable one before a beta, a newer before an older. */
function servedVersion(kind: string, minor: number): string | undefined {
  const versions = allBuiltinKinds()
    .filter((candidate) => candidate.kind === kind && candidate.served.includes(bundledMinor(minor)))
    .map(({ apiVersion }) => apiVersion);
  return versions.findLast((apiVersion) => /v\d+$/.test(apiVersion)) ?? versions.at(-1);
}

/** Outside the bundled versions, what we don't know may well exist. */
function certainty({ target: { kubernetes: minor } }: CheckContext): { severity: 'error' | 'warning' } {
  return { severity: bundledMinor(minor) === minor ? 'error' : 'warning' };
}

function lookUpBuiltin(apiVersion: string, kind: string, stored: StoredKind, context: CheckContext): Kind {
  const { reporter } = context;
  const minor = context.target.kubernetes;
  if (!stored.served.includes(bundledMinor(minor))) {
    const optIn = stored.optIn?.includes(bundledMinor(minor)) ?? false;
    const replacement = servedVersion(kind, minor);
    const otherwise = optIn ? 'acknowledge this if your cluster has it on' : RETARGET;
    reporter.report(
      apiNotServed,
      ['apiVersion'],
      `Kubernetes 1.${bundledMinor(minor)} ${optIn ? 'by default ' : ''}does not serve ${kind} in ${apiVersion}.`,
      replacement === undefined ? `${otherwise}.` : `use ${replacement}, or ${otherwise}.`,
      certainty(context),
    );
    if (!optIn) return UNKNOWN;
  }
  return { origin: 'builtin', namespaced: stored.namespaced, schema: builtinType(stored.type, minor) };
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
  const replacement = servedVersion(kind, minor);
  if (replacement !== undefined) {
    return reporter.report(apiNotServed, ['apiVersion'], message, `use ${replacement}.`, certainty(context));
  }
  const kinds = allBuiltinKinds().map((candidate) => candidate.kind);
  const meant = nearest(kind, kinds);
  const fix =
    kind === 'PodSecurityPolicy'
      ? 'use Pod Security Admission: label the Namespace with pod-security.kubernetes.io/enforce.'
      : meant !== undefined && meant !== kind
        ? `did you mean ${meant}?`
        : `correct it; or if your cluster has it, ${RETARGET} or give its CRD to addCrds().`;
  reporter.report(unknownKind, ['kind'], message, fix, certainty(context));
}

const oneSlipApart = (a: string, b: string): boolean =>
  editDistance(a.toLowerCase(), b.toLowerCase(), 1) <= (a.length > 5 ? 1 : 0);

/** Reports a kind that no CRD elsewhere can account for: it is malformed, or one slip from a kind that we know. */
function reportSlip(apiVersion: string, kind: string, crds: readonly Crd[], context: CheckContext): boolean {
  const group = groupOf(apiVersion);
  const report = (field: string, fix: string): true => {
    context.reporter.report(unknownKind, [field], `There is no ${quote(kind)} in ${quote(apiVersion)}.`, fix);
    return true;
  };
  const otherKind = crds.find((crd) => crd.group === group && oneSlipApart(crd.kind, kind));
  if (otherKind) return report('kind', `did you mean ${otherKind.kind}?`);
  const otherGroup = crds.find((crd) => crd.kind === kind && oneSlipApart(crd.group, group));
  if (otherGroup) return report('apiVersion', `did you mean the group ${otherGroup.group}?`);
  const builtin = servedVersion(kind, context.target.kubernetes);
  if (builtin !== undefined && (group.endsWith('.k8s.io') || oneSlipApart(groupOf(builtin), group))) {
    return report('apiVersion', `did you mean ${builtin}?`);
  }
  if (!DNS_SUBDOMAIN.test(group) || !DNS_1035_LABEL.test(apiVersion.slice(group.length + 1))) {
    return report('apiVersion', 'write group/version in lower case, such as example.com/v1.');
  }
  return !DNS_1035_LABEL.test(kind.toLowerCase()) && report('kind', 'write the kind as its CRD names it.');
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
  const stored = builtinKind(apiVersion, kind);
  if (stored) return lookUpBuiltin(apiVersion, kind, stored, context);

  const group = groupOf(apiVersion);
  const definitions = knownCrds().filter((crd) => crd.group === group && crd.kind === kind);
  if (definitions.length > 0) return lookUpCustom(apiVersion, definitions, context);
  if (kind.endsWith('List') && Array.isArray(object.items)) {
    const fix = 'give it to a SafeManifestSet, which makes one resource of each item.';
    context.reporter.report(unknownKind, ['kind'], 'A manifest holds one object, and this is a list of them.', fix);
  } else if (isBuiltinGroup(group)) {
    reportMissingBuiltin(apiVersion, kind, context);
  } else if (!reportSlip(apiVersion, kind, knownCrds(), context)) {
    context.reporter.unchecked([], `No CRD for ${kind} in ${group} is known. Give it to Checks.of(app).addCrds().`);
  }
  return UNKNOWN;
}
