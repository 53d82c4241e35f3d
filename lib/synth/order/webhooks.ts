/** A webhook that fails closed refuses all that it takes until its pods are ready. Its release waits for those pods. */
import { namedObjectsOf } from '../../check/objects-of';
import { lookupIn } from '../../kubernetes/selectors';
import { mayIntercept } from '../../kubernetes/webhooks';
import { type CheckedObject, rootOf } from '../../rules/checked-object';
import { fieldsAt } from '../../rules/wiring/fields-at';
import { labelsOf, type ObjectIndex } from '../../rules/wiring/object-index';
import { podsOf } from '../../rules/wiring/pods';
import type { Field } from '../../schema/field';
import type { CheckedResource } from '../checked-resource';
import type { Edge } from './dependency-graph';

function intercepts(webhook: Field, subject: CheckedObject, index: ObjectIndex): boolean {
  const { identity: id, kind } = subject;
  // A webhook for every kind also gets what its own pods may need, so what is in its namespace can't wait for it.
  const isInItsNamespace =
    kind.origin === 'builtin' && id.namespace === webhook.at('clientConfig', 'service', 'namespace').value;
  if (isInItsNamespace && fieldsAt(webhook, 'rules[].resources[]').some(({ text }) => text?.startsWith('*')))
    return false;
  const namespace = id.kind === 'Namespace' ? subject : index.find({ kind: 'Namespace', name: id.namespace });
  const labels = namespace ? labelsOf(namespace) : id.namespace && { 'kubernetes.io/metadata.name': id.namespace };
  const namespaceLabels = labels ? lookupIn(labels) : undefined;
  return mayIntercept(webhook, { id, kind, labels: lookupIn(labelsOf(subject)), namespaceLabels });
}

/** Such as the network or DNS, without which the pods of a webhook never start. */
function runsTheCluster(resource: CheckedResource): boolean {
  return podsOf(namedObjectsOf(resource)).some(
    ({ spec }) => spec.get('hostNetwork').boolean || spec.get('priorityClassName').text?.startsWith('system-'),
  );
}

/** From each resource to the releases whose webhooks take one of its objects. */
export function edgesToWebhooks(
  resources: readonly CheckedResource[],
  indexOf: (resource: CheckedResource) => ObjectIndex,
): Edge[] {
  return resources.flatMap((release) => {
    const webhooks = (release.chart ? namedObjectsOf(release) : [])
      .filter(({ identity }) => identity.kind?.endsWith('WebhookConfiguration'))
      .flatMap((configuration) => rootOf(configuration).get('webhooks').items)
      .filter((webhook) => webhook.get('failurePolicy').text !== 'Ignore');
    if (webhooks.length === 0) return [];
    const index = indexOf(release);
    const isIntercepted = (subject: CheckedObject): boolean =>
      webhooks.some((webhook) => intercepts(webhook, subject, index));
    return resources
      .filter((other) => other !== release && other.cluster.key === release.cluster.key)
      .filter((other) => namedObjectsOf(other).some(isIntercepted) && !runsTheCluster(other))
      .map(({ resource }) => ({ waiting: resource, awaited: release.resource }));
  });
}
