import { ANY_CASE_NAME, DNS_SUBDOMAIN, type TextForm } from '../../../kubernetes/formats/names';
import { SINCE } from '../../../kubernetes/versions';
import type { Field } from '../../../schema/field';
import { outOfRange } from '../../../schema/rules';
import { nonNegativeQuantity } from '../amounts';
import {
  atMost,
  demand,
  distinct,
  distinctBy,
  inVersions,
  keysIn,
  maxBytes,
  reportRepeats,
  requiredName,
  since,
  whenSet,
} from '../dsl/relations';
import {
  all,
  type Check,
  each,
  exactlyOneOf,
  fields,
  nonNegative,
  oneOf,
  range,
  required,
  type TypeChecks,
} from '../dsl/values';
import { bytesOfEntries, labelKey } from '../metadata/labels';
import { driverName } from '../pod/storage-sources';
import { claim, claimTemplate } from './claims';
import { inlineVolumeSpec, volumeSpec } from './volumes';

const PARAMETER_KEY: TextForm = { name: 'a name', advice: 'give the parameter a name.', test: (text) => text !== '' };
const MOST_PARAMETER_BYTES = 256 * 1024;

const parameters = all(atMost(512), keysIn(PARAMETER_KEY), (map) => {
  if (bytesOfEntries(map) <= MOST_PARAMETER_BYTES) return;
  map.report(outOfRange, `The parameters hold more than ${MOST_PARAMETER_BYTES} bytes.`, 'shorten them.');
});

const topologyRequirement = fields({ key: labelKey, values: [required, distinct] });
const topologyTerm = fields({ matchLabelExpressions: [required, distinctBy('key'), each(topologyRequirement)] });

/** The same for terms that differ only in order. */
function topologyIdentity(term: Field): string | undefined {
  const expressions = term.get('matchLabelExpressions').items;
  const pairs = expressions.flatMap((item) =>
    item.get('values').items.map((value) => [item.get('key').text, value.text]),
  );
  const isKnown = expressions.every((item) => item.get('values').isFilled) && !pairs.flat().includes(undefined);
  const texts = pairs.map((pair) => JSON.stringify(pair));
  return isKnown && texts.length > 0 ? texts.sort().join() : undefined;
}

const storageClass = fields({
  provisioner: requiredName(ANY_CASE_NAME),
  parameters,
  allowedTopologies: [each(topologyTerm), (terms) => reportRepeats(terms.items, 'labels', topologyIdentity)],
});

const driverSpec = fields(
  {
    fsGroupPolicy: oneOf('ReadWriteOnceWithFSType', 'File', 'None'),
    volumeLifecycleModes: each(oneOf('Persistent', 'Ephemeral')),
    tokenRequests: [distinctBy('audience'), each(fields({ expirationSeconds: range(600, 2 ** 32) }))],
    nodeAllocatableUpdatePeriodSeconds: since(SINCE.MutableCSINodeAllocatableCount, range(10)),
  },
  (spec) => {
    const inSecrets = spec.get('serviceAccountTokenInSecrets');
    if (inSecrets.schema && inSecrets.isSet) demand(spec.get('tokenRequests'), 'beside serviceAccountTokenInSecrets');
  },
);

const nodeDriver = fields({
  name: driverName,
  nodeID: [required, maxBytes(256)],
  topologyKeys: [distinct, each(labelKey)],
  allocatable: fields({ count: nonNegative }),
});

const attachmentSource: Check = fields(
  { persistentVolumeName: whenSet(requiredName(DNS_SUBDOMAIN)), inlineVolumeSpec: whenSet(inlineVolumeSpec) },
  exactlyOneOf('persistentVolumeName', 'inlineVolumeSpec'),
);

export const STORAGE_CHECKS: TypeChecks = {
  'core.v1.PersistentVolume': fields({ spec: volumeSpec }),
  'core.v1.PersistentVolumeClaim': claim,
  'core.v1.PersistentVolumeClaimTemplate': claimTemplate,
  'storage.v1.CSIDriverSpec': driverSpec,
  'storage.v1.CSINodeDriver': nodeDriver,
  'storage.v1.CSIStorageCapacity': fields({
    storageClassName: requiredName(DNS_SUBDOMAIN),
    capacity: nonNegativeQuantity,
  }),
  'storage.v1.StorageClass': storageClass,
  'storage.v1.VolumeAttachment': fields({
    spec: fields({ attacher: driverName, nodeName: requiredName(DNS_SUBDOMAIN), source: attachmentSource }),
  }),
  ...inVersions('storage', ['v1', 'v1beta1', 'v1alpha1'], {
    VolumeAttributesClass: fields({
      driverName: requiredName(ANY_CASE_NAME),
      parameters: [required, parameters],
    }),
  }),
};
