import { objectsOf } from '../../check/objects-of';
import { valueAt } from '../../core/value';
import type { AdoptedObject } from '../../project/app-report';
import type { CheckedResource } from '../checked-resource';
import { safeResourceOf } from '../safe-resource';

const DEFAULT_FIELD_MANAGER = 'Terraform';

/** The objects that a resource takes over, with `undefined` for each that can't be told before Terraform runs. */
export function adoptedBy(checked: CheckedResource): (AdoptedObject | undefined)[] {
  const { type, attributes } = checked.input.resource ?? {};
  if (!safeResourceOf(checked.resource).adopt && !('_imported' in checked.resource)) return [];
  const given = [valueAt(attributes, 'field_manager')].flat()[0];
  const fieldManager = type === 'kubernetes_manifest' ? (valueAt(given, 'name') ?? DEFAULT_FIELD_MANAGER) : undefined;
  const release =
    type === 'helm_release'
      ? { name: valueAt(attributes, 'name'), namespace: valueAt(attributes, 'namespace') ?? 'default' }
      : undefined;
  const objects = objectsOf(checked).map(({ identity: { apiVersion, kind, name, namespace } }) => {
    const texts = [apiVersion, kind, name, namespace ?? '', fieldManager ?? '', ...Object.values(release ?? {})];
    const isLiteral = texts.every((text) => typeof text === 'string');
    return isLiteral ? ({ apiVersion, kind, name, namespace, fieldManager, release } as AdoptedObject) : undefined;
  });
  return objects.length > 0 ? objects : [undefined];
}
