import { valueAt, type ValueMap } from '../../core/value';
import { HOOK } from '../marks';

/** An object that Helm creates before or after the others, and that is no part of the release's manifest. */
export interface Hook {
  /** Such as `pre-install`. */
  readonly events: readonly string[];
  /** When Helm deletes it: `before-hook-creation`, `hook-succeeded` or `hook-failed`. It ignores `keep`. */
  readonly policies: readonly string[];
  readonly weight: number;
  readonly runsOn: (action: 'install' | 'upgrade') => boolean;
}

/** Undefined for an ordinary object. */
export function hookOf(object: ValueMap): Hook | undefined {
  const words = (annotation: string): string[] | undefined => {
    const text = valueAt(object, 'metadata', 'annotations', annotation);
    return typeof text === 'string' ? text.split(',').map((word) => word.trim().toLowerCase()) : undefined;
  };
  const events = words(HOOK);
  return (
    events && {
      events,
      policies: words(`${HOOK}-delete-policy`) ?? ['before-hook-creation'],
      weight: Number(words(`${HOOK}-weight`)) || 0,
      runsOn: (action) => events.some((event) => event.endsWith(`-${action}`)),
    }
  );
}

/** Only `helm test` runs it, and the provider never does. */
export const isOnlyTest = (object: ValueMap): boolean =>
  hookOf(object)?.events.every((event) => event.startsWith('test')) ?? false;
