/** Rules quote what they find. This keeps the secrets of an object out of what they say. */
import { type Reporter, withReport } from '../../core/finding';
import { once } from '../../core/once';
import type { Path } from '../../core/path';
import { MASK, secretsInObject, withoutSecrets } from '../../core/secrets';
import { isUnknownKey } from '../../core/unknown';
import { valueAt, type ValueMap } from '../../core/value';

const startsWith = (path: Path, start: Path): boolean => start.every((step, depth) => step === path[depth]);

/** The value that a key has swallowed, as in `{password:hunter2}`, which lacks a space. */
function valueInKey(object: ValueMap, path: Path, confidential: boolean): string | undefined {
  const key = path.at(-1);
  if (typeof key !== 'string' || isUnknownKey(key)) return undefined;
  const isDataKey = confidential && path.length === 2 && path[0] !== 'metadata';
  // A line of an env file that has only the password becomes a key too.
  if (isDataKey && /^[\w./-]*[^\w./:= -]/.test(key)) return key;
  return isDataKey || valueAt(object, ...path) === null ? /^[^:= ]*[:= ]+([^]+)/.exec(key)?.[1] : undefined;
}

export function maskedReporter(reporter: Reporter, object: ValueMap, confidential: boolean): Reporter {
  // The checks of a Secret quote none of its data.
  const secrets = once(() => (confidential ? [] : secretsInObject(object)));
  return withReport(reporter, (rule, path, message, fix, options) => {
    const swallowed = valueInKey(object, path, confidential);
    // A password may be a common word, so only findings about the secret itself lose it.
    const values = secrets().flatMap((secret) => (startsWith(path, secret.path) ? [secret.value] : []));
    if (swallowed === undefined && values.length === 0) return reporter.report(rule, path, message, fix, options);
    const key = String(path.at(-1));
    const shownKey = swallowed === undefined ? undefined : key.slice(0, -swallowed.length) + MASK;
    const masked = (text: string): string =>
      withoutSecrets(shownKey ? text.replaceAll(key, () => shownKey) : text, [...values, swallowed ?? null]);
    const shownPath = shownKey ? path.with(-1, shownKey) : path;
    reporter.report(rule, shownPath, masked(message), masked(fix), { ...options, unquoted: undefined });
  });
}
