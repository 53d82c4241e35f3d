import type { Functions } from '../library';
import { order, parsed, Tagged } from '../values';

interface Semver {
  readonly numbers: readonly bigint[];
  readonly prerelease: readonly string[];
}

type Version = Tagged<Semver>;

const SYNTAX = /^(\d{1,20})\.(\d{1,20})\.(\d{1,20})(?:-([\da-z.-]+))?(?:\+([\da-z.-]+))?$/i;
const isNumeric = (part: string): boolean => /^\d+$/.test(part);

/** Takes off a `v` and leading zeros, and fills in a missing minor or patch. */
function normalised(text: string): string {
  const [major = '', minor, ...rest] = text.replace(/^v/, '').split('.');
  const parts = [major, minor ?? '0', rest.length > 0 ? rest.join('.') : '0'];
  return parts.map((part) => (part.length > 1 ? part.replace(/^0+/, '').replace(/^(?!\d)/, '0') : part)).join('.');
}

function read(text: string, normalise = false): Version | undefined {
  const [whole, major = '', minor = '', patch = '', pre, build] =
    SYNTAX.exec(normalise ? normalised(text) : text) ?? [];
  const prerelease = pre?.split('.') ?? [];
  const numbers = [major, minor, patch];
  if (whole === undefined || [...prerelease, ...(build?.split('.') ?? [])].includes('')) return undefined;
  if ([...numbers, ...prerelease].some((part) => isNumeric(part) && /^0./.test(part))) return undefined;
  return new Tagged('semver', { numbers: numbers.map(BigInt), prerelease }, `${numbers.join('.')}-${pre}`);
}

function comparePart(a: string | undefined, b: string | undefined): number {
  if (a === undefined || b === undefined) return order(a !== undefined, b !== undefined);
  if (isNumeric(a) && isNumeric(b)) return order(Number(a), Number(b));
  return order(isNumeric(b), isNumeric(a)) || order(a, b);
}

function compare({ value: a }: Version, { value: b }: Version): number {
  const longer = a.prerelease.length > b.prerelease.length ? a.prerelease : b.prerelease;
  const differences = [
    ...a.numbers.map((number, at) => order(number, b.numbers[at])),
    // A release comes after its prereleases.
    order(a.prerelease.length === 0, b.prerelease.length === 0),
    ...longer.map((_, at) => comparePart(a.prerelease[at], b.prerelease[at])),
  ];
  return differences.find((difference) => difference !== 0) ?? 0;
}

const isSemver = (text: string, normalise?: boolean): boolean => read(text, normalise) !== undefined;
const semver = (text: string, normalise?: boolean): Version => parsed(read(text, normalise), text, 'a version');

export const VERSIONS: Functions = {
  'isSemver(string) bool': isSemver,
  'isSemver(string, bool) bool': isSemver,
  'semver(string) semver': semver,
  'semver(string, bool) semver': semver,
  'semver.major() int': ({ value }: Version) => value.numbers[0] ?? 0n,
  'semver.minor() int': ({ value }: Version) => value.numbers[1] ?? 0n,
  'semver.patch() int': ({ value }: Version) => value.numbers[2] ?? 0n,
  'semver.isGreaterThan(semver) bool': (a: Version, b: Version) => compare(a, b) > 0,
  'semver.isLessThan(semver) bool': (a: Version, b: Version) => compare(a, b) < 0,
  'semver.compareTo(semver) int': (a: Version, b: Version) => BigInt(compare(a, b)),
};
