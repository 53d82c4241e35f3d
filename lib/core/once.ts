/** Computes on the first call. With `require` inside, it loads a module on first use. */
export function once<T>(compute: () => T): () => T {
  let held: { value: T } | undefined;
  return () => (held ??= { value: compute() }).value;
}

/** Computes on the first call with each argument. */
export function oncePer<Key, T>(
  compute: (key: Key) => T,
  held: Pick<Map<Key, T>, 'has' | 'get'> & { set(key: Key, value: T): unknown } = new Map<Key, T>(),
): (key: Key) => T {
  return (key) => {
    let value = held.get(key);
    if (value === undefined && !held.has(key)) held.set(key, (value = compute(key)));
    return value as T;
  };
}

/** The same, but a result lives no longer than its object. */
export const oncePerObject = <Key extends object, T>(compute: (key: Key) => T): ((key: Key) => T) =>
  oncePer(compute, new WeakMap<Key, T>());
