/** What Helm refuses in Chart.yaml. */
import { isMap, own, quote, type Value, valueAt, type ValueMap } from '../../core/value';

/** A number in a pre-release has no leading zero. */
const PRERELEASE_PART = String.raw`(?:0|[1-9]\d*|\d*[A-Za-z-][\dA-Za-z-]*)`;
const VERSION = new RegExp(
  String.raw`^v?\d+(?:\.\d+){0,2}(?:-${PRERELEASE_PART}(?:\.${PRERELEASE_PART})*)?(?:\+[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*)?$`,
);

export const wordOf = (value: Value | undefined): string => (typeof value === 'object' ? '' : String(value ?? ''));

const isWord = (value: Value): boolean => value === null || typeof value !== 'object';
const listOf =
  (isItem: (item: Value) => boolean) =>
  (value: Value): boolean =>
    Array.isArray(value) && value.every(isItem);

const keysOf = (dependencies: Value): string[] =>
  [dependencies].flat().map((entry) => wordOf(valueAt(entry, 'alias')) || wordOf(valueAt(entry, 'name')));

/** Each field, a test of its value, and what completes "write". */
const FIELDS: readonly (readonly [field: string, holds: (value: Value) => boolean, wanted: string])[] = [
  ['name', (name) => /^[^/]+$/.test(wordOf(name)), 'a name with no / in it'],
  [
    'version',
    (version) => VERSION.test(wordOf(version)),
    'a version such as 1.0.0 or 1.0.0-rc.1, with no _ and no leading zero after the -',
  ],
  ['type', (type) => /^(?:application|library|)$/.test(wordOf(type)), 'application or library'],
  ['keywords', listOf(isWord), 'a list of words'],
  ['sources', listOf(isWord), 'a list of addresses'],
  ['annotations', (map) => isMap(map) && Object.values(map).every(isWord), 'a map of strings'],
  ['deprecated', (flag) => typeof flag === 'boolean', 'true or false'],
  ['maintainers', listOf(isMap), 'a list of maps, each with a name'],
  ['dependencies', listOf(isMap), 'a list of maps, each with a name'],
  [
    'dependencies',
    listOf((entry) => /^[\w-]*$/.test(wordOf(valueAt(entry, 'alias')))),
    'each alias with only letters, digits, - and _',
  ],
  [
    'dependencies',
    (list) => new Set(keysOf(list)).size === keysOf(list).length,
    'another alias for each use of one chart',
  ],
];

const REQUIRED = ['name', 'version'];

/** The first field that Helm refuses. */
export function metadataFault(metadata: ValueMap): { message: string; fix: string } | undefined {
  for (const [field, holds, wanted] of FIELDS) {
    const value = own(metadata, field) ?? null;
    if (value === null ? !REQUIRED.includes(field) : holds(value)) continue;
    const shown = typeof value === 'object' ? '' : ` ${quote(value)}`;
    const message = value === null ? `lacks a ${field}.` : `has the ${field}${shown} in a form that Helm refuses.`;
    return { message, fix: `write ${wanted}.` };
  }
  return undefined;
}
