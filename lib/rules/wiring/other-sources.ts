/** What may supply an object that the index lacks. */
import { once, oncePer } from '../../core/once';
import { Unknown } from '../../core/unknown';
import { own, type ValueMap } from '../../core/value';
import { isKind, type ObjectId, RELEASE_KIND } from '../../kubernetes/identity';
import { TEMPLATE_PATHS } from '../../kubernetes/pod-template';
import type { CheckedObject, DeclaredObject } from '../checked-object';
import { MOST_COMPARED } from './near-names';
import { TermIndex } from './object-index/term-index';

/** An object or a release that the checks can't look into. A part that is undefined or a token may be anything. */
export interface PossibleObject extends ObjectId, Pick<DeclaredObject, 'onlyKeys'> {
  /** For a workload, those of its pods. */
  readonly labels?: ValueMap;
}

/** What lies around the objects of one cluster. */
export interface ClusterContext {
  /** Those of raw resources that no audit has put in the index. Their names are known, and little else. */
  readonly rawObjects: readonly DeclaredObject[];
  /** What `Checks.external` names for this object. */
  externalTo(subject: CheckedObject): readonly PossibleObject[];
  /** Whether Terraform's `ignore_changes` covers a field of this name. */
  ignoresChanges(subject: CheckedObject, field: string): boolean;
  /** Whether it may have been there before the App. */
  isAdopted(subject: CheckedObject): boolean;
  /** It may read the whole App, so it is called only where something seems missing. */
  possibleObjects(): {
    readonly own: PossibleObjects;
    /** The objects of the App, and the keys of the other clusters that may be this one. */
    readonly elsewhere?: { readonly objects: PossibleObjects; readonly clusters: ReadonlySet<string> };
  };
}

const orAny = (part: unknown): string => (typeof part === 'string' ? part : '');

/** An object of unknown kind is indexed as a release, since either may create anything. */
function termsOf({ kind = RELEASE_KIND, name, namespace, onlyKeys }: PossibleObject): string[] {
  const named = `${kind}/${orAny(name)}`;
  const terms = [TEMPLATE_PATHS.has(kind) ? 'Pod' : kind, named, ...(onlyKeys ? [`keys of ${named}`] : [])];
  return terms.flatMap((term) => [term, `${term} in ${orAny(namespace)}`]);
}

export class PossibleObjects {
  private readonly index: TermIndex<PossibleObject>;

  constructor(objects: readonly PossibleObject[]) {
    this.index = new TermIndex(objects, termsOf);
  }

  has(term: string): boolean {
    return this.index.has(term);
  }

  /** Where there are too many to compare, one of them is taken to fit. */
  some(term: string, namespace: unknown, fits: (each: PossibleObject) => boolean): boolean {
    const terms = typeof namespace === 'string' ? [`${term} in ${namespace}`, `${term} in `] : [term];
    return terms.map((each) => this.index.having(each)).some((list) => list.length > MOST_COMPARED || list.some(fits));
  }
}

export class OtherSources {
  private readonly possible = once(() => this.context.possibleObjects());
  private readonly external = oncePer((named: readonly PossibleObject[]) => new PossibleObjects(named));
  private readonly rawNamespaces = once(() => {
    const created = this.context.rawObjects.filter(({ conditional, isImported }) => !conditional && !isImported);
    return new Set(created.flatMap(({ identity }) => (isKind(identity, '', 'Namespace') ? [identity.name] : [])));
  });

  constructor(private readonly context: ClusterContext) {}

  mayHave(user: CheckedObject, { group, kind, namespace }: ObjectId, name: string): boolean {
    const fits = (other: PossibleObject): boolean =>
      (other.group ?? group) === group && (!(other.name instanceof Unknown) || mayBecome(other.name, name));
    return (
      [`${kind}/${name}`, `${kind}/`].some((term) => this.any(user, term, namespace, fits)) ||
      this.hasRelease(user, namespace, [name])
    );
  }

  /** Whether the App makes a namespace anew, so that nothing is in it before. `found` is its object in the index. */
  isCreated(found: CheckedObject | undefined, namespace: ObjectId['name']): boolean {
    if (namespace === undefined || /^(default|kube-.*)$/.test(String(namespace))) return false;
    if (found) return !this.context.isAdopted(found);
    return this.rawNamespaces().has(namespace);
  }

  /** Whether the App shows all that is in a namespace: it doesn't adopt it, and has rendered each chart there. */
  showsAllOf(namespace: CheckedObject | undefined): boolean {
    if (namespace === undefined || this.context.isAdopted(namespace)) return false;
    return !this.any(namespace, RELEASE_KIND, namespace.identity.name, ({ group }) => !group);
  }

  mayHaveAny(user: CheckedObject, kind: string, namespace: unknown): boolean {
    return this.any(user, kind, namespace, () => true);
  }

  /** Whether something is known to write keys of its own to this ConfigMap or Secret. */
  mayAddKeys(store: CheckedObject): boolean {
    const { kind, name, namespace } = store.identity;
    const terms = [String(name), ''].map((each) => `keys of ${kind}/${each}`);
    return this.ignoresChanges(store, 'data') || terms.some((term) => this.any(store, term, namespace, () => true));
  }

  ignoresChanges(subject: CheckedObject, field: string): boolean {
    return this.context.ignoresChanges(subject, field);
  }

  /** `kind` is `Pod` for the pods of any workload. */
  mayMatch(user: CheckedObject, kind: string, namespace: unknown, selector: ReadonlyMap<string, unknown>): boolean {
    const matches = ({ labels }: PossibleObject): boolean =>
      labels === undefined ||
      [...selector].every(([key, value]) => own(labels, key) instanceof Unknown || own(labels, key) === value);
    return (
      this.any(user, kind, namespace, matches) || this.hasRelease(user, namespace, [...selector.values()].map(String))
    );
  }

  /** Charts put the name of the release in their names and labels. Without `texts`, any release counts. */
  hasRelease(user: CheckedObject, namespace: unknown, texts?: readonly string[]): boolean {
    const fits = ({ name }: PossibleObject): boolean => texts?.some((text) => text.includes(orAny(name))) ?? true;
    return this.any(user, RELEASE_KIND, namespace, fits);
  }

  private any(user: CheckedObject, term: string, namespace: unknown, fits: (each: PossibleObject) => boolean): boolean {
    const fitsHere = (each: PossibleObject): boolean =>
      (each.cluster?.name ?? user.identity.cluster?.name) === user.identity.cluster?.name && fits(each);
    if (this.external(this.context.externalTo(user)).some(term, namespace, fitsHere)) return true;
    const { own, elsewhere } = this.possible();
    const fitsThere = (each: PossibleObject): boolean =>
      !!elsewhere?.clusters.has(each.cluster?.key ?? '') && fits(each);
    return own.some(term, namespace, fits) || (elsewhere?.objects.some(term, namespace, fitsThere) ?? false);
  }
}

/** Whether text with tokens in it may turn out to be this text. */
export function mayBecome({ parts }: Unknown, text: string): boolean {
  return parts.every((part) => typeof part !== 'string' || text.includes(part));
}
