import { fingerprint, isMap } from '../../core/value';
import { describeObject } from '../../kubernetes/identity';
import type { Field } from '../../schema/field';
import type { CheckedObject } from '../checked-object';
import { neighbourhoodOf, rootOf } from './pods';

export type StoreKind = 'ConfigMap' | 'Secret';

/** A ConfigMap or Secret of the stack whose keys are all known. */
export interface Store {
  readonly description: string;
  readonly keys: ReadonlySet<string>;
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

function storeOf(subject: CheckedObject): Store | undefined {
  const root = rootOf(subject);
  const maps = ['data', 'binaryData', 'stringData'].map((key) => root.get(key));
  if (subject.conditional || maps.some((map) => map.hasUnknownKey || !(map.isAbsent || isMap(map.value)))) {
    return undefined;
  }
  const entries = maps.flatMap((map) => map.entries);
  if (isFilledElsewhere(root, entries)) return undefined;
  return { description: describeObject(subject.identity), keys: new Set(entries.map(({ key }) => String(key))) };
}

export class Stores {
  private readonly byName = new Map<string, Store | undefined>();

  constructor(subjects: readonly CheckedObject[]) {
    for (const subject of subjects) {
      const { group, kind, name } = subject.identity;
      if (group !== '' || (kind !== 'ConfigMap' && kind !== 'Secret') || name === undefined) continue;
      const key = `${neighbourhoodOf(subject)}/${kind}/${fingerprint(name)}`;
      // Of two with one name there is no telling which counts.
      this.byName.set(key, this.byName.has(key) ? undefined : storeOf(subject));
    }
  }

  get isEmpty(): boolean {
    return this.byName.size === 0;
  }

  /** The store that `user` means by this name. */
  find(user: CheckedObject, kind: StoreKind, name: Field): Store | undefined {
    return this.byName.get(`${neighbourhoodOf(user)}/${kind}/${fingerprint(name.value)}`);
  }
}
