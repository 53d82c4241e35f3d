/** The objects that there will be: those of the App, those that controllers make of them, and those of any cluster. */
import { Unknown } from '../../../core/unknown';
import { own, valueAt } from '../../../core/value';
import {
  asName,
  type ObjectId,
  parseKind,
  qualifiedKind,
  RBAC,
  seemsClusterScoped,
} from '../../../kubernetes/identity';
import { operatorsOf } from '../../../operators';
import { type CheckedObject, type DeclaredObject, rootOf } from '../../checked-object';
import { isNearName, MOST_COMPARED } from '../near-names';
import { lookupKey, type ObjectIndex } from '../object-index';
import { mayBecome } from '../other-sources';
import { TermIndex } from '../object-index/term-index';

/** In each namespace, where the kind has one. */
export const IN_EVERY_CLUSTER: Readonly<Record<string, readonly string[]>> = {
  Namespace: ['default', 'kube-system', 'kube-public', 'kube-node-lease'],
  ServiceAccount: ['default'],
  ConfigMap: ['kube-root-ca.crt'],
  [`ClusterRole.${RBAC}`]: ['cluster-admin', 'admin', 'edit', 'view', 'system:auth-delegator'],
  'PriorityClass.scheduling.k8s.io': ['system-cluster-critical', 'system-node-critical'],
};

/** Kinds that people take for one another, beside those that differ by `Cluster` at their start. */
const CONFUSED_KINDS = [
  ['ConfigMap', 'Secret'],
  ['PersistentVolumeClaim', 'PersistentVolume'],
  ['Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps'],
];

/** The annotations and labels that have a well-known controller copy an object to other namespaces. */
const COPIED = /^(reflector\.v1\.k8s\.emberstack\.com\/|replicator\.v1\.mittwald\.de\/|kubed\.appscode\.com\/sync)/;

function isCopied({ object }: CheckedObject): boolean {
  const holders = [valueAt(object, 'metadata'), valueAt(object, 'spec', 'secretTemplate')];
  return holders.some((holder) => Object.keys(valueAt(holder, 'annotations') ?? {}).some((key) => COPIED.test(key)));
}

/** What operators make of an object, or add keys to. */
export function madeOf(subject: CheckedObject): { id: ObjectId; keys?: readonly string[] }[] {
  return operatorsOf(subject)
    .flatMap(({ makes }) => makes?.(rootOf(subject)) ?? [])
    .map(({ kind, name, keys }) => ({ id: { ...subject.identity, group: '', kind, name: asName(name) }, keys }));
}

/** The object's own id, and then those of what a controller makes of it. */
export function idsOf(subject: CheckedObject): ObjectId[] {
  const all = [subject.identity, ...madeOf(subject).map(({ id }) => id)];
  // With no namespace, it may be in any.
  return isCopied(subject) ? all.map((each) => ({ ...each, namespace: undefined })) : all;
}

const inNamespace = (id: ObjectId): string => `in ${lookupKey({ ...id, name: undefined })}`;
const named = (id: ObjectId): string => `named ${lookupKey({ ...id, namespace: undefined })}`;

function termsOf(id: ObjectId): string[] {
  const terms = [lookupKey(id), inNamespace(id), named(id)];
  if (typeof id.namespace !== 'string') terms.push(`anywhere ${named(id)}`);
  if (typeof id.name !== 'string') terms.push(`token ${qualifiedKind(id)}`);
  return terms;
}

export class KnownNames {
  private readonly ids: TermIndex<ObjectId>;

  constructor(index: ObjectIndex, raw: readonly DeclaredObject[]) {
    this.ids = new TermIndex([...index.all.flatMap(idsOf), ...raw.map(({ identity }) => identity)], termsOf);
  }

  has(id: ObjectId): boolean {
    const always = own(IN_EVERY_CLUSTER, qualifiedKind(id)) ?? [];
    return this.ids.has(lookupKey(id)) || always.some((name) => name === id.name);
  }

  /** Whether a token or an unstated namespace, on either side, leaves open that the object is here. */
  mayHave(id: ObjectId, name: string): boolean {
    const { ids } = this;
    const withToken = ids.having(`token ${qualifiedKind(id)}`);
    return (
      ids.has(typeof id.namespace === 'string' ? `anywhere ${named(id)}` : named(id)) ||
      withToken.length > MOST_COMPARED ||
      withToken.some((other) => !(other.name instanceof Unknown) || mayBecome(other.name, name))
    );
  }

  inOtherNamespace(id: ObjectId): ObjectId | undefined {
    return seemsClusterScoped(id) ? undefined : this.ids.having(named(id))[0];
  }

  ofOtherKind(id: ObjectId): ObjectId | undefined {
    const written = qualifiedKind(id);
    const twin = written.startsWith('Cluster') ? written.slice('Cluster'.length) : `Cluster${written}`;
    const kinds = CONFUSED_KINDS.find((group) => group.includes(written)) ?? [twin];
    return kinds.map((kind) => ({ ...id, ...parseKind(kind) })).find((other) => this.has(other));
  }

  withNearName(id: ObjectId, name: string): ObjectId | undefined {
    const neighbours = this.ids.having(inNamespace(id)).slice(0, MOST_COMPARED);
    const always = (own(IN_EVERY_CLUSTER, qualifiedKind(id)) ?? []).map((each) => ({ ...id, name: each }));
    return [...neighbours, ...always].find((other) => typeof other.name === 'string' && isNearName(name, other.name));
  }
}
