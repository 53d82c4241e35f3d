/**
 * Admission adds a volume for the service account's token to a Pod, and the provider fails on a longer list of volumes
 * than it sent. Admission uses a volume that is already there under this prefix, and mounts it only if it would have
 * added it.
 */
import { isMap, type Value, valueAt, type ValueMap } from '../../core/value';

const PREFIX = 'kube-api-access-';

const TOKEN_VOLUME: ValueMap = {
  name: `${PREFIX}token`,
  projected: {
    defaultMode: 0o644,
    sources: [
      { serviceAccountToken: { expirationSeconds: 3607, path: 'token' } },
      { configMap: { name: 'kube-root-ca.crt', items: [{ key: 'ca.crt', path: 'ca.crt' }] } },
      {
        downwardAPI: {
          items: [{ path: 'namespace', fieldRef: { apiVersion: 'v1', fieldPath: 'metadata.namespace' } }],
        },
      },
    ],
  },
};

/** Whether admission would add to the volumes that a Pod lists. */
export function lacksTokenVolume({ spec }: ValueMap): boolean {
  if (!isMap(spec) || !Array.isArray(spec.volumes) || spec.automountServiceAccountToken === false) return false;
  return !spec.volumes.some((volume) => String(valueAt(volume, 'name')).startsWith(PREFIX));
}

/** For a Pod that lacks it. */
export function withTokenVolume(pod: ValueMap): ValueMap {
  const spec = pod.spec as ValueMap;
  // The server refuses a token's volume in a Pod with no account, which it is where that admission plugin is off.
  const account: ValueMap = spec.serviceAccountName ? {} : { serviceAccountName: 'default', serviceAccount: 'default' };
  return { ...pod, spec: { ...spec, ...account, volumes: [...(spec.volumes as Value[]), TOKEN_VOLUME] } };
}
