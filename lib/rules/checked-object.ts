import type { ValueMap } from '../core/value';
import type { ObjectId } from '../kubernetes/identity';
import type { Kind } from '../kubernetes/kind';
import { type CheckContext, Field } from '../schema/field';

/** How an object reaches the cluster, which picks its rules. */
export type Delivery =
  /** In a `kubernetes_manifest`. */
  | 'manifest'
  /** In a typed resource, such as `kubernetes_secret_v1`. */
  | 'typed'
  /** In the Helm release of a set with `viaHelm`. */
  | 'viaHelm'
  /** Rendered by a release's chart, or in its crds/ folder. The provider never sees it, and nothing is repaired. */
  | 'rendered'
  /** With no Terraform, so that only the API server's rules apply. */
  | 'kubectl';

/** Where in a chart an object comes from. */
export interface RenderedFrom {
  /** From the top of the chart: `templates/service.yaml`, `charts/redis/crds/all.yaml`. */
  readonly file: string;
  /** It is in crds/, so Helm creates it if it is missing, and never changes or deletes it. */
  readonly inCrds: boolean;
  /** The events at which Helm runs it as a hook, such as `pre-install`. None for an ordinary object. */
  readonly hooks: readonly string[];
  /**
   * An object of this kind and name is in the release's manifest after an install and after an upgrade, whatever the
   * tokens turn out to be and whatever `lookup` finds. False for a hook and for crds/. It may cost renders.
   */
  readonly isCertain: boolean;
  /** Helm leaves it in the cluster when it leaves the manifest, and when the release is uninstalled. */
  readonly isKept: boolean;
  /** The rules see a large CRD with open objects for its schemas. This has them, and is slow. */
  readonly whole: () => ValueMap;
}

/** One Kubernetes object, as the rules see it. */
export interface CheckedObject {
  /** As the user wrote it. */
  readonly object: ValueMap;
  /** As the server will store it. */
  readonly normalised: ValueMap;
  /** Of the normalised object, so with no namespace where the kind has none. */
  readonly identity: ObjectId;
  readonly kind: Kind;
  readonly delivery: Delivery;
  /** Exactly where the delivery is `rendered`. */
  readonly rendered?: RenderedFrom;
  /** For a SafeSecret, or the ConfigMap or Secret of a volume: the key of its `podAnnotations`. */
  readonly podAnnotation?: { readonly key: string; readonly isOfVolume?: true };
  /** It has `count` or `forEach`, so it may not exist at all. The same goes for a hook, and where a token steers its chart. */
  readonly conditional: boolean;
  /** The construct's path in the tree. */
  readonly construct: string;
  /** The path of its stack. */
  readonly stack?: string;
  readonly context: CheckContext;
}

/** As much of an object as others need that refer to it. That of a raw resource may have only its metadata. */
export interface DeclaredObject extends Pick<
  CheckedObject,
  'normalised' | 'identity' | 'conditional' | 'construct' | 'stack'
> {
  /** Its resource writes keys to an object that something else creates. */
  readonly onlyKeys?: boolean;
  /** It was there before the App. */
  readonly isImported?: boolean;
}

/** The object as it is written, for checks that need no schema. */
export function rootOf({ object, context }: CheckedObject): Field {
  return Field.root(object, undefined, context);
}
