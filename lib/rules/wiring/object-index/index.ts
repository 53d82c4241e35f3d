import { once } from '../../../core/once';
import { isUnknownKey, Unknown } from '../../../core/unknown';
import { fingerprint, isMap, type Value, type ValueMap } from '../../../core/value';
import { type ObjectId, objectKey, qualifiedKind, seemsClusterScoped } from '../../../kubernetes/identity';
import type { Field } from '../../../schema/field';
import { type CheckedObject, rootOf } from '../../checked-object';
import { podsOf, type PodSource } from '../pods';
import { TermIndex } from './term-index';

/** An object's key within its cluster. A reference may have a namespace where the kind has none, and its CRD be unknown. */
export function lookupKey(id: ObjectId): string {
  const { group = '', kind, namespace, name } = id;
  return objectKey({ group, kind, name, namespace: seemsClusterScoped(id) ? undefined : namespace });
}

/** An object with its labels, or a pod with those of its template. */
export interface Labelled {
  readonly subject: CheckedObject;
  readonly labels: Value | undefined;
}

/** What the labelled are found by. */
export const TERMS = {
  kind: (kind: string | undefined): string => `kind ${kind}`,
  namespace: (namespace: Value | undefined): string => `namespace ${fingerprint(namespace)}`,
  label: (key: string, value: Value | undefined): string => `label ${key}=${fingerprint(value)}`,
  /** A token stands for the value of this label. */
  tokenValue: (key: string): string => `token ${key}`,
  /** A token stands for the labels, or for a key. */
  tokenKey: 'token',
};

/** The terms of an object that has all these labels. `except` is the key of one to leave out. */
export const labelTerms = (labels: ReadonlyMap<string, Field>, except?: string): string[] =>
  [...labels].flatMap(([key, { value }]) => (key === except ? [] : TERMS.label(key, value)));

/** The terms of an object in which a token may yield one of these labels. */
export const tokenTerms = (labels: ReadonlyMap<string, Field>): string[] => [
  TERMS.tokenKey,
  ...[...labels].flatMap(([key, { isUnknown }]) => (isUnknown ? [] : TERMS.tokenValue(key))),
];

function termsOf({ subject: { identity }, labels }: Labelled): string[] {
  const terms = [TERMS.kind(identity.kind), TERMS.namespace(identity.namespace)];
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

/** The objects of one cluster. Each way to look them up is built when it is first used. */
export class ObjectIndex {
  readonly pods = once(() => podsOf(this.all));
  readonly podsByLabel = once(() => new TermIndex<PodSource>(this.pods(), termsOf));
  readonly byLabel = once(() => {
    const labelled = this.all.map((subject) => ({ subject, labels: labelsOf(subject) }));
    return new TermIndex<Labelled>(labelled, termsOf);
  });
  private readonly byKind = once(() => new TermIndex(this.all, ({ identity }) => [qualifiedKind(identity)]));
  private readonly byId = once(() => new TermIndex(this.all, ({ identity }) => [lookupKey(identity)]));

  constructor(readonly all: readonly CheckedObject[]) {}

  /** Takes kinds that are qualified by their group. */
  ofKind(...kinds: string[]): readonly CheckedObject[] {
    return kinds.flatMap((kind) => this.byKind().having(kind));
  }

  /** Takes a kind without its group. */
  inNamespace(namespace: Value | undefined, kind: string): CheckedObject[] {
    const found = this.byLabel().having(TERMS.kind(kind), TERMS.namespace(namespace));
    return found.map(({ subject }) => subject);
  }

  /** The object, if it is certain to exist as it is written: it has no `count`, and no other has its name. */
  find(id: ObjectId): CheckedObject | undefined {
    const [first, second] = id.name === undefined ? [] : this.byId().having(lookupKey(id));
    return second === undefined && !first?.conditional ? first : undefined;
  }
}
