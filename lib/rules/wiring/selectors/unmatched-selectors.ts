/** Follows the table of selectors. What is selected may be outside the App, so only a likely mistake is reported. */
import { isUnknownKey } from '../../../core/unknown';
import { isMap, own, quote, type Value, valueAt } from '../../../core/value';
import { describeObject } from '../../../kubernetes/identity';
import type { Field } from '../../../schema/field';
import { type CheckedObject, rootOf } from '../../checked-object';
import { fieldsAt } from '../fields-at';
import { isNearName, MOST_COMPARED } from '../near-names';
import { type Labelled, labelTerms, type ObjectIndex, TERMS, tokenTerms } from '../object-index';
import type { OtherSources } from '../other-sources';
import { podOf } from '../pods';
import type { Namespaces, Selection } from '../relations';
import { unmatchedSelector } from '../rules';
import { demandedLabels, selectionsOf } from '.';
import type { TermIndex } from '../object-index/term-index';

/** One selector, as some object writes it. */
interface Selector {
  readonly user: CheckedObject;
  readonly field: Field;
  readonly selection: Selection;
  readonly labels: ReadonlyMap<string, Field>;
  readonly namespaces: Namespaces;
}

/** What was probably meant: the field to report, how the message goes on, and the fix. */
type Mistake = readonly [field: Field, but: string, fix: string];

function selectorsOf(user: CheckedObject, selection: Selection): Selector[] {
  return fieldsAt(rootOf(user), selection.path).flatMap((field) => {
    const labels = demandedLabels(field, user.identity.kind === 'Service');
    const namespaces = selection.namespaces
      ? selection.namespaces(field.parent ?? field, user)
      : [user.identity.namespace];
    return namespaces && labels.size > 0 ? { user, field, selection, labels, namespaces } : [];
  });
}

const nameOf = ({ subject }: Labelled, selects: string): string =>
  `${selects === 'Pod' && subject.identity.kind !== 'Pod' ? 'the pod template of ' : ''}${describeObject(subject.identity)}`;

function onWorkload(label: Field, { subject }: Labelled): Mistake {
  const but = `${describeObject(subject.identity)} has this label on itself, and not on its pods`;
  return [label, but, `add it to ${podOf(subject)?.template.path.join('.')}.metadata.labels.`];
}

class SelectorCheck {
  /** What the selectors of each row have selected. */
  private readonly selected = new Map<Selection, Set<Labelled>>();
  private readonly counted = new Map<Selection, Set<readonly Labelled[]>>();

  constructor(
    private readonly index: ObjectIndex,
    private readonly otherSources: OtherSources,
  ) {}

  /** Checks the ports of what is selected. False where that is certainly nothing of the App. */
  select(selector: Selector): boolean {
    const { selection, labels, field } = selector;
    const lists = this.having(selector, labelTerms(labels)).filter((list) => list.length > 0);
    for (const list of lists) this.count(selection, list);
    const source = this.indexOf(selection.selects);
    const isOnSome = (term: string): boolean => this.having(selector, [term]).some((list) => list.length > 0);
    if (tokenTerms(labels).some((term) => source.has(term) && isOnSome(term))) return true;
    const [first, second] = lists;
    if (first) selection.checkPorts?.(field.root.get('spec'), second ? lists.flat() : first);
    return first !== undefined || [...labels].some(([key, { text }]) => isUnknownKey(key) || text === undefined);
  }

  reportMistake(selector: Selector): void {
    const { user, selection, labels, namespaces } = selector;
    const [elsewhere = []] = this.having({ ...selector, namespaces: 'all' }, labelTerms(labels));
    const places = namespaces === 'all' ? [undefined] : namespaces;
    const theirs = elsewhere.slice(0, MOST_COMPARED).map(({ subject }) => subject.identity.namespace);
    if (theirs.length > 0 && [...places, ...theirs].some((namespace) => typeof namespace !== 'string')) return;

    const mistake =
      this.inOtherNamespace(selector, elsewhere[0]) ?? this.onPodsOfService(selector) ?? this.oneLabelOff(selector);
    const values = new Map([...labels].map(([key, { text }]) => [key, text]));
    if (!mistake || places.some((place) => this.otherSources.mayMatch(user, selection.selects, place, values))) return;
    const [field, but, fix] = mistake;
    const what = selection.selects === 'Pod' ? 'pod' : selection.selects;
    const external = `If something else creates ${what === 'pod' ? 'the pods, name their workload' : 'it, name it'} in Checks.external.`;
    field.report(unmatchedSelector, `This selects no ${what} of the App, but ${but}.`, `${fix} ${external}`);
  }

