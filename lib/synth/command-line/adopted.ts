import { objectsOf } from '../../check/objects-of';
import { type Value, valueAt } from '../../core/value';
import type { AdoptedObject } from '../../project/app-report';
import { DEFAULT_FIELD_MANAGER } from '../../providers/attribute-names';
import type { CheckedResource } from '../checked-resource';
import { withVariables } from './variables';

/** The texts that are set, or undefined if one holds a token. A variable's default won't do: a tfvars file may set it. */
function resolved<T extends Record<string, Value | undefined>>(texts: T): Record<keyof T, string> | undefined {
  const entries = Object.entries(texts).flatMap(([key, text]) =>
    text === undefined ? [] : [[key, withVariables(text)]],
  );
  return entries.every(([, text]) => text !== undefined) ? Object.fromEntries(entries) : undefined;
}

/** The objects that a resource takes over, with `undefined` for each that can't be told before Terraform runs. */
export function adoptedBy(checked: CheckedResource): (AdoptedObject | undefined)[] {
  const { type, attributes, adopts } = checked.input.resource ?? {};
  if (!adopts) return [];
  const given = [valueAt(attributes, 'field_manager')].flat()[0];
  const fieldManager = type === 'kubernetes_manifest' ? (valueAt(given, 'name') ?? DEFAULT_FIELD_MANAGER) : undefined;
  const isRelease = type === 'helm_release';
  const release = isRelease
    ? resolved({ name: valueAt(attributes, 'name'), namespace: valueAt(attributes, 'namespace') ?? 'default' })
    : undefined;
  const objects = objectsOf(checked).map(({ identity: { apiVersion, kind, name, namespace }, rendered }) => {
    const object = resolved({ apiVersion, kind, name, namespace, fieldManager });
    if (!object?.name || (isRelease && !release)) return undefined;
    const isOutsideManifest = rendered?.inCrds || rendered?.hooks.length;
    return { ...object, release, ...(isOutsideManifest && { isOutsideManifest: true as const }) };
  });
  return objects.length > 0 ? objects : [undefined];
}
