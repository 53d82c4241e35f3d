/** PersistentVolumes. The sources that pods can name too are checked with those of pods. */
import * as path from 'node:path';
import { DNS_LABEL, DNS_SUBDOMAIN, type TextForm } from '../../../kubernetes/names';
import type { Field } from '../../../schema/field';
import { positiveQuantity } from '../amounts';
import { demand, forbidSet, keysIn, requiredForm, requiredName, since, whenSet } from '../relations';
import { all, type Check, conflictingFields, exactlyOneOf, fields, forbid, named, oneOf, present, required, unlessEmpty } from '../rows';
import { accessModes, className } from './claims';

const DRIVER_NAME: TextForm = {
  name: 'the name of a driver',
  advice: 'use a DNS name of up to 63 characters, such as ebs.csi.aws.com.',
  test: (text) => text.length <= 63 && DNS_SUBDOMAIN.test(text.toLowerCase()),
};

const STORAGE: TextForm = { name: 'storage', advice: 'a volume has no other capacity.', test: (t) => t === 'storage' };

const NO_BACKSTEPS: TextForm = {
  name: 'a path without ".."',
  advice: 'write the path that it leads to.',
  test: (text) => !text.split('/').includes('..'),
};

export const driverName: Check = requiredName(DRIVER_NAME);

const anySecret = whenSet(fields({ name: required, namespace: required }));
const validSecret = whenSet(fields({ name: requiredName(DNS_SUBDOMAIN), namespace: requiredName(DNS_LABEL) }));

const OWN_SOURCES: Readonly<Record<string, Check>> = {
  azureFile: fields({ secretName: required, shareName: required, secretNamespace: whenSet(required) }),
  cephfs: fields({ monitors: required }),
  cinder: fields({ volumeID: required, secretRef: anySecret }),
  csi: fields({
    driver: driverName,
    volumeHandle: required,
    controllerExpandSecretRef: validSecret,
    controllerPublishSecretRef: validSecret,
    nodeExpandSecretRef: validSecret,
    nodePublishSecretRef: validSecret,
  }),
  flexVolume: fields({}),
  glusterfs: fields({ endpoints: required, path: required, endpointsNamespace: named(DNS_LABEL) }),
  iscsi: fields({}),
  local: fields({ path: requiredForm(NO_BACKSTEPS) }),
  rbd: fields({ monitors: required, image: required }),
  scaleIO: fields({ gateway: required, system: required, volumeName: required }),
  storageos: fields({
    volumeName: requiredName(DNS_LABEL),
    volumeNamespace: unlessEmpty(named(DNS_LABEL)),
    secretRef: anySecret,
  }),
};

const SHARED_SOURCES = ['awsElasticBlockStore', 'azureDisk', 'fc', 'flocker', 'gcePersistentDisk', 'hostPath', 'nfs', 'photonPersistentDisk', 'portworxVolume', 'quobyte', 'vsphereVolume'];

const source = fields(
  Object.fromEntries(Object.entries(OWN_SOURCES).map(([key, check]) => [key, whenSet(check)])),
  exactlyOneOf(...Object.keys(OWN_SOURCES), ...SHARED_SOURCES),
);

function checkRelations(spec: Field): void {
  if (spec.get('local').isSet && spec.get('nodeAffinity').isAbsent) demand(spec.get('nodeAffinity'), 'for a local volume');
  const [policy, hostPath] = [spec.get('persistentVolumeReclaimPolicy'), spec.at('hostPath', 'path').text];
  if (policy.text === 'Recycle' && hostPath !== undefined && path.posix.normalize(hostPath) === '/') {
    policy.report(conflictingFields, "Recycling would wipe the node's root.", 'use Retain, or another path.');
  }
}

const attributesClass = whenSet(requiredName(DNS_SUBDOMAIN), (field) => {
  if (field.parent?.get('csi').isAbsent) forbid(field, 'unless the source is csi');
});

const anySpec = fields({ accessModes, volumeAttributesClassName: since(34, attributesClass) }, source);

export const volumeSpec: Check = all(
  anySpec,
  fields(
    {
      capacity: [keysIn(STORAGE), fields({ storage: [present, positiveQuantity] })],
      nodeAffinity: whenSet(fields({ required: present })),
      storageClassName: className,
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