  private indexOf(kind: string): TermIndex<Labelled> {
    return kind === 'Pod' ? this.index.podsByLabel() : this.index.byLabel();
  }

  /** One list for each namespace. */
  private having(
    { selection, namespaces }: Selector,
    terms: string[],
    kind: string = selection.selects,
  ): (readonly Labelled[])[] {
    const source = this.indexOf(kind);
    const all = [...(kind === 'Pod' ? [] : [TERMS.kind(kind)]), ...terms];
    if (namespaces === 'all') return [source.having(...all)];
    return namespaces.map((namespace) => source.having(TERMS.namespace(namespace), ...all));
  }

  private count(selection: Selection, list: readonly Labelled[]): void {
    const lists = this.counted.get(selection) ?? new Set<readonly Labelled[]>();
    const members = this.selected.get(selection) ?? new Set<Labelled>();
    if (!lists.has(list)) for (const member of list) members.add(member);
    this.counted.set(selection, lists.add(list));
    this.selected.set(selection, members);
  }

  private inOtherNamespace(selector: Selector, match: Labelled | undefined): Mistake | undefined {
    if (match === undefined) return undefined;
    const isService = selector.selection.namespaces === undefined || selector.user.identity.kind === 'Service';
    const fix = isService ? 'put both in one namespace.' : 'add a namespaceSelector, or put both in one namespace.';
    const but = `${nameOf(match, selector.selection.selects)}, in another namespace, has these labels`;
    return [selector.field, but, fix];
  }

  private onPodsOfService(selector: Selector): Mistake | undefined {
    if (selector.selection.selects !== 'Service') return undefined;
    const match = this.having(selector, labelTerms(selector.labels), 'Pod').find((list) => list.length > 0)?.[0];
    if (match === undefined) return undefined;
    return [selector.field, `${nameOf(match, 'Pod')} has these labels`, 'put them in the metadata of the Service.'];
  }

  private oneLabelOff(selector: Selector): Mistake | undefined {
    const { selects } = selector.selection;
    let weaker: Mistake | undefined;
    for (const [key, field] of selector.labels) {
      const lists = this.having(selector, labelTerms(selector.labels, key));
      for (const candidate of lists.flatMap((list) => list.slice(0, MOST_COMPARED))) {
        const labels = isMap(candidate.labels) ? candidate.labels : {};
        const [wanted = '', value] = [field.text, own(labels, key)];
        const has = (name: string, text: Value): Mistake => [
          field,
          `${nameOf(candidate, selects)} has the label ${name}: ${quote(text)}`,
          'correct the label of one of the two.',
        ];
        if (typeof value === 'string' && isNearName(wanted, value)) return has(key, value);
        if (typeof value === 'string' && this.isLeftOut(candidate, selector)) weaker ??= has(key, value);
        if (value !== undefined) continue;
        const isOnWorkload = valueAt(candidate.subject.object, 'metadata', 'labels', key) === wanted;
        if (selects === 'Pod' && isOnWorkload) return onWorkload(field, candidate);
        const keys = Object.keys(labels).filter((other) => labels[other] === wanted && !selector.labels.has(other));
        const near = keys.find((other) => isNearName(key, other));
        if (near) return has(near, wanted);
        const isNamed = selects === 'Namespace' || this.isLeftOut(candidate, selector);
        if (keys[0] && isNamed && !/^(true|false)$/.test(wanted)) weaker ??= has(keys[0], wanted);
      }
    }
    return weaker;
  }

  /** Whether nothing of the selector's kind selects this, though it looks like the selector's partner. */
  private isLeftOut(candidate: Labelled, { user, selection }: Selector): boolean {
    if (selection.isPeer || this.selected.get(selection)?.has(candidate)) return false;
    const [ours, theirs] = [user, candidate.subject].map(({ identity }) => String(identity.name));
    if (ours === theirs) return true;
    const isJob = /Job$/.test(candidate.subject.identity.kind ?? '');
    return !isJob && !this.otherSources.hasRelease(user, user.identity.namespace);
  }
}

export function checkSelectors(index: ObjectIndex, otherSources: OtherSources): void {
  const check = new SelectorCheck(index, otherSources);
  const selectors = index.all.flatMap((user) =>
    selectionsOf(user).flatMap((selection) => selectorsOf(user, selection)),
  );
  // What the others select must be known before a mistake is looked for.
  for (const selector of selectors.filter((each) => !check.select(each))) check.reportMistake(selector);
}
