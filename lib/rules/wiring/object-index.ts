import { once } from '../../core/once';
import { isUnknownKey, Unknown } from '../../core/unknown';
import { fingerprint, isMap, type Value, type ValueMap } from '../../core/value';
import type { Identity } from '../../kubernetes/identity';
import type { CheckedObject } from '../checked-object';
import { podsOf, type PodSource, rootOf } from './pods';
import { TermIndex } from './term-index';

/** As kubectl names a kind: `Service`, `Deployment.apps`. */
export function qualifiedKind({ group, kind = '' }: Pick<Identity, 'group' | 'kind'>): string {
  return group ? `${kind}.${group}` : kind;
}

export const plainKind = (qualified: string): string => qualified.replace(/\..*/s, '');

/** Of the kinds that others refer to, those with no namespace. Their CRD need not be known. */
export const isClusterScoped = (kind: string): boolean =>
  /^(Cluster[A-Z]|Namespace$|PersistentVolume$|\w+Class\b)/.test(kind);

/** One object, as another names it. Tokens are equal if they are spelled alike. */
export interface Address {
  readonly cluster: string;
  /** Qualified by its group. */
  readonly kind: string;
  readonly namespace?: Value;
  readonly name?: Value;
}

export function addressOf({ cluster, identity }: CheckedObject): Address {
  return { cluster, kind: qualifiedKind(identity), namespace: identity.namespace, name: identity.name };
}

export function addressKey({ cluster, kind, namespace, name }: Address): string {
  return `${JSON.stringify(cluster)}/${kind}/${isClusterScoped(kind) ? '' : fingerprint(namespace)}/${fingerprint(name)}`;
}

/** An object with its labels, or a pod with those of its template. */
export interface Labelled {
  readonly subject: CheckedObject;
  readonly labels: Value | undefined;
}

/** What the labelled are found by. */
export const TERMS = {
  cluster: (alias: string): string => `cluster ${alias}`,
  kind: (kind: string | undefined): string => `kind ${kind}`,
  namespace: (namespace: Value | undefined): string => `namespace ${fingerprint(namespace)}`,
  label: (key: string, value: Value | undefined): string => `label ${key}=${fingerprint(value)}`,
  /** A token stands for the value of this label. */
  tokenValue: (key: string): string => `token ${key}`,
  /** A token stands for the labels, or for a key. */
  tokenKey: 'token',
};

function termsOf({ subject: { cluster, identity }, labels }: Labelled): string[] {
  const terms = [TERMS.cluster(cluster), TERMS.kind(identity.kind), TERMS.namespace(identity.namespace)];
  if (labels instanceof Unknown) terms.push(TERMS.tokenKey);
  for (const [key, value] of Object.entries(isMap(labels) ? labels : {})) {
    terms.push(isUnknownKey(key) ? TERMS.tokenKey : TERMS.label(key, value));
    if (value instanceof Unknown) terms.push(TERMS.tokenValue(key));
  }
  return terms;
}

/** With the label that the API server gives each Namespace. */
export function labelsOf(subject: CheckedObject): Value {
  const { identity } = subject;
  const labels = rootOf(subject).at('metadata', 'labels').value ?? {};
  if (qualifiedKind(identity) !== 'Namespace' || !isMap(labels)) return labels;
  return { ...labels, 'kubernetes.io/metadata.name': identity.name ?? '' } satisfies ValueMap;
}

/** The objects that are applied together. Each way to look them up is built when it is first used. */
export class ObjectIndex {
  readonly pods = once(() => podsOf(this.all));
  readonly podsByLabel = once(() => new TermIndex<PodSource>(this.pods(), termsOf));
  readonly byLabel = once(() => {
    const labelled = this.all.map((subject) => ({ subject, labels: labelsOf(subject) }));
    return new TermIndex<Labelled>(labelled, termsOf);
  });
  private readonly byKind = once(() => new TermIndex(this.all, ({ identity }) => [qualifiedKind(identity)]));
  private readonly byAddress = once(() => new TermIndex(this.all, (subject) => [addressKey(addressOf(subject))]));

  constructor(readonly all: readonly CheckedObject[]) {}

  /** Takes kinds that are qualified by their group. */
  ofKind(...kinds: string[]): readonly CheckedObject[] {
    return kinds.flatMap((kind) => this.byKind().having(kind));
  }

  /** The object, if it is certain to exist as it is written: it has no `count`, and no other has its name. */
  find(address: Address): CheckedObject | undefined {
    const [first, second] = address.name === undefined ? [] : this.byAddress().having(addressKey(address));
    return second === undefined && !first?.conditional ? first : undefined;
  }
}
