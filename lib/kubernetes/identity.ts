import { Unknown } from '../core/unknown';
import { fingerprint, type Value, valueAt, type ValueMap } from '../core/value';
import type { Cluster } from './cluster';

/** What tells objects apart. A member is undefined where it is missing or malformed, or must be literal and isn't. */
export interface ObjectId {
  readonly cluster?: Cluster;
  /** `''` for the core group. */
  readonly group?: string;
  readonly kind?: string;
  readonly namespace?: string | Unknown;
  readonly name?: string | Unknown;
  /** The version in which it is written, which tells no objects apart. */
  readonly apiVersion?: string;
}

/** The kind by which a Helm release is named among objects. Its group is `''`, unlike that of Flux's kind. */
export const RELEASE_KIND = 'HelmRelease';

const literal = (value: Value | undefined): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

/** A value as a name or a namespace. */
export const asName = (value: Value | undefined): string | Unknown | undefined =>
  value instanceof Unknown ? value : literal(value);

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));
}

export function identify(object: ValueMap, cluster?: Cluster): ObjectId {
  const apiVersion = literal(object.apiVersion);
  return {
    cluster,
    apiVersion,
    group: apiVersion === undefined ? undefined : groupOf(apiVersion),
    kind: literal(object.kind),
    namespace: asName(valueAt(object, 'metadata', 'namespace')),
    name: asName(valueAt(object, 'metadata', 'name')),
  };
}

export function isKind(id: ObjectId, group: string, kind: string): boolean {
  return id.kind === kind && id.group === group;
}

export const isCrd = (id: ObjectId): boolean => isKind(id, 'apiextensions.k8s.io', 'CustomResourceDefinition');

/** As kubectl names a kind: `Service`, `Deployment.apps`. */
export function qualifiedKind({ group, kind = '' }: ObjectId): string {
  return group ? `${kind}.${group}` : kind;
}

/** The reverse of `qualifiedKind`. */
export function parseKind(qualified: string): { readonly group: string; readonly kind: string } {
  const dot = qualified.indexOf('.');
  return dot < 0 ? { group: '', kind: qualified } : { group: qualified.slice(dot + 1), kind: qualified.slice(0, dot) };
}

/** A guess by the kind's name, for where no schema is at hand. Addresses in users' states rest on it. */
export function seemsClusterScoped({ group, kind = '' }: ObjectId): boolean {
  return /^Cluster[A-Z]|[a-z]Class$/.test(kind) || (!group && (kind === 'Namespace' || kind === 'PersistentVolume'));
}

/** The same for two ids exactly where they surely name one object. Tokens are equal if they are spelled alike. */
export function objectKey({ cluster, group, kind, namespace, name }: ObjectId): string {
  return `${cluster?.key ?? ''}\n${group}/${kind}/${fingerprint(namespace)}/${fingerprint(name)}`;
}

/** For people: `Deployment shop/web`. */
export function describeObject({ kind = 'Object', namespace, name }: ObjectId): string {
  if (name === undefined) return kind;
  return `${kind} ${namespace === undefined ? '' : `${namespace.toString()}/`}${name.toString()}`;
}

export const RBAC = 'rbac.authorization.k8s.io';
