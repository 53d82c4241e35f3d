/** Computes on the first call. With `require` inside, it loads a module on first use. */
export function once<T>(compute: () => T): () => T {
  let held: { value: T } | undefined;
  return () => (held ??= { value: compute() }).value;
}
