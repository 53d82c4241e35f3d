/** What else in a cluster writes to an object, as far as the App and `pull --cluster` tell. */
import { oncePerObject } from '../core/once';
import { isKind } from '../kubernetes/identity';
import { mayIntercept, MUTATING_KINDS, webhooksOf } from '../kubernetes/webhooks';
import { type LabelLookup, lookupIn } from '../kubernetes/selectors';
import type { OtherWriters } from '../providers/kubernetes/encode-manifest';
import { type CheckedObject, rootOf } from '../rules/checked-object';
import { labelsOf, lookupKey, type ObjectIndex } from '../rules/wiring/object-index';
import { idNamedBy, scaledKind } from '../rules/wiring/references';
import { Field } from '../schema/field';

const webhooksIn = oncePerObject((index: ObjectIndex) =>
  index.ofKind(...MUTATING_KINDS).flatMap(({ normalised }) => webhooksOf(normalised)),
);

const scaledIn = oncePerObject((index: ObjectIndex) => {
  const targets = index
    .ofKind('HorizontalPodAutoscaler.autoscaling', 'ScaledObject.keda.sh')
    // An autoscaler with `count` or `forEach` may not exist. Where it does, the plan finds it.
    .filter(({ conditional }) => !conditional)
    .flatMap((scaler) => idNamedBy(rootOf(scaler).at('spec', 'scaleTargetRef', 'name'), scaledKind, scaler) ?? []);
  return new Set(targets.map(lookupKey));
});

/** Of a Namespace that the App doesn't make, only the label with its name is known. */
function namespaceLabelsOf(subject: CheckedObject, index: ObjectIndex): LabelLookup | undefined {
  const { identity } = subject;
  if (isKind(identity, '', 'Namespace')) return lookupIn(labelsOf(subject));
  if (identity.namespace === undefined) return undefined;
  const namespace = index.find({ group: '', kind: 'Namespace', name: identity.namespace });
  if (namespace) return lookupIn(labelsOf(namespace));
  return (key) => (key === 'kubernetes.io/metadata.name' ? identity.namespace : undefined);
}

export function otherWritersOf(subject: CheckedObject, index: ObjectIndex): OtherWriters {
  const { identity: id, kind, context } = subject;
  const webhooks = [...webhooksIn(index), ...(context.target.mutatingWebhooks ?? [])];
  const admitted = webhooks.length > 0 && {
    id,
    kind,
    labels: lookupIn(labelsOf(subject)),
    namespaceLabels: namespaceLabelsOf(subject, index),
  };
  return {
    webhook: admitted && webhooks.some((webhook) => mayIntercept(Field.root(webhook, undefined, context), admitted)),
    autoscaler: scaledIn(index).size > 0 && scaledIn(index).has(lookupKey(id)),
  };
}
