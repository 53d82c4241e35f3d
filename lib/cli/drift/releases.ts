/** What people have done to a release, and to its objects. No plan shows any of it. */
import { valueAt, type ValueMap } from '../../core/value';
import { RESOURCE_POLICY } from '../../helm/marks';
import { describeObject, identify, objectKey } from '../../kubernetes/identity';
import { isBuiltinGroup } from '../../kubernetes/kind';
import type { ReleaseName } from '../../project/app-report';
import { writeYaml } from '../../yaml/write';
import { inBatches, type Kubectl, type NamedObject, OWN_MANAGER } from '../kubectl';
import { asHelmSends, NOT_SUPERSEDED, readRecords, type ReleaseRecord } from '../release-record';
import type { Drift } from './drift';
import { editsOf } from './objects';

export interface AppliedRelease extends ReleaseName {
  /** Those in the state. Where Terraform has no such release, all that can be its own is an install that was cut off. */
  readonly attributes?: ValueMap;
  readonly hasWriteOnlyValues?: boolean;
}

const MAY_HOLD_DATA = /^(CustomResourceDefinition|Namespace|PersistentVolume(Claim)?|Secret|StatefulSet)$/;

function membersOf(record: ReleaseRecord): { id: NamedObject; manifest: ValueMap }[] {
  return record.objects.flatMap((manifest) => {
    const { apiVersion, kind, name, namespace = record.namespace, group } = identify(manifest);
    if (!apiVersion || !kind || typeof name !== 'string') return [];
    return [{ id: { apiVersion, group, kind, name, namespace: String(namespace) }, manifest }];
  });
}

/** The cluster deletes these by itself. */
const expires = (manifest: ValueMap): boolean =>
  manifest.kind === 'Pod' || valueAt(manifest, 'spec', 'ttlSecondsAfterFinished') !== undefined;

async function driftOfObjects(kubectl: Kubectl, record: ReleaseRecord): Promise<Drift[]> {
  const found = await inBatches(
    await kubectl.find(membersOf(record)),
    async ({ id, live, manifest: rendered }): Promise<Drift[]> => {
      const manifest = asHelmSends(rendered, record, id.namespace);
      if (live) return editsOf(kubectl, { manifest }, live);
      if (expires(manifest)) return [];
      const args = ['create', '--filename=-', '--validate=false', `--field-manager=${OWN_MANAGER}`];
      return [{ change: 'deleted', object: id, undo: async () => void (await kubectl.run(args, writeYaml(manifest))) }];
    },
  );
  return found.flat();
}

/** The apply would delete what only the revision by hand has. Where that may hold data, it leaves the record, and stays. */
async function driftOfRevision(kubectl: Kubectl, record: ReleaseRecord): Promise<Drift> {
  const history = await readRecords(kubectl, record);
  const applied = history.findLast(({ isByHand, status }) => !isByHand && /^(superseded|deployed)$/.test(status));
  const declared = new Set((applied ? membersOf(applied) : []).map(({ id }) => objectKey(id)));
  const kept = membersOf(record)
    .map(({ id }) => id)
    .filter((id) => !declared.has(objectKey(id)) && (MAY_HOLD_DATA.test(id.kind) || !isBuiltinGroup(id.group ?? '')));
  const target = /^Rollback to (\d+)$/.exec(record.content().info?.description ?? '')?.[1];
  const keeps = kept.length > 0 ? `; ${kept.map(describeObject).join(', ')} may hold data, and will stay` : '';
  return {
    change: target ? 'rolled back' : 'upgraded',
    detail: `to revision ${target ?? record.revision}${keeps}`,
    async undo() {
      for (const id of kept) record.remove(id);
      // A plan stops while a release has a claim that it neither renders nor keeps.
      const claims = await kubectl.find(
        kept.filter(({ kind }) => kind === 'PersistentVolumeClaim').map((id) => ({ id })),
      );
      const keep = { metadata: { annotations: { [RESOURCE_POLICY]: 'keep' } } };
      await inBatches(claims, async ({ live }) => live && kubectl.patch(live, keep));
      record.markOutdated();
      await record.save(kubectl);
    },
  };
}

function pending(kubectl: Kubectl, record: ReleaseRecord): Drift {
  const minutes = Math.floor((Date.now() - Date.parse(record.content().info?.last_deployed ?? '')) / 60_000);
  return {
    change: 'pending',
    detail: `revision ${record.revision} has been ${record.status} for ${minutes} min`,
    async undo() {
      record.markOutdated();
      await record.save(kubectl);
    },
  };
}

export async function driftOfRelease(kubectl: Kubectl, release: AppliedRelease): Promise<Drift[]> {
  const { name, namespace, attributes, hasWriteOnlyValues } = release;
  const isInState = attributes !== undefined;
  const record = (await readRecords(kubectl, release, NOT_SUPERSEDED)).at(-1);
  const drift: Drift[] = [];
  if (
    record?.status.startsWith('pending-') &&
    (isInState || (record.status === 'pending-install' && !record.isByHand))
  ) {
    drift.push(pending(kubectl, record));
  } else if (record && isInState) {
    const isCurrent = record.status === 'deployed' || record.status === 'failed';
    if (record.isByHand && isCurrent && !record.isOutdated) drift.push(await driftOfRevision(kubectl, record));
    // The objects of a failed revision are partly those of the one before.
    if (record.status === 'deployed') drift.push(...(await driftOfObjects(kubectl, record)));
  }
  const source = record && attributes && { attributes, record };
  return drift.map((each) => ({
    ...each,
    release: { name, namespace },
    source,
    hasUnknownSecrets: hasWriteOnlyValues,
  }));
}
