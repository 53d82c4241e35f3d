import type { Unknown } from '../core/unknown';
import type { ValueMap } from '../core/value';
import type { WatchedField } from './kubernetes/watched-fields';

export interface Condition {
  /** A Terraform expression. */
  readonly condition: string;
  readonly message: string | Unknown;
}

/** What a safe resource gives Terraform. */
export interface ResourceOutput {
  /** The provider's attributes, by their names in Terraform. */
  readonly attributes: ValueMap;
  /** Beside those of the user's `lifecycle`. */
  readonly ignoreChanges?: readonly string[];
  /** For a manifest. Only a synth that writes its output needs them. */
  readonly watchedFields?: () => readonly WatchedField[];
  /** An autoscaler sets the `spec.replicas` of its manifest, which the program leaves out. */
  readonly keepsReplicas?: boolean;
  readonly createBeforeDestroy?: boolean;
  /** For a typed Secret or ConfigMap: a mutating webhook may get it. Never for write-only data, which no lookup may read. */
  readonly isMutated?: boolean;
  readonly preconditions?: readonly Condition[];
  readonly postconditions?: readonly Condition[];
}
