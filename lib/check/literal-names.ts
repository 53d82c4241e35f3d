/**
 * A reference such as `configMap.metadata.name` stands for a name that the program states. The rules and the order get that name.
 * The output keeps the reference: it is Terraform's dependency, and addresses and hashes in users' states rest on it.
 */
import { oncePerObject } from '../core/once';
import { rewriteEntries, rewriteItems } from '../core/rewrite';
import { joinParts, Unknown } from '../core/unknown';
import { isMap, unknownsIn, type Value } from '../core/value';
import type { ReleaseSpec } from '../helm/release';
import { identify } from '../kubernetes/identity';
import type { CheckedObject } from '../rules/checked-object';

const hasLiteral = ({ expressions }: Unknown): boolean => expressions.some(({ literal }) => literal !== undefined);

export function withLiterals<Given extends Value>(value: Given): Given;
export function withLiterals(value: Value): Value {
  if (Array.isArray(value)) return rewriteItems(value, withLiterals);
  if (isMap(value)) return rewriteEntries(value, withLiterals);
  if (!(value instanceof Unknown) || !hasLiteral(value)) return value;
  return joinParts(value.parts.map((part) => (typeof part === 'string' ? part : (part.literal ?? part))));
}

/** The object itself, where it holds no such reference. */
export const withLiteralNames = oncePerObject((subject: CheckedObject): CheckedObject => {
  if (!unknownsIn(subject.object).some(hasLiteral)) return subject;
  const [object, normalised] = [withLiterals(subject.object), withLiterals(subject.normalised)];
  return { ...subject, object, normalised, identity: identify(normalised, subject.identity.cluster) };
});

/** The release itself, where neither its props nor its values hold such a reference. */
export function withLiteralValues<Release extends ReleaseSpec>(release: Release): Release {
  const { props, layers } = release;
  if (!unknownsIn([props, ...layers.map(({ values }) => values)]).some(hasLiteral)) return release;
  const named = layers.map((layer) => ({ ...layer, values: withLiterals(layer.values) }));
  return { ...release, props: withLiterals(props), layers: named };
}
