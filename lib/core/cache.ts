/** The folder of the cache of renders, or `off` for no cache of any kind. */
export const CACHE_VARIABLE = 'SAFE_K8S_CACHE';

/** A cache only saves time, so whatever goes wrong with it is a miss. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
