/** The audit of a raw Release's `set`, `setList` and `setSensitive`, whose values are a grammar and not data. */
import type { Reporter, Severity } from '../../core/finding';
import type { Path } from '../../core/path';
import { withValueAt } from '../../core/rewrite';
import { Unknown, unknownKey } from '../../core/unknown';
import type { ValueMap } from '../../core/value';
import { UNDECIDED } from '../../helm/values/coalesce';
import { parseName } from '../../providers/helm/set-syntax';
import { setSyntax } from './rules';
import { OR_DATA, type SetEntry, SetValueReader, TEXT_MAP } from './set-value';

/** The path that was meant, where there is one. */
function readName({ prop, index, name, type }: SetEntry, reporter: Reporter): Path | undefined {
  if (typeof name !== 'string') return undefined;
  const report = (message: string, fix: string, severity: Severity = 'error'): void =>
    reporter.report(setSyntax, [prop, index, 'name'], message, `${fix}, ${OR_DATA}`, { severity });

  const path = parseName(name);
  if (path === undefined) {
    report("Helm can't read this name as one path.", 'put a backslash before each , = [ or . that is part of a key');
    return undefined;
  }
  if (type === 'literal' && path.length > 1) {
    report('With the type literal, the whole name becomes one top-level key.', 'use the type string');
    return path;
  }
  const start = path.slice(0, -1).findLastIndex((step) => TEXT_MAP.test(String(step))) + 1;
  const rest = path.slice(start);
  if (start === 0 || rest.length < 2 || rest.some((step) => typeof step === 'number')) return path;
  const key = rest.join('.').replaceAll('"', '');
  const fix = `write the key as ${key.replaceAll('.', '\\\\.')} in TypeScript`;
  const isSure = key.includes('/');
  report(`Helm splits the key ${key} at its dots, into nested maps.`, fix, isSure ? 'error' : 'warning');
  return isSure ? [...path.slice(0, start), key] : path;
}

/**
 * Reports at `[prop, index, 'name' | 'value']`, and gives the values that the entries amount to. Give the merged
 * `values` documents as `base` where there are any: an entry may set one item of a list of theirs.
 */
export function checkSetEntries(entries: readonly SetEntry[], reporter: Reporter, base: ValueMap = {}): ValueMap {
  return entries.reduce((values, entry) => {
    const path = readName(entry, reporter) ?? [unknownKey(entry.name instanceof Unknown ? entry.name : UNDECIDED)];
    return withValueAt(values, path, new SetValueReader(entry, path, reporter).read()) as ValueMap;
  }, base);
}
