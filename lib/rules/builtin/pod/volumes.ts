/** Volumes, and the sources that the kubelet fills by itself. */
import { DNS_LABEL, DNS_SUBDOMAIN } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { nonNegativeQuantity } from '../amounts';
import { forbidSet, reportRepeats, requiredForm, requiredName, whenSet } from '../dsl/relations';
import {
  atMostOneOf,
  type Check,
  exactlyOneOf,
  fields,
  forbid,
  form,
  present,
  range,
  required,
  type TypeChecks,
} from '../dsl/values';
import { invalidName } from '../rules';
import { fileFieldSelector } from './downward-api';
import { checkMode } from './file-modes';
import { kept } from './gates';
import { PATH_IN_VOLUME, PATH_WITHOUT_BACKSTEPS, RELATIVE_PATH } from './paths';
import { isInPod } from './pod-spec';
import { checkIscsiNameLength } from './storage-sources';

const pathInVolume = requiredForm(PATH_IN_VOLUME);

/** A volume with no source is an emptyDir. */
const oneSource: Check = (volume) => {
  const sources = volume.entries.filter((entry) => entry.schema?.type === 'object' && kept(entry));
  if (sources.length > 1) atMostOneOf(...sources.map(({ name = '' }) => name))(volume);
};

const CERTIFICATE_PATHS = ['credentialBundlePath', 'keyPath', 'certificateChainPath'];

/** The server lets the path of a service account token repeat another. */
function pathsOf(projection: Field): Field[] {
  const files = ['secret', 'configMap', 'downwardAPI'].flatMap((key) => projection.at(key, 'items').items);
  const bundle = kept(projection.get('clusterTrustBundle'));
  const certificate = kept(projection.get('podCertificate'));
  return [
    ...[...files, ...(bundle ? [bundle] : [])].map((file) => file.get('path')),
    ...(certificate ? CERTIFICATE_PATHS.map((key) => certificate.get(key)) : []),
  ];
}

/** A Pod's ephemeral volume gets a claim that is named after both. */
export function checkEphemeralClaims(pod: Field): void {
  const podName = pod.at('metadata', 'name').text;
  if (!podName || !DNS_SUBDOMAIN.test(podName)) return;
  const volumes = pod.at('spec', 'volumes').items;
  const claims = new Set<string | undefined>();
  for (const name of volumes.filter((volume) => volume.get('ephemeral').isSet).map((volume) => volume.get('name'))) {
    if (name.text === undefined) continue;
    const claim = `${podName}-${name.text}`;
    claims.add(claim);
    if (claim.length <= 253) continue;
    const message = "The volume's claim is named after the pod and the volume, which makes more than 253 characters.";
    name.report(invalidName, message, 'shorten either name.');
  }
  for (const claimName of volumes.map((volume) => volume.at('persistentVolumeClaim', 'claimName'))) {
    if (claims.has(claimName.text)) forbid(claimName, 'to the claim of an ephemeral volume of the same pod');
  }
}

export const VOLUME_CHECKS: TypeChecks = {
  'core.v1.Volume': fields(
    {
      name: requiredName(DNS_LABEL),
      iscsi: whenSet((iscsi) => iscsi.parent && checkIscsiNameLength(iscsi, iscsi.parent.get('name'))),
    },
    oneSource,
  ),
  'core.v1.EmptyDirVolumeSource': fields({ sizeLimit: nonNegativeQuantity }),
  'core.v1.HostPathVolumeSource': fields({ path: requiredForm(PATH_WITHOUT_BACKSTEPS) }),
  'core.v1.GitRepoVolumeSource': fields({ repository: required, directory: form(RELATIVE_PATH) }),
  'core.v1.ImageVolumeSource': fields({ reference: (reference) => isInPod(reference) && required(reference) }),
  'core.v1.PersistentVolumeClaimVolumeSource': fields({ claimName: required }),
  'core.v1.EphemeralVolumeSource': fields({ volumeClaimTemplate: present }),
  'core.v1.SecretVolumeSource': fields({ secretName: required, defaultMode: checkMode }),
  'core.v1.ConfigMapVolumeSource': fields({ name: required, defaultMode: checkMode }),
  'core.v1.KeyToPath': fields({ key: required, path: pathInVolume, mode: checkMode }),
  'core.v1.DownwardAPIVolumeSource': fields({ defaultMode: checkMode }),
  'core.v1.DownwardAPIVolumeFile': fields(
    {
      path: pathInVolume,
      mode: checkMode,
      fieldRef: whenSet(fileFieldSelector),
      resourceFieldRef: whenSet(fields({ containerName: required })),
    },
    exactlyOneOf('fieldRef', 'resourceFieldRef'),
  ),
  'core.v1.ProjectedVolumeSource': fields({
    defaultMode: checkMode,
    sources: (sources) => reportRepeats(sources.items.flatMap(pathsOf), 'path', (path) => path.text || undefined),
  }),
  'core.v1.VolumeProjection': oneSource,
  'core.v1.SecretProjection': fields({ name: required }),
  'core.v1.ConfigMapProjection': fields({ name: required }),
  'core.v1.ServiceAccountTokenProjection': fields({ path: pathInVolume, expirationSeconds: range(600, 2 ** 32) }),
  'core.v1.ClusterTrustBundleProjection': fields(
    { path: pathInVolume },
    exactlyOneOf('name', 'signerName'),
    (bundle) => bundle.get('name').isSet && forbidSet(bundle.get('labelSelector'), 'beside a name'),
  ),
  'core.v1.PodCertificateProjection': fields({ signerName: required, keyType: required }),
};
