/** What `diff` reports. Nothing here holds a secret. */
import type { Path } from '../../core/path';
import { MASK, replaceObjectSecrets } from '../../core/secrets';
import { Unknown } from '../../core/unknown';
import { isMap, type Value, valueAt, type ValueMap } from '../../core/value';
import { identify } from '../../kubernetes/identity';
import { podTemplatePath } from '../../kubernetes/pod-template';
import { changedFields } from './fields';
import type { PlannedObject } from './objects';
import type { Action } from './plan';
import { HASH, type Secrets } from './secrets';

export interface FieldChange {
  readonly path: string;
  /** Absent for a field that is added. */
  readonly before?: Value;
  /** Absent for a field that is removed. */
  readonly after?: Value;
}

export interface ObjectName {
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly namespace?: string;
  readonly name?: string;
  /** The release that holds it, as `namespace/name`. */
  readonly release?: string;
  /** The alias of its provider. */
  readonly provider?: string;
}

export interface ObjectChange extends ObjectName {
  readonly action: Action;
  readonly fields: readonly FieldChange[];
  /** Only for a workload that stays. */
  readonly restartsPods?: boolean;
}

export interface ReleaseChange {
  readonly action: Action;
  readonly release: string;
  readonly provider?: string;
  /** Such as `redis 1.0.0 → 1.1.0`. */
  readonly chart: string;
  /** The changes to its values, where those to its objects can't be shown. */
  readonly fields: readonly FieldChange[];
  readonly notes: readonly string[];
}

export interface Remark {
  /** An object, a release or a resource, for people. */
  readonly subject?: string;
  readonly message: string;
  readonly fields?: readonly FieldChange[];
}

export interface StackDiff {
  readonly stack: string;
  readonly objects: readonly ObjectChange[];
  readonly releases: readonly ReleaseChange[];
  /** Those of other providers. */
  readonly resources: readonly { readonly action: Action; readonly address: string }[];
  /** What people have changed, and the plan doesn't show. */
  readonly drift: readonly Remark[];
  readonly unchecked: readonly Remark[];
  /** What the cluster or Helm would refuse. */
  readonly refusals: readonly Remark[];
  /** What protection stops. */
  readonly stops: readonly Remark[];
  /** Why else Terraform could not plan. */
  readonly errors: readonly Remark[];
}

function withoutTokens(value: Value): Value {
  if (value instanceof Unknown) return '<known after apply>';
  if (Array.isArray(value)) return value.map(withoutTokens);
  if (!isMap(value)) return typeof value === 'string' && HASH.test(value) ? '<hash>' : value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutTokens(item)]));
}

/** The fields in which two objects differ, with a mask for each secret. */
export function fieldChanges(before: ValueMap, after: ValueMap, secrets: Secrets): FieldChange[] {
  const fields = changedFields(before, after);
  if (fields.length === 0) return [];
  const masked = [before, after].map((object) =>
    replaceObjectSecrets(object, (value, _, { shown }) => {
      if (value instanceof Unknown) return value;
      // The recogniser only guesses where a secret ends, so its partial mask won't do for one that is known.
      return secrets.hide(value) === MASK ? MASK : shown;
    }),
  );
  return fields.map(({ label, from, to, orderedBy }) => {
    const shown = (object: Value | undefined, path: Path | undefined): Value | undefined => {
      const value = path && valueAt(object, ...path);
      if (value === undefined) return undefined;
      const part = orderedBy ? (value as Value[]).map((item) => valueAt(item, orderedBy) ?? null) : value;
      return withoutTokens(secrets.hide(part));
    };
    const sides = [shown(masked[0], from), shown(masked[1], to)];
    // What stood in the place of a secret, or comes to, is most likely one too.
    const isSecret = sides.includes(MASK) || (sides[0] === sides[1] && String(sides[0]).includes(MASK));
    const [old, next] = sides.map((side) => (side !== undefined && isSecret ? MASK : side));
    return { path: secrets.inName(label), before: old, after: next };
  });
}

export function nameOf(object: ValueMap, secrets: Secrets, owner: Partial<PlannedObject> = {}): ObjectName {
  const { apiVersion, kind, namespace, name } = identify(object);
  const shown = (text: string | Unknown | undefined): string | undefined =>
    text && secrets.inName(String(withoutTokens(text)));
  const { release, provider } = owner;
  return {
    apiVersion,
    kind,
    namespace: shown(namespace),
    name: shown(name),
    release: shown(release),
    provider: provider?.split('.')[1],
  };
}

function restartsPods({ action, after, hasRandomTemplate }: PlannedObject, fields: FieldChange[]): boolean | undefined {
  if (!after || !podTemplatePath(after) || !/^(Deployment|StatefulSet|DaemonSet)$/.test(String(after.kind))) return;
  const { replicas, paused, updateStrategy } = isMap(after.spec) ? after.spec : ({} as ValueMap);
  if (action === 'replace') return true;
  if (replicas === 0 || paused === true || valueAt(updateStrategy, 'type') === 'OnDelete') return false;
  return hasRandomTemplate === true || fields.some(({ path }) => /^spec(\.template\b|$)/.test(path));
}

/** Undefined for an object that is written again as it is. */
export function objectChange(planned: PlannedObject, secrets: Secrets): ObjectChange | undefined {
  const { action, before, after } = planned;
  const name = nameOf(after ?? before ?? {}, secrets, planned);
  if (!before || !after) return { action, ...name, fields: [] };
  const fields = fieldChanges(before, after, secrets).map((field) =>
    planned.hasUnknownSecrets && field.before !== undefined ? { ...field, before: MASK } : field,
  );
  const restarts = restartsPods(planned, fields);
  if (action === 'update' && fields.length === 0 && !restarts) return undefined;
  return { action, ...name, fields, restartsPods: restarts };
}
