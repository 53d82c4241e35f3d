import { once, oncePer } from '../../../core/once';
import { isMap } from '../../../core/value';
import { asName, describeObject, type ObjectId } from '../../../kubernetes/identity';
import type { Field } from '../../../schema/field';
import { type CheckedObject, rootOf } from '../../checked-object';
import { lookupKey, type ObjectIndex } from '../object-index';
import { TermIndex } from '../object-index/term-index';
import type { OtherSources } from '../other-sources';
import { madeOf } from '../references/known-names';

export type StoreKind = 'ConfigMap' | 'Secret';

/** A ConfigMap or Secret of the App whose keys are all known. */
export interface Store {
  readonly description: string;
  readonly keys: ReadonlySet<string>;
  /** Whether another resource or a controller adds keys. It may search the App, so ask only where one is missing. */
  readonly mayGrow: () => boolean;
  /** An operator makes it, and another version of that may write other keys. */
  readonly isMade?: boolean;
}

/** Labels and annotations that ask a well-known controller to add keys. */
const FILLED_BY_CONTROLLER =
  /\/(inject-(trusted-)?cabundle|autogenerate|replicate-from|reflects)$|^(sealedsecrets\.bitnami\.com|cert-manager\.io)\//;

function isFilledElsewhere(root: Field, entries: readonly Field[]): boolean {
  const type = root.get('type');
  if (type.isUnknown || type.text === 'kubernetes.io/service-account-token') return true;
  if (entries.every((entry) => entry.isEmpty)) return true;
  const marks = ['labels', 'annotations'].flatMap((key) => root.at('metadata', key).entries);
  return marks.some(({ name = '' }) => FILLED_BY_CONTROLLER.test(name));
}

function storeOf(subject: CheckedObject, mayGrow: () => boolean): Store | undefined {
  const root = rootOf(subject);
  const maps = ['data', 'binaryData', 'stringData'].map((key) => root.get(key));
  if (maps.some((map) => map.hasUnknownKey || !(map.isAbsent || isMap(map.value)))) return undefined;
  const entries = maps.flatMap((map) => map.entries);
  if (isFilledElsewhere(root, entries)) return undefined;
  const keys = new Set(entries.map(({ key }) => String(key)));
  return { description: describeObject(subject.identity), keys, mayGrow };
}

export class Stores {
  private readonly read = oncePer((subject: CheckedObject) => {
    const mayGrow = once(() => this.made().has(lookupKey(subject.identity)) || this.otherSources.mayAddKeys(subject));
    return storeOf(subject, mayGrow);
  });
  private readonly made = once(() => {
    const all = this.index.all.flatMap((maker) => madeOf(maker).map((made) => ({ ...made, maker })));
    return new TermIndex(all, ({ id }) => [lookupKey(id)]);
  });

  constructor(
    private readonly index: ObjectIndex,
    private readonly otherSources: OtherSources,
  ) {}

  /** The store that `user` means by this name. */
  find(user: CheckedObject, kind: StoreKind, name: Field): Store | undefined {
    const id = { kind, namespace: user.identity.namespace, name: asName(name.value) };
    const subject = this.index.find(id);
    return subject ? this.read(subject) : this.madeByOperator(id);
  }

  private madeByOperator(id: ObjectId): Store | undefined {
    const [made, another] = id.name === undefined ? [] : this.made().having(lookupKey(id));
    if (made?.keys === undefined || another !== undefined) return undefined;
    return {
      description: `${describeObject(id)}, as made for ${describeObject(made.maker.identity)},`,
      keys: new Set(made.keys),
      mayGrow: () => this.otherSources.mayAddKeys({ ...made.maker, identity: made.id }),
      isMade: true,
    };
  }
}
