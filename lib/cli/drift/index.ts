/** Finds what people have changed since the last apply. It reads the cluster, makes dry runs, and changes nothing. */
import { groupBy } from '../../core/group-by';
import { isMap, valueAt, type ValueMap } from '../../core/value';
import { identify, type ObjectId } from '../../kubernetes/identity';
import type { DeclaredResource, ProviderUse } from '../../project/app-report';
import { DEFAULT_FIELD_MANAGER } from '../../providers/attribute-names';
import { inBatches, type Kubectl, type NamedObject } from '../kubectl';
import { releaseOf } from '../release-record';
import type { Drift } from './drift';
import { type AppliedObject, editsOf } from './objects';
import { type AppliedRelease, driftOfRelease } from './releases';

/** What a state holds of one cluster. */
export interface Applied {
  readonly manifests: readonly AppliedObject[];
  readonly releases: readonly AppliedRelease[];
}

/** Of the resources that a state holds of one provider, those that the app has as safe ones. */
export function appliedThrough(
  { resources: declared }: Pick<ProviderUse, 'resources'>,
  state: readonly { readonly type: string; readonly values: ValueMap }[],
): Applied {
  const byName = groupBy(declared, ({ kind, name }) => `${kind} ${name}`);
  const declaring = ({ kind, name, namespace }: ObjectId): DeclaredResource | undefined =>
    [name, undefined]
      .flatMap((each) => byName.get(`${kind} ${String(each)}`) ?? [])
      .find((each) => (each.namespace ?? namespace) === namespace);
  const manifests = state.flatMap(({ type, values: { manifest, field_manager: given } }) => {
    const resource = type === 'kubernetes_manifest' && isMap(manifest) && declaring(identify(manifest));
    const fieldManager = String(valueAt(given, 0, 'name') ?? DEFAULT_FIELD_MANAGER);
    return resource ? { manifest, fieldManager, ignoredFields: resource.ignoredFields } : [];
  });
  const releases = state.flatMap(({ type, values }) => {
    const release = releaseOf(values);
    const resource = type === 'helm_release' && declaring(release);
    return resource ? { ...release, attributes: values, hasWriteOnlyValues: resource.hasWriteOnlyValues } : [];
  });
  const notInState = declared.flatMap(({ kind, name, namespace }) => {
    const isInState = releases.some((each) => each.name === name && each.namespace === namespace);
    return kind === undefined && name && namespace && !isInState ? { name, namespace } : [];
  });
  return { manifests, releases: [...releases, ...notInState] };
}

export async function findDrift(kubectl: Kubectl, { manifests, releases }: Applied): Promise<Drift[]> {
  const found = await kubectl.find(
    manifests.map((applied) => ({ applied, id: identify(applied.manifest) as NamedObject })),
  );
  const ofManifests = await inBatches(found, async ({ applied, id, live }): Promise<Drift[]> =>
    live ? editsOf(kubectl, applied, live) : [{ change: 'deleted', object: id }],
  );
  const ofReleases = await inBatches(releases, (release) => driftOfRelease(kubectl, release));
  return [...ofManifests, ...ofReleases].flat();
}
