/** Affinity, tolerations and spread. */
import { DNS_LABEL, DNS_SUBDOMAIN } from '../../../kubernetes/formats/names';
import { SINCE } from '../../../kubernetes/versions';
import type { Field } from '../../../schema/field';
import { outOfRange } from '../../../schema/rules';
import { forbidSet, requiredName, requiredOneOf, since } from '../dsl/relations';
import {
  type Check,
  each,
  fields,
  forbid,
  positive,
  present,
  range,
  required,
  type TypeChecks,
  unlessEmpty,
} from '../dsl/values';
import { labelKey, labelValue, valuesFitOperator } from '../metadata/labels';
import { conflictingFields } from '../rules';
import { kept } from './gates';
import { isInPod } from './pod-spec';
import { toleration } from './tolerations';

const weight = [required, unlessEmpty(range(1, 100))];

const singleValue: Check = (values) => {
  if (values.isUnknown || values.items.length === 1) return;
  values.report(outOfRange, `This takes exactly one value, and has ${values.items.length}.`, 'list one value.');
};

const nodeLabelRequirement = fields({ key: labelKey, operator: required }, valuesFitOperator, (requirement) => {
  const operator = requirement.get('operator').text;
  if (operator === 'Gt' || operator === 'Lt') singleValue(requirement.get('values'));
});

const nodeFieldRequirement = fields({
  key: requiredOneOf('metadata.name'),
  operator: requiredOneOf('In', 'NotIn'),
  values: [singleValue, each(requiredName(DNS_SUBDOMAIN))],
});

/** How often a selector asks about each key, counting its matchLabels once. */
function countKeys(selector: Field): Map<string | undefined, number> {
  const counts = new Map(selector.get('matchLabels').entries.map(({ name }) => [name, 1]));
  for (const requirement of selector.get('matchExpressions').items) {
    const key = requirement.get('key').text;
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

function checkLabelKeys(keys: Field, selector: Field): void {
  if (selector.isAbsent) forbid(keys, 'without a labelSelector');
  keys.items.forEach(labelKey);
}

/**
 * The server adds a requirement to a Pod's selector for each of these keys that the Pod has a label for, and then
 * refuses a key that is asked about twice. `always` is for where it refuses any key that the selector has.
 */
function checkMatchLabelKeys(term: Field, always: boolean): void {
  const [keys, selector] = [term.get('matchLabelKeys'), term.get('labelSelector')];
  if (!keys.isFilled) return;
  checkLabelKeys(keys, selector);
  const counts = countKeys(selector);
  const labels = isInPod(term) ? term.root.at('metadata', 'labels') : undefined;
  for (const key of keys.items) {
    if (key.text === undefined) continue;
    const count = (counts.get(key.text) ?? 0) + (always || labels?.get(key.text).isSet ? 1 : 0);
    counts.set(key.text, always ? count - 1 : count);
    if (count > 1) key.report(conflictingFields, 'The selector asks about this key already.', 'remove it from either.');
  }
}

function checkAffinityKeys(term: Field): void {
  const mismatching = kept(term.get('mismatchLabelKeys'));
  if (mismatching === undefined) return;
  checkMatchLabelKeys(term, false);
  checkLabelKeys(mismatching, term.get('labelSelector'));
  const matching = new Set(term.get('matchLabelKeys').items.map((key) => key.text));
  for (const key of mismatching.items) {
    if (matching.has(key.text)) forbid(key, 'to a key that is in matchLabelKeys too');
  }
}

export const SYSTEM_PRIORITIES = new Map([
  ['system-cluster-critical', 2_000_000_000],
  ['system-node-critical', 2_000_001_000],
]);

/** A Pod may only repeat what its class says, and every cluster has these classes. */
export function checkSystemPriority(spec: Field): void {
  const className = spec.get('priorityClassName').text ?? '';
  const value = SYSTEM_PRIORITIES.get(className);
  if (value === undefined) return;
  const [priority, policy] = [spec.get('priority'), spec.get('preemptionPolicy')];
  if (priority.number !== value) forbidSet(priority, `to anything but the ${value} of ${className}`);
  if (policy.text === 'Never') forbidSet(policy, `to Never beside ${className}`);
}

const valuesAreLabelValues = fields({ matchExpressions: each(fields({ values: each(labelValue) })) });

export const SCHEDULING_CHECKS: TypeChecks = {
  'core.v1.NodeSelector': fields({
    nodeSelectorTerms: [required, since(SINCE.nodeSelectorValuesValidated, each(valuesAreLabelValues))],
  }),
  'core.v1.NodeSelectorTerm': fields({
    matchExpressions: each(nodeLabelRequirement),
    matchFields: each(nodeFieldRequirement),
  }),
  'core.v1.PreferredSchedulingTerm': fields({ weight }),
  'core.v1.WeightedPodAffinityTerm': fields({ weight, podAffinityTerm: present }),
  'core.v1.PodAffinityTerm': fields(
    { topologyKey: labelKey, namespaces: each(requiredName(DNS_LABEL)) },
    checkAffinityKeys,
  ),
  'core.v1.Toleration': toleration,
  'core.v1.TopologySpreadConstraint': fields(
    {
      maxSkew: [required, unlessEmpty(positive)],
      topologyKey: required,
      whenUnsatisfiable: required,
      minDomains: positive,
    },
    (constraint) => {
      const isSoft = constraint.get('whenUnsatisfiable').text === 'ScheduleAnyway';
      if (isSoft) forbidSet(constraint.get('minDomains'), 'unless whenUnsatisfiable is DoNotSchedule');
      const minor = constraint.context.target.kubernetes;
      checkMatchLabelKeys(constraint, minor < SINCE.MatchLabelKeysInPodTopologySpreadSelectorMerge);
    },
  ),
};
