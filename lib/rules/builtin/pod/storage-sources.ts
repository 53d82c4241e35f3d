/** The volume sources that name storage outside the node. PersistentVolumes share most of them. */
import { quote } from '../../../core/value';
import { DNS_LABEL, DNS_SUBDOMAIN, type TextForm } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { outOfRange } from '../../../schema/rules';
import { demandSet, eitherOf, keysIn, maxBytes, requiredForm, requiredName, whenSet } from '../dsl/relations';
import { all, type Check, fields, form, named, range, required, type TypeChecks, unlessEmpty } from '../dsl/values';
import { ABSOLUTE_PATH } from './paths';

const ISCSI_NAME: TextForm = {
  name: 'an iSCSI name',
  advice: 'write one such as iqn.2001-04.com.example:disk1, or "eui." or "naa." before 16 or 32 digits.',
  test: (text) => {
    if (!text.startsWith('iqn')) return /^(eui.[a-zA-Z\d]{16}|naa.[a-zA-Z\d]{32})$/.test(text);
    // The server's pattern is open at its start, so it may match any stretch after the last forbidden character.
    const tail = text.split(/[,;*&$| \t\n\f\r]/).at(-1) ?? '';
    return tail
      .slice(0, -1)
      .split(':')
      .slice(0, -1)
      .some((part) => /iqn\.\d{4}-\d\d\../.test(part.split(/[^-.a-zA-Z\d]/).at(-1) ?? ''));
  },
};

const HOSTS_AND_PORTS: TextForm = {
  name: 'a list of host:port pairs',
  advice: 'write one such as registry:7861, or several with commas between them.',
  test: (text) => text.split(',').every((pair) => /^(\[[^[\]]*\]|[^:[\]]*):[^:[\]]*$/.test(pair)),
};

const DATASET_NAME: TextForm = {
  name: 'a dataset name',
  advice: 'write it without "/".',
  test: (text) => !text.includes('/'),
};

const DRIVER_OPTION: TextForm = {
  name: 'free for a driver to use',
  advice: 'use a key outside kubernetes.io and k8s.io.',
  test: (key) => !/(^|\.)(kubernetes|k8s)\.io$/i.test(key.split('/', 1).join('')),
};

const CSI_DRIVER: TextForm = {
  name: 'the name of a CSI driver',
  advice: 'use up to 63 letters, digits, "-" and ".", as in ebs.csi.aws.com.',
  test: (text) => text.length <= 63 && DNS_SUBDOMAIN.test(text.toLowerCase()),
};

export const driverName: Check = requiredName(CSI_DRIVER);

const oneByte = range(0, 255);
const namesSecret = whenSet(fields({ name: required }));

/** With an initiator of its own, the interface is named after the volume and the portal. */
export function checkIscsiNameLength(iscsi: Field, name: Field): void {
  const length = Buffer.byteLength(`${name.text ?? ''}:${iscsi.get('targetPortal').text ?? ''}`);
  if (!iscsi.get('initiatorName').isSet || length <= 64) return;
  const message = `With an initiatorName, "<name>:<targetPortal>" may take 64 bytes, and it takes ${length}.`;
  name.report(outOfRange, message, 'shorten the name.');
}

const iscsi = fields(
  { targetPortal: required, iqn: requiredForm(ISCSI_NAME), initiatorName: form(ISCSI_NAME), lun: oneByte },
  (source) => {
    const usesChap = source.get('chapAuthDiscovery').boolean || source.get('chapAuthSession').boolean;
    if (usesChap) demandSet(source.get('secretRef'), 'for CHAP authentication');
  },
);

const fibreChannel = all(eitherOf('targetWWNs', 'wwids'), (source) => {
  if (!source.get('targetWWNs').isFilled) return;
  demandSet(source.get('lun'), 'beside targetWWNs');
  oneByte(source.get('lun'));
});

const azureDisk = fields({ diskName: required, diskURI: required }, (source) => {
  const kind = source.get('kind').textOr('Shared');
  if (kind === undefined) return;
  const prefix = kind === 'Managed' ? '/subscriptions/' : 'https://';
  const test = (text: string): boolean => text === '' || text.startsWith(prefix);
  form({ name: `the URI of a ${kind} disk`, advice: `start it with ${quote(prefix)}.`, test })(source.get('diskURI'));
});

export const STORAGE_SOURCE_CHECKS = {
  'core.v1.AWSElasticBlockStoreVolumeSource': fields({ volumeID: required, partition: oneByte }),
  'core.v1.AzureDiskVolumeSource': azureDisk,
  'core.v1.AzureFileVolumeSource': fields({ secretName: required, shareName: required }),
  'core.v1.CephFSVolumeSource': fields({ monitors: required }),
  'core.v1.CinderVolumeSource': fields({ volumeID: required, secretRef: namesSecret }),
  'core.v1.CSIVolumeSource': fields({
    driver: driverName,
    nodePublishSecretRef: whenSet(fields({ name: requiredName(DNS_SUBDOMAIN) })),
  }),
  'core.v1.FCVolumeSource': fibreChannel,
  'core.v1.FlexVolumeSource': fields({ driver: required, options: keysIn(DRIVER_OPTION) }),
  'core.v1.FlockerVolumeSource': fields({ datasetName: named(DATASET_NAME) }, eitherOf('datasetName', 'datasetUUID')),
  'core.v1.GCEPersistentDiskVolumeSource': fields({ pdName: required, partition: oneByte }),
  'core.v1.GlusterfsVolumeSource': fields({ endpoints: required, path: required }),
  'core.v1.ISCSIVolumeSource': iscsi,
  'core.v1.NFSVolumeSource': fields({ server: required, path: requiredForm(ABSOLUTE_PATH) }),
  'core.v1.PhotonPersistentDiskVolumeSource': fields({ pdID: required }),
  'core.v1.PortworxVolumeSource': fields({ volumeID: required }),
  'core.v1.QuobyteVolumeSource': fields({
    registry: requiredForm(HOSTS_AND_PORTS),
    tenant: maxBytes(64),
    volume: required,
  }),
  'core.v1.RBDVolumeSource': fields({ monitors: required, image: required }),
  'core.v1.ScaleIOVolumeSource': fields({ gateway: required, system: required, volumeName: required }),
  'core.v1.StorageOSVolumeSource': fields({
    volumeName: requiredName(DNS_LABEL),
    volumeNamespace: unlessEmpty(named(DNS_LABEL)),
    secretRef: namesSecret,
  }),
  'core.v1.VsphereVirtualDiskVolumeSource': fields({ volumePath: required }),
} satisfies TypeChecks;
