/** Finds what `adopt` would change in one cluster, and changes nothing. */
import { marksOf, RELEASE_NAMESPACE } from '../../helm/marks';
import { describeObject } from '../../kubernetes/identity';
import type { AdoptedObject, ReleaseName } from '../../project/app-report';
import { oldManagers } from '../field-managers';
import { idOf, inBatches, isForbidden, type Kubectl, type LiveObject } from '../kubectl';
import { describeRelease, NOT_SUPERSEDED, readRecords, type ReleaseRecord } from '../release-record';

export interface Adoption {
  readonly live: LiveObject;
  readonly wanted: AdoptedObject;
  /** Those whose fields go to Terraform. */
  readonly managers: readonly string[];
  /** The revisions of other releases that list the object. These copies of their records no longer do. */
  readonly records: readonly ReleaseRecord[];
  /** The release that is to have it exists already. The provider then takes over only what is marked as that release's. */
  readonly needsMarks: boolean;
}

function lacksMarks({ metadata }: LiveObject, release: ReleaseName): boolean {
  const marks = marksOf(release);
  return (['labels', 'annotations'] as const).some((field) =>
    Object.entries(marks[field]).some(([key, text]) => metadata[field]?.[key] !== text),
  );
}

function wasInRelease({ metadata: { annotations, managedFields = [] } }: LiveObject): boolean {
  return annotations?.[RELEASE_NAMESPACE] !== undefined || managedFields.some(({ manager }) => /helm/i.test(manager));
}

/**
 * Every revision that may list one of the objects, since a rollback makes any of them current. Once a new release has
 * taken an object, its annotation no longer leads to the old one, so the whole cluster is searched.
 */
async function recordsAround(
  kubectl: Kubectl,
  objects: readonly LiveObject[],
): Promise<{ records: ReleaseRecord[]; searched?: string[] }> {
  if (objects.length === 0) return { records: [] };
  const current = await readRecords(kubectl, {}, NOT_SUPERSEDED).catch((error: unknown) => {
    if (!isForbidden(error)) throw error;
  });
  const namespaces = new Set([
    ...objects.flatMap(({ metadata }) =>
      [metadata.annotations?.[RELEASE_NAMESPACE] ?? [], metadata.namespace ?? []].flat(),
    ),
    ...(current ?? [])
      .filter((record) => objects.some((live) => record.remove(idOf(live))))
      .map(({ namespace }) => namespace),
  ]);
  const records = await inBatches([...namespaces], (namespace) => readRecords(kubectl, { namespace }));
  return { records: records.flat(), searched: current ? undefined : [...namespaces] };
}

/** `searched` names the namespaces whose releases were read, where the user may not read those of all. */
export async function planAdoptions(
  kubectl: Kubectl,
  adopted: readonly AdoptedObject[],
): Promise<{ adoptions: Adoption[]; searched?: string[] }> {
  const sought = adopted.map((wanted) => ({
    wanted,
    id: { ...wanted, namespace: wanted.namespace ?? wanted.release?.namespace },
  }));
  const found = (await kubectl.find(sought)).flatMap(({ live, wanted }) => (live ? [{ live, wanted }] : []));
  const { records: all, searched } = await recordsAround(kubectl, found.map(({ live }) => live).filter(wasInRelease));
  const unmarked = found.filter(
    ({ live, wanted }) => wanted.release && !wanted.isOutsideManifest && lacksMarks(live, wanted.release),
  );
  const releases = new Map(
    unmarked.flatMap(({ wanted: { release } }) => (release ? [[describeRelease(release), release]] : [])),
  );
  const existing = await inBatches([...releases.values()], (release) => readRecords(kubectl, release, NOT_SUPERSEDED));
  const installed = new Set(existing.flat().map(describeRelease));
  const adoptions = found.flatMap((each) => {
    const { live, wanted } = each;
    const { fieldManager, release } = wanted;
    const old = fieldManager === undefined ? [] : oldManagers(live.metadata.managedFields ?? [], fieldManager);
    const others = all.filter(({ name, namespace }) => name !== release?.name || namespace !== release.namespace);
    const records = others.filter((record) => record.remove(idOf(live)));
    const managers = [...new Set(old.map(({ manager }) => manager))];
    const needsMarks = release !== undefined && unmarked.includes(each) && installed.has(describeRelease(release));
    return managers.length + records.length > 0 || needsMarks ? [{ live, wanted, managers, records, needsMarks }] : [];
  });
  return { adoptions, searched };
}

export function describeAdoption({ live, wanted, managers, records }: Adoption): string {
  const from = [...managers, ...new Set(records.map(describeRelease))].join(', ') || 'no release';
  const to = wanted.release ? describeRelease(wanted.release) : 'Terraform';
  return `${describeObject(idOf(live))}: from ${from} to ${to}`;
}
