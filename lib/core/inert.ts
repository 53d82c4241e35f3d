/**
 * An inert list or map holds no null, no token, no huge number, no long key, and only ASCII text that Terraform takes
 * as it is. Most walks have nothing to do in one, and pass over those that were marked when they were read.
 */
const marked = new WeakSet<object>();

const NOT_ORDINARY = /[^\t\n -~]/;
const LONGEST_KEY = 160;

export function markInert(value: object): void {
  marked.add(value);
}

export function isInert(value: object): boolean {
  return marked.has(value);
}

export function isInertScalar(scalar: unknown): boolean {
  if (typeof scalar === 'string') return !NOT_ORDINARY.test(scalar) && !(scalar.includes('{') && /[$%]\{/.test(scalar));
  return typeof scalar === 'boolean' || (typeof scalar === 'number' && Math.abs(scalar) <= Number.MAX_SAFE_INTEGER);
}

const INERT_KEY = new RegExp(`^(?!//$|__proto__$)[ -z]{0,${LONGEST_KEY}}$`);

export function isInertKey(key: string): boolean {
  return INERT_KEY.test(key);
}
