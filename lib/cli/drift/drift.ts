import type { ValueMap } from '../../core/value';
import type { ReleaseName } from '../../project/app-report';
import type { NamedObject } from '../kubectl';
import type { ReleaseRecord } from '../release-record';

/** One thing that people have changed. */
export interface Drift {
  /** The last three concern a whole release. */
  readonly change: 'edited' | 'deleted' | 'rolled back' | 'upgraded' | 'pending';
  readonly object?: NamedObject;
  readonly release?: ReleaseName;
  /** The field managers that made an edit. None is known for a field that was removed. */
  readonly managers?: readonly string[];
  /** An edited object without and with the edits. They hold secrets: print only what `describeDrift` gives. */
  readonly objects?: { readonly applied: ValueMap; readonly live: ValueMap };
  /** For an object of a release: the `helm_release` in the state, and the revision that the object was compared with. */
  readonly source?: { readonly attributes: ValueMap; readonly record: ReleaseRecord };
  /** Its release has write-only values, which no state holds, so any value may be one. */
  readonly hasUnknownSecrets?: boolean;
  /** More about a release, for people. */
  readonly detail?: string;
  /** Absent where the next apply undoes it by itself, or where it is `left`. */
  readonly undo?: () => Promise<void>;
  /** Why it can't be undone. */
  readonly left?: string;
}
