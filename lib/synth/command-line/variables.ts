import { partsOf, Unknown } from '../../core/unknown';
import type { Value } from '../../core/value';

/** Text with each variable as `TF_VAR_NAME` gives it to Terraform. Undefined if any other token is left. */
export function withVariables(value: Value | undefined, fallback?: (name: string) => unknown): string | undefined {
  if (typeof value !== 'string' && !(value instanceof Unknown)) return undefined;
  const parts = partsOf(value).map((part) => {
    if (typeof part === 'string') return part;
    const name = /^var\.([\w-]+)$/.exec(part.hcl)?.[1];
    return name && (process.env[`TF_VAR_${name}`] ?? fallback?.(name));
  });
  return parts.every((part) => typeof part === 'string') ? parts.join('') : undefined;
}
