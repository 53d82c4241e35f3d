import { edited, fixture, spoiled } from '../../../../support/fixtures';
import type { RuleCase } from '../../../../support/rule-case';
import { workload } from '../../../../support/workloads';

const storage = (kind, name?) => fixture('storage.yaml', kind, name);
const { spec } = storage('PersistentVolumeClaim', 'clone');
const template = 'spec.volumeClaimTemplates[0]';

export const cases: RuleCase[] = [
  ...spoiled(
    storage('PersistentVolumeClaim'),
    ['required-field', 'spec.resources', undefined, 'spec.resources.requests.storage'],
    ['out-of-range', 'spec.resources.requests.storage', '0'],
    ['conflicting-fields', 'spec.accessModes[1]', 'ReadWriteOncePod'],
    ['conflicting-fields', 'spec.dataSource.name', 'weekly'],
  ),
  ...spoiled(edited(workload('StatefulSet'), 'spec.volumeClaimTemplates', [{ metadata: { name: 'data' }, spec }]), [
    'required-field',
    `${template}.spec.accessModes`,
    undefined,
  ]),
  ...spoiled(
    storage('PersistentVolume'),
    ['required-field', 'spec.csi.nodePublishSecretRef.namespace', undefined],
    ['conflicting-fields', 'spec.hostPath', { path: '/srv' }],
    ['invalid-name', 'spec.capacity.memory', '1Gi'],
  ),
  ...spoiled(storage('PersistentVolume', 'local'), ['required-field', 'spec.nodeAffinity', undefined]),
  ...spoiled(storage('PersistentVolume', 'host'), [
    'conflicting-fields',
    'spec.hostPath.path',
    '/',
    'spec.persistentVolumeReclaimPolicy',
  ]),
  ...spoiled(
    storage('StorageClass'),
    ['required-field', 'provisioner', undefined],
    ['duplicate-item', 'allowedTopologies[1]', storage('StorageClass').allowedTopologies[0]],
  ),
  ...spoiled(storage('CSIDriver'), ['out-of-range', 'spec.tokenRequests[0].expirationSeconds', 60]),
];
