import type { Value } from '../core/value';
import type { Check } from '../rules/builtin/dsl/values';
import type { ObjectIndex } from '../rules/wiring/object-index';
import type { OtherSources } from '../rules/wiring/other-sources';
import type { Reference, Scaling, Selection } from '../rules/wiring/relations';
import type { CheckedObject } from '../rules/checked-object';
import type { Field } from '../schema/field';

/** An object that an operator makes, in the namespace of the object that asks for it. */
export interface MadeObject {
  readonly kind: 'Secret' | 'Service';
  readonly name: Value | undefined;
  /** All the keys that it can have. Undefined where they can't be told. */
  readonly keys?: readonly string[];
}

/** An object, and the others of its cluster. */
export interface Neighbours {
  readonly subject: CheckedObject;
  readonly index: ObjectIndex;
  readonly otherSources: OtherSources;
}

/** What an operator does with one kind. `makes` and the checks get the whole object. */
export interface OperatedKind {
  /** Stands in for the CRD's scope where the CRD is unknown. */
  readonly scope?: 'Namespaced' | 'Cluster';
  /** False where deleting one loses nothing, unless it declares storage. A function gets the spec. @default true */
  readonly holdsData?: boolean | ((spec: Value | undefined) => boolean);
  /** The operator runs no pods for it, and makes nothing but what `makes` lists. */
  readonly onlyConfigures?: true;
  /** The path of a namespace into which it deploys what only a repository tells. */
  readonly deploysTo?: readonly string[];
  readonly references?: readonly Reference[];
  readonly selectors?: readonly Selection[];
  readonly makes?: (object: Field) => readonly MadeObject[];
  /** For an autoscaler of the workload in `spec.scaleTargetRef`. It gets the spec. */
  readonly scales?: (spec: Field) => Scaling;
  /** A null below this key does something. `instead` is the fix where it can't be sent. */
  readonly nullsMatter?: { readonly below: string; readonly instead: string };
  /** A list with free-form items, under `key` in the items of another, so that `nested-open-list` needs no CRD. */
  readonly openList?: { readonly within: readonly string[]; readonly key: string };
  /** By the path of a list, an item that does nothing. The provider fails on some lists only while they have one item. */
  readonly idleItems?: Readonly<Record<string, string>>;
  readonly check?: Check;
  readonly checkWithOthers?: (object: Field, neighbours: Neighbours) => void;
}

export interface Operator {
  /** As findings name it. */
  readonly name: string;
  /** The versions of its API that `check` knows. Without this, all. */
  readonly apiVersions?: readonly string[];
  /** Its checks parse embedded configuration, which is slow. They pass over what a chart renders without the user's values. */
  readonly checksEmbedded?: true;
  /** What holds for every kind of its groups, listed or not. */
  readonly allKinds?: OperatedKind;
  /** By qualified kind, such as `Certificate.cert-manager.io`. A built-in kind is here if the operator reads its annotations. */
  readonly kinds: Readonly<Record<string, OperatedKind>>;
}
