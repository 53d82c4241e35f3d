/** What an object needs of others, and what it gives them, as keys that are equal where the two meet. */
import { withLiterals } from '../../check/literal-names';
import { namedObjectsOf } from '../../check/objects-of';
import { listAt, type Value, valueAt } from '../../core/value';
import type { Chart } from '../../helm/chart';
import { asName, isCrd, isKind, type ObjectId } from '../../kubernetes/identity';
import type { CheckedObject, DeclaredObject } from '../../rules/checked-object';
import { lookupKey } from '../../rules/wiring/object-index';
import { usesOf } from '../../rules/wiring/references';
import { idsOf } from '../../rules/wiring/references/known-names';
import type { CheckedResource } from '../checked-resource';

/** From the strongest, which wins where two would make a cycle. */
export const REASONS = [
  /** The server refuses the object without it: its Namespace or its CRD. */
  'exists',
  /** The object doesn't work without it: its class, or what its pods use. */
  'works',
  /** It admits or reconciles the object. */
  'controls',
  /** The object names it. */
  'named',
] as const;

export interface Need {
  readonly reason: (typeof REASONS)[number];
  readonly key: string;
  /** Of what is needed. */
  readonly kind?: string;
}

const kindKey = (group: unknown, kind: unknown): string => `kind ${String(group)}/${String(kind)}`;
const groupKey = (group: unknown): string => `group ${String(group)}`;
const operatorKey = (group: unknown, resource: string): string => `operator ${String(group)}/${resource}`;

export const namespaceKey = (name: ObjectId['name']): string => lookupKey({ kind: 'Namespace', name });

const namespaceNeed = (name: Value | undefined): Need[] =>
  asName(name) ? [{ reason: 'exists', kind: 'Namespace', key: namespaceKey(asName(name)) }] : [];

const crdNeed = (key: string): Need => ({ reason: 'exists', key });

/** The Namespaces and CRDs that must be there before a resource. */
export function prerequisitesOf(checked: CheckedResource): Need[] {
  const ofObjects = namedObjectsOf(checked).flatMap(({ identity: { group, kind, namespace }, kind: { origin } }) => [
    ...namespaceNeed(namespace),
    ...(origin === 'builtin' ? [] : [crdNeed(kindKey(group, kind)), crdNeed(groupKey(group))]),
  ]);
  return [...namespaceNeed(withLiterals(checked.output.attributes.namespace ?? null)), ...ofObjects];
}

/** The same for the object of a raw resource. */
export function prerequisitesOfRaw({ identity: { group, kind, namespace } }: DeclaredObject): Need[] {
  return [...namespaceNeed(namespace), crdNeed(kindKey(group, kind))];
}

/** By the kind that has a class: that of the class, the field that names it, and the mark of the default one. */
const DEFAULT_CLASSES = [
  ['Ingress', 'IngressClass', 'ingressClassName', 'ingressclass.kubernetes.io/is-default-class'],
  ['PersistentVolumeClaim', 'StorageClass', 'storageClassName', 'storageclass.kubernetes.io/is-default-class'],
] as const;

/** What an object needs beside its Namespace and its CRD. */
export function needsOf(subject: CheckedObject): Need[] {
  const { identity, normalised, kind } = subject;
  const needs = usesOf(subject).map(({ id, isOfPod }): Need => {
    const isNeeded = isOfPod || /(Class|Role)$/.test(id.kind ?? '');
    return { reason: isNeeded ? 'works' : 'named', key: lookupKey(id), kind: id.kind };
  });
  const account = asName(valueAt(normalised, 'metadata', 'annotations', 'kubernetes.io/service-account.name'));
  if (account && isKind(identity, '', 'Secret')) {
    needs.push({ reason: 'works', key: lookupKey({ ...identity, kind: 'ServiceAccount', name: account }) });
  }
  for (const [user, ofClass, field] of DEFAULT_CLASSES) {
    if (identity.kind === user && valueAt(normalised, 'spec', field) === undefined)
      needs.push({ reason: 'works', key: `default ${ofClass}` });
  }
  if (kind.origin !== 'builtin') {
    const plural = (kind.origin === 'custom' && kind.crd.plural) || `${identity.kind?.toLowerCase()}s`;
    needs.push({ reason: 'controls', key: operatorKey(identity.group, plural) });
  }
  return needs;
}

/** For a Namespace or a CRD, the key by which others need it to exist. */
export function prerequisiteKeysOf({ identity, normalised }: DeclaredObject): string[] {
  if (isKind(identity, '', 'Namespace')) return [lookupKey(identity)];
  if (!isCrd(identity)) return [];
  return [kindKey(valueAt(normalised, 'spec', 'group'), valueAt(normalised, 'spec', 'names', 'kind'))];
}

/** Only the operator of a kind may write the status or the finalizers of its objects. */
function operatedUnder({ normalised }: DeclaredObject): string[] {
  return listAt(normalised, 'rules').flatMap((rule) =>
    listAt(rule, 'resources').flatMap((resource) => {
      const plural = /^(\w+)\/(status|finalizers)$/.exec(String(resource))?.[1];
      const writes = listAt(rule, 'verbs').some((verb) => /^(update|patch|\*)$/.test(String(verb)));
      return plural && writes ? listAt(rule, 'apiGroups').map((group) => operatorKey(group, plural)) : [];
    }),
  );
}

export function keysProvidedBy(object: DeclaredObject | CheckedObject): string[] {
  const { identity, normalised, onlyKeys } = object as DeclaredObject;
  if (identity.name === undefined || onlyKeys) return [];
  const keys = [lookupKey(identity), ...prerequisiteKeysOf(object)];
  for (const [, ofClass, , mark] of DEFAULT_CLASSES) {
    if (identity.kind === ofClass && valueAt(normalised, 'metadata', 'annotations', mark) === 'true')
      keys.push(`default ${ofClass}`);
  }
  if (!('context' in object)) return keys;
  const isChartsRole = object.rendered && /^(Cluster)?Role$/.test(identity.kind ?? '');
  return [...keys, ...idsOf(object).slice(1).map(lookupKey), ...(isChartsRole ? operatedUnder(object) : [])];
}

function groupsInText({ texts, subcharts }: Chart): string[] {
  const defining = [...texts.values()].filter((text) => /^kind: *"?CustomResourceDefinition/m.test(text));
  const groups = defining.flatMap((text) =>
    [...text.matchAll(/^ {2,4}group: *["']?([\w.-]+)/gm)].map((match) => match[1]),
  );
  return [...groups.map(groupKey), ...subcharts.flatMap(groupsInText)];
}

/** Where a chart's templates did not run, their text still tells the groups of the CRDs among them. */
export function keysInTemplates({ namedChart: chart }: CheckedResource): string[] {
  return chart?.coverage === 'none' ? groupsInText(chart.renderer.chart) : [];
}
