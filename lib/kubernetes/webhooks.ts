/** Which objects a webhook or an admission policy may be called for. What only the cluster can decide counts as a match. */
import { withoutNulls } from '../core/rewrite';
import { Unknown } from '../core/unknown';
import { isMap, listAt, type Value, valueAt, type ValueMap } from '../core/value';
import { builtinKind } from '../schema/builtin';
import type { Field } from '../schema/field';
import type { ObjectId } from './identity';
import type { Kind } from './kind';
import { type LabelLookup, requirementsOf, selects } from './selectors';

const GROUP = 'admissionregistration.k8s.io';
export const MUTATING_KINDS = [`MutatingWebhookConfiguration.${GROUP}`, `MutatingAdmissionPolicy.${GROUP}`];

/** The `rules` and the selectors of each webhook of a configuration, or of a policy. No address or certificate is among them. */
export function webhooksOf(configuration: ValueMap): ValueMap[] {
  return listAt(configuration.webhooks ?? valueAt(configuration, 'spec', 'matchConstraints'))
    .filter(isMap)
    .map(({ name, rules, resourceRules, objectSelector, namespaceSelector }) =>
      withoutNulls({ name, rules: rules ?? resourceRules, objectSelector, namespaceSelector }),
    );
}

function isResourceOf(resource: string, { apiVersion = '', kind = '' }: ObjectId, known: Kind): boolean {
  const plural = known.origin === 'custom' ? known.crd.plural : builtinKind(apiVersion, kind)?.plural;
  const name = kind.toLowerCase();
  return (plural ? [plural] : [name, `${name}s`, `${name}es`, name.replace(/y$/, 'ies')]).includes(resource);
}

/** The version is not compared, since by default the server converts an object to one that the rule names. */
function matchesRule(rule: Value, id: ObjectId, kind: Kind): boolean {
  const lists = (key: string, fits: (item: string) => boolean): boolean =>
    listAt(rule, key).some((item) => item instanceof Unknown || item === '*' || fits(String(item)));
  const scope = valueAt(rule, 'scope');
  return (
    scope !== (id.namespace === undefined ? 'Namespaced' : 'Cluster') &&
    lists('operations', (operation) => operation === 'CREATE' || operation === 'UPDATE') &&
    lists('apiGroups', (group) => group === id.group) &&
    lists('resources', (resource) => resource === '*/*' || isResourceOf(resource.replace(/\/\*$/, ''), id, kind))
  );
}

export interface Admitted {
  readonly id: ObjectId;
  readonly kind: Kind;
  readonly labels: LabelLookup;
  /** Those of its Namespace, or its own if it is one. Undefined for any other cluster-scoped object. */
  readonly namespaceLabels?: LabelLookup;
}

export function mayIntercept(webhook: Field, { id, kind, labels, namespaceLabels }: Admitted): boolean {
  const maySelect = (key: string, lookup: LabelLookup | undefined): boolean =>
    lookup === undefined || selects(requirementsOf(webhook.get(key)), lookup) !== false;
  return (
    // The server calls no webhook for the objects that configure admission.
    id.group !== GROUP &&
    listAt(webhook.get('rules').value).some((rule) => matchesRule(rule, id, kind)) &&
    maySelect('objectSelector', labels) &&
    maySelect('namespaceSelector', namespaceLabels)
  );
}
