/** What `planChanges` takes: one stack as plain data. */
import type { Unknown } from '../core/unknown';
import type { Value, ValueMap } from '../core/value';
import type { Cluster } from '../kubernetes/cluster';
import type { ObjectId } from '../kubernetes/identity';
import type { ObjectPattern, ObjectRef } from '../kubernetes/object-ref';
import type { WatchedField } from '../providers/kubernetes/watched-fields';
import type { CheckedObject } from '../rules/checked-object';
import type { Renames } from '../terraform/rename';

export type StoredObject = Pick<CheckedObject, 'identity' | 'kind' | 'normalised' | 'rendered'>;

/** A resource's `count` or `for_each`. */
export interface Repetition {
  readonly argument: 'count' | 'for_each';
  readonly value: Value;
}

/** The release of a SafeHelmRelease. */
export interface ChartRelease {
  readonly source: 'chart';
  /** What the templates gave. Undefined where synth could not render them. */
  readonly objects?: readonly StoredObject[];
  /** No token or `lookup` can add or hide an object that holds data. */
  readonly isComplete: boolean;
  /** No template calls `lookup` or makes a random value, so all that it renders comes from the chart and its values. */
  readonly followsValues?: boolean;
  /** The namespaces that its values name. */
  readonly namespaces: readonly string[];
}

/** A release of a set with `viaHelm`. */
export interface ObjectsRelease {
  readonly source: 'viaHelm';
  readonly objects: readonly StoredObject[];
  /** It holds one Namespace or CRD, goes by that object's name, and stays in the namespace where it was installed. */
  readonly standsAlone: boolean;
  /** The alias of the Kubernetes provider that the objects would have without Helm. */
  readonly objectsAlias: string;
  /** The id that cdktf would give each object without Helm. */
  readonly idsWithoutHelm: readonly string[];
}

/** A safe resource. */
export interface Resource {
  readonly type: string;
  /** Where Terraform gets it. */
  readonly address: string;
  /** Where cdktf would put it. */
  readonly cdktfAddress: string;
  /** Its provider's alias, or `''`. */
  readonly alias: string;
  /** Of its object or release. */
  readonly id: ObjectId;
  readonly attributes: ValueMap;
  readonly repetition?: Repetition;
  /** Undefined for a release, and for a manifest that is all one token. */
  readonly object?: StoredObject;
  readonly release?: ChartRelease | ObjectsRelease;
  readonly watchedFields?: () => readonly WatchedField[];
  /** An autoscaler sets the `spec.replicas` of its manifest, which the program leaves out. */
  readonly keepsReplicas?: boolean;
  /** For a typed Secret or ConfigMap: a mutating webhook may get it. Never for write-only data, which no lookup may read. */
  readonly isMutated?: boolean;
  readonly adopt: boolean;
  /** As the user has set it. */
  readonly preventDestroy?: boolean;
  /** What `protect` and `unprotect` name for it. */
  readonly protect: readonly ObjectPattern[];
  readonly unprotect: readonly ObjectPattern[];
  /** The `terraform_data` resources whose addresses follow its own: cdktf's address for each, by its role. */
  readonly companions?: Readonly<Record<string, string>>;
  /** Where version 0.1 put the hash that replaces it. */
  readonly firstTriggerAddress: () => string;
}

export interface Provider {
  readonly type: 'kubernetes' | 'helm';
  readonly alias: string;
  readonly cluster: Cluster;
  /** Its settings. For a Helm provider, those in `kubernetes`. */
  readonly connection?: ValueMap | Unknown;
  readonly storageDriver?: Value;
  /** The resources and modules of other providers that all of its releases depend on. One may create the cluster. */
  readonly prerequisites?: readonly string[];
}

/** What the user allows to be deleted. */
export interface AllowedDeletions {
  readonly objects: readonly ObjectRef[];
  /** Where everything is allowed: by `allowDeletion()` for this stack, or by the environment for the whole App. */
  readonly all?: 'stack' | 'app';
}

/** A protected object that lies in a Namespace, or is of a CRD's kind, and that its own stack does not let go. */
export interface Dependent {
  readonly id: ObjectId;
  readonly stack: string;
  /** The Namespace or CRD. */
  readonly owner: ObjectId;
}

export interface Stack {
  readonly name: string;
  readonly resources: readonly Resource[];
  readonly providers: readonly Provider[];
  /** Each address that cdktf or Terraform knows a resource by, raw ones included. */
  readonly addresses: Pick<ReadonlySet<string>, 'has'>;
  readonly renames: Renames;
  readonly allowed: AllowedDeletions;
  /** Of the whole App, by `describeObject` of the Namespace or CRD. It is called only if consent is in force. */
  readonly dependents: () => ReadonlyMap<string, readonly Dependent[]>;
  /** The resources of other stacks that adopt or import their objects. */
  readonly takenOver: readonly { readonly resource: Resource; readonly stack: string }[];
}

export const aliasesOf = ({ providers }: Stack, type: Provider['type']): string[] =>
  providers.filter((provider) => provider.type === type).map(({ alias }) => alias);

export const providerTypeOf = (resourceType: string): Provider['type'] =>
  resourceType === 'helm_release' ? 'helm' : 'kubernetes';

export const standsAlone = ({ release }: Resource): boolean => release?.source === 'viaHelm' && release.standsAlone;
