import type { TerraformResource } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { CheckedInput } from '../check/check-resource';
import type { Input } from '../check/input';
import type { DeferredFinding } from '../core/finding';
import { sharedSymbol } from '../core/shared-symbol';
import type { Value, ValueMap } from '../core/value';
import type { ResourceOutput } from '../providers/resource-output';
import type { ObjectIndex } from '../rules/wiring/object-index';
import type { TokenReader } from '../terraform/tokens/token-reader';
import type { ConstructOrigin } from './construct-origin';
import type { ResourceReader } from './read/resource-reader';
import { adoptsBelow } from './settings';

/** What a resource holds, read into plain data. */
export interface ResourceInput extends Pick<Input, 'objects' | 'release'> {
  readonly attributes: ValueMap;
  /** It reports nothing, and must cope with invalid objects. Without it, the attributes are written as they are. */
  readonly encode?: (checked: CheckedInput, cluster: ObjectIndex) => ResourceOutput;
}

/** How synth reads a safe resource. */
export interface SafeResource {
  readonly origin: ConstructOrigin;
  readonly read: (reader: ResourceReader) => ResourceInput;
  /** For a viaHelm release: the alias of the Kubernetes provider for its cluster. */
  readonly kubernetesAlias?: string;
  /** Its own `adopt` prop. */
  readonly adopt?: boolean;
  /** For a release: what an upgrade does about its chart's crds/ folder. */
  readonly crds?: 'upgrade' | 'leave';
  /** The `terraform_data` resources whose addresses follow its own. */
  companions?: readonly TerraformResource[];
  /** For a Secret whose `podAnnotations` are in use: their key, and a hash of its data. */
  revision?: { readonly annotation: string; readonly hash: (reader: TokenReader) => Value };
  /** For the ConfigMap or Secret of a volume: the key of its `podAnnotations`. */
  podAnnotation?: string;
  /** A release that stays in the namespace that it was installed in, which is then no part of its identity. */
  readonly keepsNamespace?: boolean;
  /** For a viaHelm release: the id that cdktf would give each of its objects as a resource. */
  readonly idsWithoutHelm?: () => readonly string[];
}

export const SAFE_RESOURCE: unique symbol = sharedSymbol('resource') as never;
export const DEFERRED: unique symbol = sharedSymbol('deferred') as never;

export type WithDeferred = IConstruct & { [DEFERRED]?: { origin: ConstructOrigin; finding: DeferredFinding }[] };

export function isSafeResource(
  construct: IConstruct,
): construct is TerraformResource & { [SAFE_RESOURCE]: SafeResource } {
  return SAFE_RESOURCE in construct;
}

/** Whether a safe resource takes over what exists, by its own prop or by `Checks.adopt`. */
export function adopts(resource: TerraformResource): boolean {
  return safeResourceOf(resource).adopt ?? adoptsBelow(resource);
}

export function safeResourceOf(resource: TerraformResource): SafeResource {
  return (resource as TerraformResource & { [SAFE_RESOURCE]: SafeResource })[SAFE_RESOURCE];
}
