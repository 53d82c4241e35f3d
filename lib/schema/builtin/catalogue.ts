/** The built-in kinds and types of all known versions: the generated ones, and what newer-versions.ts adds. */
import { once } from '../../core/once';
import type { StoredField, StoredKind, StoredType } from '../../core/stored-schemas';
import { own } from '../../core/value';
import { MINORS as GENERATED_MINORS, GROUPS, KINDS } from './generated';
import { NEWER_FIELDS, NEWER_KINDS, NEWER_MINORS, NEWER_TYPES, type NewerKind, REMOVED_IN } from './newer-versions';

export const MINORS: readonly number[] = [...GENERATED_MINORS, ...NEWER_MINORS];

/** The newest version that the tests run against, which is the default target. */
export const NEWEST_TESTED_MINOR = Math.max(...GENERATED_MINORS);

export interface BuiltinKind extends StoredKind {
  readonly apiVersion: string;
  readonly kind: string;
}

function carriedForward(stored: StoredKind): StoredKind {
  const kept = NEWER_MINORS.filter((minor) => minor < (REMOVED_IN[stored.type] ?? Infinity));
  const extend = (minors: readonly number[] = []): readonly number[] =>
    minors.includes(NEWEST_TESTED_MINOR) ? [...minors, ...kept] : minors;
  return { ...stored, served: extend(stored.served), optIn: extend(stored.optIn) };
}

const typeNameOf = (apiVersion: string, kind: string): string => `${apiVersion.replace('.k8s.io/', '.')}.${kind}`;

const newerKinds = (): (NewerKind & Pick<BuiltinKind, 'apiVersion' | 'kind' | 'type'>)[] =>
  Object.entries(NEWER_KINDS).flatMap(([apiVersion, kinds]) =>
    Object.entries(kinds).map(([kind, newer]) => ({ ...newer, apiVersion, kind, type: typeNameOf(apiVersion, kind) })),
  );

export const allBuiltinKinds = once((): readonly BuiltinKind[] => [
  ...Object.entries(KINDS).flatMap(([apiVersion, kinds]) =>
    Object.entries(kinds).map(([kind, stored]) => ({ ...carriedForward(stored), apiVersion, kind })),
  ),
  ...newerKinds().map(({ apiVersion, kind, type, namespaced = false, served = [], optIn }) => {
    const plural = `${kind.toLowerCase().replace(/y$/, 'ie')}s`;
    return { type, plural, namespaced, served, optIn, apiVersion, kind };
  }),
]);

const kindsByName = once(() => new Map(allBuiltinKinds().map((each) => [`${each.apiVersion} ${each.kind}`, each])));

/** A kind that any known version has. */
export function builtinKind(apiVersion: string, kind: string): StoredKind | undefined {
  return kindsByName().get(`${apiVersion} ${kind}`);
}

const newerTypes = once((): Readonly<Record<string, StoredType>> => {
  const ofKinds = newerKinds().map(({ type, spec = 'any', hasStatus = true }) => [
    type,
    { apiVersion: 'string', kind: 'string', metadata: 'meta.v1.ObjectMeta', spec, ...(hasStatus && { status: 'any' }) },
  ]);
  return { ...NEWER_TYPES, ...Object.fromEntries(ofKinds) };
});

export const variantsOf = (field: StoredType[string] | undefined): StoredField[] =>
  [field ?? []].flat().map((variant) => (typeof variant === 'string' ? { type: variant } : variant));

/** Of a field's variants, the first that spans a version counts. */
export function storedType(name: string): StoredType {
  const stored = own(GROUPS, name.slice(0, name.indexOf('.')))?.()[name] ?? newerTypes()[name];
  if (stored === undefined) throw new Error(`No built-in type is named ${name}`);
  const newer = NEWER_FIELDS[name];
  if (newer === undefined) return stored;
  const changed = Object.entries(newer).map(([key, field]) => [key, [field, ...variantsOf(stored[key])]]);
  return { ...stored, ...Object.fromEntries(changed) };
}

export function allTypeNames(): string[] {
  const generated = Object.values(GROUPS).flatMap((load) => Object.keys(load()).filter((name) => name !== '//'));
  return [...generated, ...Object.keys(newerTypes())];
}
