import { DNS_SUBDOMAIN } from '../../../kubernetes/formats/names';
import { SINCE } from '../../../kubernetes/versions';
import type { Field } from '../../../schema/field';
import { positiveQuantity } from '../amounts';
import { findItem, since, whenSet } from '../dsl/relations';
import { all, type Check, fields, named, present, required, unlessEmpty } from '../dsl/values';
import { claimTemplateMetadata } from '../metadata';
import { conflictingFields } from '../rules';

export const accessModes: Check = all(required, (modes) => {
  if (!modes.items.some(({ text }) => text !== undefined && text !== 'ReadWriteOncePod')) return;
  const exclusive = findItem(modes, 'ReadWriteOncePod');
  exclusive?.report(conflictingFields, 'This mode may not stand beside another.', 'keep it or the others.');
});

export const className: Check = unlessEmpty(named(DNS_SUBDOMAIN));

const dataSource = fields({ apiGroup: className, kind: required, name: required }, (source) => {
  const kind = source.get('kind').text;
  if (!kind || kind === 'PersistentVolumeClaim' || !source.get('apiGroup').isEmpty) return;
  const fix = 'set it, to snapshot.storage.k8s.io for a VolumeSnapshot.';
  source.get('apiGroup').report(conflictingFields, 'Of the core group, only a PersistentVolumeClaim is a source.', fix);
});

function checkDataSources(spec: Field): void {
  const [source, reference] = [spec.get('dataSource'), spec.get('dataSourceRef')];
  [source, reference].forEach(whenSet(dataSource));
  if (!source.isSet || !reference.isSet) return;
  for (const key of ['apiGroup', 'kind', 'name']) {
    const [a, b] = [source.get(key), reference.get(key)];
    if (a.isUnknown || b.isUnknown || a.text === b.text) continue;
    a.report(conflictingFields, `This differs from dataSourceRef.${key}.`, 'set only one of the two sources.');
  }
}

/** Of a claim itself, the server first drops a source in another namespace, and a lone dataSource it can't clone. */
function checkKeptDataSources(spec: Field): void {
  const [source, reference] = [spec.get('dataSource'), spec.get('dataSourceRef')];
  if (reference.isSet && reference.get('namespace').isEmpty) return checkDataSources(spec);
  const kind = `${source.get('apiGroup').textOr('')}/${source.get('kind').text}`;
  if (kind === '/PersistentVolumeClaim' || kind === 'snapshot.storage.k8s.io/VolumeSnapshot') dataSource(source);
}

const claimSpec = fields({
  accessModes,
  resources: fields({ requests: fields({ storage: [present, positiveQuantity] }) }),
  storageClassName: className,
  volumeAttributesClassName: since(SINCE.VolumeAttributesClass, className),
});

/** By itself, or as a template in a StatefulSet. */
export const claim: Check = (field) => {
  const spec = field.get('spec');
  claimSpec(spec);
  if (field.parent === undefined) checkKeptDataSources(spec);
  else checkDataSources(spec);
};

export const claimTemplate: Check = fields({ metadata: claimTemplateMetadata, spec: [claimSpec, checkDataSources] });
