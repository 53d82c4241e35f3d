/** Finds what `adopt` would change in one cluster, and changes nothing. */
import { describeObject, groupOf } from '../../kubernetes/identity';
import type { AdoptedObject, ReleaseName } from '../../project/app-report';
import { inBatches, type Kubectl } from '../kubectl';
import { type ManagedFields, oldManagers } from './field-managers';
import { CURRENT_RECORDS, type ObjectName, type StoredRecord, ReleaseRecord } from './release-record';

export interface LiveObject extends ObjectName {
  readonly metadata: ObjectName['metadata'] & {
    readonly resourceVersion: string;
    readonly annotations?: Readonly<Record<string, string>>;
    readonly managedFields?: readonly ManagedFields[];
  };
}

export interface Handover {
  readonly live: LiveObject;
  readonly wanted: AdoptedObject;
  /** Those whose fields go to Terraform. */
  readonly managers: readonly string[];
  /** The other releases that list the object. These copies of their records no longer do. */
  readonly records: readonly ReleaseRecord[];
}

const keyOf = ({ apiVersion, kind, metadata }: ObjectName): string =>
  JSON.stringify([groupOf(apiVersion), kind, metadata.namespace, metadata.name]);
const describeRelease = ({ namespace, name }: ReleaseName): string => `the release ${namespace}/${name}`;

export function readLive(kubectl: Kubectl, names: readonly ObjectName[]): Promise<LiveObject[]> {
  const items = names.map(({ apiVersion, kind, metadata: { name, namespace } }) => ({
    apiVersion,
    kind,
    metadata: { name, namespace },
  }));
  const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
  return kubectl.objects<LiveObject>(['--show-managed-fields', '--filename=-'], list);
}

/** The objects that exist. kubectl would fail on a kind that isn't served yet, and only the server knows each scope. */
async function findLive(
  kubectl: Kubectl,
  adopted: readonly AdoptedObject[],
): Promise<Pick<Handover, 'live' | 'wanted'>[]> {
  const versions = [...new Set(adopted.map(({ apiVersion }) => apiVersion))];
  const apis = new Map(
    await inBatches(versions, async (version) => [version, await kubectl.resources(version)] as const),
  );
  const served = adopted.flatMap((wanted) => {
    const { apiVersion, kind, name, namespace = wanted.release?.namespace ?? 'default' } = wanted;
    const resource = apis.get(apiVersion)?.find((candidate) => candidate.kind === kind);
    const metadata = { name, namespace: resource?.namespaced ? namespace : undefined };
    return resource ? [{ apiVersion, kind, metadata, wanted }] : [];
  });
  const byKey = new Map(served.map((object) => [keyOf(object), object]));
  const found = byKey.size === 0 ? [] : await readLive(kubectl, [...byKey.values()]);
  return found.flatMap((live) => {
    const wanted = byKey.get(keyOf(live))?.wanted;
    return wanted ? [{ live, wanted }] : [];
  });
}

/** Once the new release has been applied, the annotation names that one. The old is then sought beside the object. */
function namespacesOfRecords({ metadata }: LiveObject): string[] {
  const annotated = metadata.annotations?.['meta.helm.sh/release-namespace'];
  const hasHelmFields = metadata.managedFields?.some(({ manager }) => manager.includes('helm'));
  return annotated === undefined && !hasHelmFields ? [] : [annotated ?? [], metadata.namespace ?? []].flat();
}

export async function planHandovers(kubectl: Kubectl, adopted: readonly AdoptedObject[]): Promise<Handover[]> {
  const found = await findLive(kubectl, adopted);
  const namespaces = [...new Set(found.flatMap(({ live }) => namespacesOfRecords(live)))];
  const stored = await inBatches(namespaces, (namespace) =>
    kubectl.objects<StoredRecord>(['secrets,configmaps', `--namespace=${namespace}`, `--selector=${CURRENT_RECORDS}`]),
  );
  const current = stored.flat().map((record) => new ReleaseRecord(record));
  return found.flatMap(({ live, wanted }) => {
    const { fieldManager, release } = wanted;
    const old = fieldManager === undefined ? [] : oldManagers(live.metadata.managedFields ?? [], fieldManager);
    const others = current.filter(({ name, namespace }) => name !== release?.name || namespace !== release.namespace);
    const records = others.filter((record) => record.remove(live));
    const managers = [...new Set(old.map(({ manager }) => manager))];
    return managers.length + records.length > 0 ? [{ live, wanted, managers, records }] : [];
  });
}

export function describeHandover({ live, wanted, managers, records }: Handover): string {
  const from = [...managers, ...new Set(records.map(describeRelease))].join(', ');
  const to = wanted.release ? describeRelease(wanted.release) : 'Terraform';
  return `${describeObject({ kind: live.kind, ...live.metadata })}: from ${from} to ${to}`;
}
