/** PersistentVolumes. The sources that pods can name too are checked with those of pods. */
import * as path from 'node:path';
import { DNS_LABEL, DNS_SUBDOMAIN, type TextForm } from '../../../kubernetes/formats/names';
import { SINCE } from '../../../kubernetes/versions';
import type { Field } from '../../../schema/field';
import { positiveQuantity } from '../amounts';
import { demandSet, forbidSet, keysIn, requiredForm, requiredName, since, whenSet } from '../dsl/relations';
import {
  all,
  atMostOneOf,
  type Check,
  exactlyOneOf,
  fields,
  forbid,
  named,
  oneOf,
  present,
  required,
  unlessEmpty,
} from '../dsl/values';
import { PATH_WITHOUT_BACKSTEPS } from '../pod/paths';
import { checkIscsiNameLength, driverName, STORAGE_SOURCE_CHECKS as IN_PODS } from '../pod/storage-sources';
import { conflictingFields } from '../rules';
import { accessModes, className } from './claims';

const STORAGE: TextForm = { name: 'storage', advice: 'a volume has no other capacity.', test: (t) => t === 'storage' };

const secretWith = (rows: Record<string, Check>): Check => fields({ secretRef: whenSet(fields(rows)) });
const validSecret = whenSet(fields({ name: requiredName(DNS_SUBDOMAIN), namespace: requiredName(DNS_LABEL) }));

/** The sources that have a type of their own in a volume. Most differ from that of pods in a namespace. */
const OWN_SOURCES: Readonly<Record<string, Check>> = {
  azureFile: all(IN_PODS['core.v1.AzureFileVolumeSource'], fields({ secretNamespace: whenSet(required) })),
  cephfs: IN_PODS['core.v1.CephFSVolumeSource'],
  cinder: all(IN_PODS['core.v1.CinderVolumeSource'], secretWith({ namespace: required })),
  csi: fields({
    driver: driverName,
    volumeHandle: required,
    controllerExpandSecretRef: validSecret,
    controllerPublishSecretRef: validSecret,
    nodeExpandSecretRef: validSecret,
    nodePublishSecretRef: validSecret,
  }),
  flexVolume: IN_PODS['core.v1.FlexVolumeSource'],
  glusterfs: all(IN_PODS['core.v1.GlusterfsVolumeSource'], fields({ endpointsNamespace: named(DNS_LABEL) })),
  iscsi: all(IN_PODS['core.v1.ISCSIVolumeSource'], secretWith({ name: required }), (iscsi) =>
    checkIscsiNameLength(iscsi, iscsi.root.at('metadata', 'name')),
  ),
  local: fields({ path: requiredForm(PATH_WITHOUT_BACKSTEPS) }),
  rbd: IN_PODS['core.v1.RBDVolumeSource'],
  scaleIO: IN_PODS['core.v1.ScaleIOVolumeSource'],
  storageos: all(IN_PODS['core.v1.StorageOSVolumeSource'], secretWith({ namespace: required })),
};

const SHARED_SOURCES = [
  'awsElasticBlockStore',
  'azureDisk',
  'fc',
  'flocker',
  'gcePersistentDisk',
  'hostPath',
  'nfs',
  'photonPersistentDisk',
  'portworxVolume',
  'quobyte',
  'vsphereVolume',
];

const SOURCES = [...Object.keys(OWN_SOURCES), ...SHARED_SOURCES];

/** The server overlooks a flexVolume beside the sources that it validates earlier. It validates these later. */
const AFTER_FLEX = 'azureDisk azureFile csi local photonPersistentDisk portworxVolume scaleIO storageos vsphereVolume';

const oneSource: Check = (spec) => {
  const overlooked = spec.get('flexVolume').isSet && AFTER_FLEX.split(' ').every((key) => spec.get(key).isAbsent);
  (overlooked ? atMostOneOf(...SOURCES.filter((key) => key !== 'flexVolume')) : exactlyOneOf(...SOURCES))(spec);
};

const source = fields(
  Object.fromEntries(Object.entries(OWN_SOURCES).map(([key, check]) => [key, whenSet(check)])),
  oneSource,
);

function checkRelations(spec: Field): void {
  if (spec.get('local').isSet) demandSet(spec.get('nodeAffinity'), 'for a local volume');
  const [policy, hostPath] = [spec.get('persistentVolumeReclaimPolicy'), spec.at('hostPath', 'path').text];
  if (policy.text === 'Recycle' && hostPath !== undefined && path.posix.normalize(hostPath) === '/') {
    policy.report(conflictingFields, "Recycling would wipe the node's root.", 'use Retain, or another path.');
  }
}

const attributesClass = whenSet(requiredName(DNS_SUBDOMAIN), (field) => {
  if (field.parent?.get('csi').isAbsent) forbid(field, 'unless the source is csi');
});

const anySpec = fields({ accessModes }, source);

export const volumeSpec: Check = all(
  anySpec,
  fields(
    {
      capacity: [keysIn(STORAGE), fields({ storage: [present, positiveQuantity] })],
      nodeAffinity: whenSet(fields({ required: present })),
      storageClassName: className,
      volumeAttributesClassName: since(SINCE.VolumeAttributesClass, attributesClass),
    },
    checkRelations,
  ),
);

const INLINE = 'in an inline volume';

/** In a VolumeAttachment. */
export const inlineVolumeSpec: Check = all(
  anySpec,
  fields({
    csi: present,
    persistentVolumeReclaimPolicy: unlessEmpty(oneOf('Retain')),
    volumeMode: unlessEmpty(oneOf('Filesystem')),
  }),
  (spec) => {
    for (const key of ['claimRef', 'nodeAffinity']) forbidSet(spec.get(key), INLINE);
    for (const key of ['capacity', 'storageClassName']) forbid(spec.get(key), INLINE);
  },
);
