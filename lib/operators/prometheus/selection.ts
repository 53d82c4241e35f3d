/** A Prometheus of the operator reads only the monitors and rules that it selects, and says nothing of the others. */
import { textsDiffer, unknownsIn, valueAt } from '../../core/value';
import { describeObject } from '../../kubernetes/identity';
import { isMet, lookupIn, requirementsOf } from '../../kubernetes/selectors';
import { type CheckedObject, rootOf } from '../../rules/checked-object';
import { MOST_COMPARED } from '../../rules/wiring/near-names';
import { unselectedMonitor } from '../../rules/wiring/rules';
import type { OperatedKind } from '../operator';

const READERS = ['Prometheus', 'PrometheusAgent', 'ThanosRuler'];

/** What must change for the reader to select the object. Undefined where it may do so already. */
function fixFor(subject: CheckedObject, reader: CheckedObject, prefix: string): string | undefined {
  const [spec, labels] = [rootOf(reader).get('spec'), rootOf(subject).at('metadata', 'labels')];
  const selector = spec.get(`${prefix}Selector`);
  if (unknownsIn(selector.value).length > 0) return undefined;
  const unmet = requirementsOf(selector).filter((each) => isMet(each, lookupIn(labels.value)) === false);
  if (unmet.some(({ operator }) => operator !== 'In')) return `give it labels that the ${prefix}Selector takes.`;
  if (unmet.length > 0)
    return `add the label ${unmet.map(({ key, values }) => `${key}: ${values[0]?.text}`).join(' and ')}.`;
  const theirs = reader.identity.namespace;
  const isApart = textsDiffer(subject.identity.namespace, theirs);
  if (!isApart || !spec.get(`${prefix}NamespaceSelector`).isAbsent) return undefined;
  return `put it in ${theirs}, or set the ${reader.identity.kind}'s ${prefix}NamespaceSelector.`;
}

/** `prefix` is how the names of a reader's two selectors for the kind start. */
export function checkSelected(prefix: string): OperatedKind['checkWithOthers'] {
  return (object, { subject, index, otherSources }) => {
    const all = index.ofKind(...READERS.map((kind) => `${kind}.monitoring.coreos.com`));
    if (all.length > MOST_COMPARED || all.some((reader) => rootOf(reader).at('spec', 'ruleSelector').isUnknown)) return;
    const readers = all.filter((reader) => valueAt(reader.object, 'spec', `${prefix}Selector`));
    const fixes = readers.map((reader) => fixFor(subject, reader, prefix));
    if (readers[0] === undefined || fixes.includes(undefined)) return;
    if (READERS.some((reader) => otherSources.mayHaveAny(subject, reader, undefined))) return;
    const message = `${describeObject(readers[0].identity)} does not select this ${subject.identity.kind}, and so ignores it.`;
    const fix = `${fixes[0]} If it is for another Prometheus, name that in Checks.external.`;
    object.at('metadata', 'labels').report(unselectedMonitor, message, fix);
  };
}
