import { Unknown } from '../core/unknown';
import { fingerprint, type Value, valueAt, type ValueMap } from '../core/value';

/** What tells objects apart. A member is undefined where it is missing or malformed, or must be literal and isn't. */
export interface Identity {
  readonly apiVersion?: string;
  /** `''` for the core group. */
  readonly group?: string;
  readonly kind?: string;
  readonly namespace?: string | Unknown;
  readonly name?: string | Unknown;
}

const literal = (value: Value | undefined): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;
const textual = (value: Value | undefined): string | Unknown | undefined =>
  value instanceof Unknown ? value : literal(value);

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));
}

export function identify(object: ValueMap): Identity {
  const apiVersion = literal(object.apiVersion);
  return {
    apiVersion,
    group: apiVersion === undefined ? undefined : groupOf(apiVersion),
    kind: literal(object.kind),
    namespace: textual(valueAt(object, 'metadata', 'namespace')),
    name: textual(valueAt(object, 'metadata', 'name')),
  };
}

export function isKind(identity: Identity, group: string, kind: string): boolean {
  return identity.kind === kind && identity.group === group;
}

/** The same for two identities exactly where they name one object. Tokens are equal if they are spelled alike. */
export function identityKey({ group, kind, namespace, name }: Identity): string {
  return `${group}/${kind}/${fingerprint(namespace)}/${fingerprint(name)}`;
}

/** For people: `Deployment shop/web`. */
export function describeObject({ kind = 'Object', namespace, name }: Identity): string {
  if (name === undefined) return kind;
  return `${kind} ${namespace === undefined ? '' : `${namespace.toString()}/`}${name.toString()}`;
}
