import { Tokenization } from 'cdktf';
import type { Reporter } from '../../core/finding';
import { LIMITS } from '../../core/limits';
import type { Path } from '../../core/path';
import { isRecord } from '../../core/value';
import { undefinedSecret } from '../../rules/secrets/rules';

/** Anywhere else an undefined entry is left out. Among secrets it is nearly always an unset environment variable. */
export function reportUndefinedSecrets(written: unknown, path: Path, reporter: Reporter, seen = new Set()): void {
  if (!(Array.isArray(written) || isRecord(written)) || Tokenization.isResolvable(written)) return;
  if (seen.has(written) || path.length > LIMITS.depth) return;
  seen.add(written);
  for (const [key, item] of Array.isArray(written) ? written.entries() : Object.entries(written)) {
    if (item !== undefined) {
      reportUndefinedSecrets(item, [...path, key], reporter, seen);
    } else if (typeof key === 'string') {
      const message =
        'This secret has no value, as when an environment variable is not set. The apply would remove it.';
      reporter.report(undefinedSecret, [...path, key], message, 'give it a value, or leave the key out to remove it.');
    }
  }
}

/** For the `data` of a typed Secret, where the provider removes a key for a null too. */
export function reportUnsetEntries(data: unknown, reporter: Reporter): void {
  const nulls = isRecord(data) ? Object.keys(data).filter((key) => data[key] === null) : [];
  const withoutNulls = { ...(data as object), ...Object.fromEntries(nulls.map((key) => [key, undefined])) };
  reportUndefinedSecrets({ data: nulls.length > 0 ? withoutNulls : data }, [], reporter);
}

/** For any object: it passes over all but a Secret. */
export function reportUndefinedData(
  { kind, data, stringData }: Readonly<Record<string, unknown>>,
  reporter: Reporter,
): void {
  if (kind === 'Secret') reportUndefinedSecrets({ data: data ?? {}, stringData: stringData ?? {} }, [], reporter);
}
