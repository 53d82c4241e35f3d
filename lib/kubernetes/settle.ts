import type { Value, ValueMap } from '../core/value';
import type { Kind } from './kind';

/** What `kubernetes_manifest` must be given so that an object applies, settles and survives the next edit. */
export interface Settled {
  readonly manifest: ValueMap;
  /** Beside the provider's default ones and the user's own. */
  readonly computedFields: readonly string[];
  /** What the server won't let an update change: the object is replaced when this changes. */
  readonly replaceOn?: Value;
}

export function settle(normalised: ValueMap, _kind: Kind, _minor: number): Settled {
  return { manifest: normalised, computedFields: [] };
}
