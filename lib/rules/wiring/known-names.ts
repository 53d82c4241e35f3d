/** The objects that there will be: those of the stack, those that controllers make of them, and those of any cluster. */
import { Unknown } from '../../core/unknown';
import { own, type Value, valueAt } from '../../core/value';
import type { CheckedObject } from '../checked-object';
import { isNearName, MOST_COMPARED } from './near-names';
import { type Address, addressKey, addressOf, isClusterScoped, type ObjectIndex } from './object-index';
import { TermIndex } from './term-index';

const RBAC = 'rbac.authorization.k8s.io';

/** In each namespace, where the kind has one. */
const IN_EVERY_CLUSTER: Readonly<Record<string, readonly string[]>> = {
  Namespace: ['default', 'kube-system', 'kube-public', 'kube-node-lease'],
  ServiceAccount: ['default'],
  ConfigMap: ['kube-root-ca.crt'],
  [`ClusterRole.${RBAC}`]: ['cluster-admin', 'admin', 'edit', 'view', 'system:auth-delegator'],
  'PriorityClass.scheduling.k8s.io': ['system-cluster-critical', 'system-node-critical'],
};

type NamesOf = (subject: CheckedObject) => (Value | undefined)[];

/** The name at a path, or else the object's own. */
const nameAt =
  (...path: string[]): NamesOf =>
  ({ object, identity }) => [valueAt(object, ...path) ?? identity.name];

function certificatesOfIngress({ object }: CheckedObject): (Value | undefined)[] {
  const annotations = Object.keys(valueAt(object, 'metadata', 'annotations') ?? {});
  const isIssued = annotations.some((key) => /^(cert-manager\.io\/|kubernetes\.io\/tls-acme$)/.test(key));
  return isIssued ? [valueAt(object, 'spec', 'tls')].flat().map((tls) => valueAt(tls, 'secretName')) : [];
}

/** The kinds of which a controller makes a Secret. */
const SECRETS_MADE: Readonly<Record<string, NamesOf>> = {
  'Certificate.cert-manager.io': nameAt('spec', 'secretName'),
  'ExternalSecret.external-secrets.io': nameAt('spec', 'target', 'name'),
  'SealedSecret.bitnami.com': nameAt('spec', 'template', 'metadata', 'name'),
  'VaultStaticSecret.secrets.hashicorp.com': nameAt('spec', 'destination', 'name'),
  'Ingress.networking.k8s.io': certificatesOfIngress,
};

/** Kinds that people take for one another. */
const CONFUSED_KINDS = [
  ['ConfigMap', 'Secret'],
  ['PersistentVolumeClaim', 'PersistentVolume'],
  [`Role.${RBAC}`, `ClusterRole.${RBAC}`],
  ['Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps'],
  ['Issuer.cert-manager.io', 'ClusterIssuer.cert-manager.io'],
  ['SecretStore.external-secrets.io', 'ClusterSecretStore.external-secrets.io'],
];

/** The annotations and labels that have a well-known controller copy an object to other namespaces. */
const COPIED = /^(reflector\.v1\.k8s\.emberstack\.com\/|replicator\.v1\.mittwald\.de\/|kubed\.appscode\.com\/sync)/;

function isCopied({ object }: CheckedObject): boolean {
  const holders = [valueAt(object, 'metadata'), valueAt(object, 'spec', 'secretTemplate')];
  return holders.some((holder) => Object.keys(valueAt(holder, 'annotations') ?? {}).some((key) => COPIED.test(key)));
}

/** The Secrets that a controller makes of these objects, or adds keys to. */
export function secretsMadeIn(index: ObjectIndex): Address[] {
  return index.ofKind(...Object.keys(SECRETS_MADE)).flatMap((subject) => addressesOf(subject).slice(1));
}

function addressesOf(subject: CheckedObject): Address[] {
  const address = addressOf(subject);
  const secrets = own(SECRETS_MADE, address.kind)?.(subject) ?? [];
  const all = [address, ...secrets.map((name) => ({ ...address, kind: 'Secret', name }))];
  // With no namespace, it may be in any.
  return isCopied(subject) ? all.map((each) => ({ ...each, namespace: undefined })) : all;
}

const ofKind = ({ cluster, kind }: Address): string => `${JSON.stringify(cluster)}/${kind}`;
const inNamespace = (address: Address): string => `in ${addressKey({ ...address, name: undefined })}`;
const named = (address: Address): string => `named ${addressKey({ ...address, namespace: undefined })}`;

function termsOf(address: Address): string[] {
  const terms = [addressKey(address), inNamespace(address), named(address)];
  if (typeof address.namespace !== 'string') terms.push(`anywhere ${named(address)}`);
  if (address.name instanceof Unknown) terms.push(`token ${ofKind(address)}`);
  return terms;
}

function mayBecome({ parts }: Unknown, text: string): boolean {
  return parts.every((part) => typeof part !== 'string' || text.includes(part));
}

export class KnownNames {
  private readonly addresses: TermIndex<Address>;

  constructor(index: ObjectIndex) {
    this.addresses = new TermIndex(index.all.flatMap(addressesOf), termsOf);
  }

  has(address: Address): boolean {
    const always = own(IN_EVERY_CLUSTER, address.kind) ?? [];
    return this.addresses.has(addressKey(address)) || always.some((name) => name === address.name);
  }

  /** Whether a token or an unstated namespace, on either side, leaves open that the object is here. */
  mayHave(address: Address, name: string): boolean {
    const { addresses } = this;
    const withToken = addresses.having(`token ${ofKind(address)}`);
    return (
      addresses.has(typeof address.namespace === 'string' ? `anywhere ${named(address)}` : named(address)) ||
      withToken.length > MOST_COMPARED ||
      withToken.some((other) => mayBecome(other.name as Unknown, name))
    );
  }

  inOtherNamespace(address: Address): Address | undefined {
    return isClusterScoped(address.kind) ? undefined : this.addresses.having(named(address))[0];
  }

  ofOtherKind(address: Address): Address | undefined {
    const kinds = CONFUSED_KINDS.find((group) => group.includes(address.kind)) ?? [];
    return kinds.map((kind) => ({ ...address, kind })).find((other) => this.has(other));
  }

  withNearName(address: Address, name: string): Address | undefined {
    const neighbours = this.addresses.having(inNamespace(address)).slice(0, MOST_COMPARED);
    const always = (own(IN_EVERY_CLUSTER, address.kind) ?? []).map((each) => ({ ...address, name: each }));
    return [...neighbours, ...always].find((other) => typeof other.name === 'string' && isNearName(name, other.name));
  }
}
