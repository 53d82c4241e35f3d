/** The label and the annotations that Helm writes on a release's objects, or reads from them. */
import type { ValueMap } from '../core/value';

export const MANAGED_BY = 'app.kubernetes.io/managed-by';
export const RELEASE_NAME = 'meta.helm.sh/release-name';
export const RELEASE_NAMESPACE = 'meta.helm.sh/release-namespace';
export const RESOURCE_POLICY = 'helm.sh/resource-policy';
export const HOOK = 'helm.sh/hook';

/** The metadata by which Helm knows a release's own objects. A hook gets none. */
export const marksOf = (release: Record<'name' | 'namespace', string>): Record<'labels' | 'annotations', ValueMap> => ({
  labels: { [MANAGED_BY]: 'Helm' },
  annotations: { [RELEASE_NAME]: release.name, [RELEASE_NAMESPACE]: release.namespace },
});
