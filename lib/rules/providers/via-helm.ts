import { mapPaths, type Reporter } from '../../core/finding';
import { once } from '../../core/once';
import type { Target } from '../../core/target';
import { fingerprint, type ValueMap } from '../../core/value';
import { HOOK, MANAGED_BY } from '../../helm/marks';
import { Field } from '../../schema/field';
import { type CheckedObject, rootOf } from '../checked-object';
import { helmChecks } from '../helm/lazy';
import { checkNulls } from './nulls';
import { helmOwnedMetadata, releaseTooLarge } from './rules';

const RECORD_LIMIT = 1024 * 1024;
const zlib = once(() => require('node:zlib') as typeof import('node:zlib'));

/** Helm keeps a release in one Secret: the values and the rendered objects, gzipped and then in base64. */
function recordSize(subjects: readonly CheckedObject[]): number {
  const values = subjects.map(({ normalised }) => fingerprint(normalised)).join('\n');
  const record = Buffer.from(values + JSON.stringify(values));
  const bytes = record.length < RECORD_LIMIT / 2 ? record.length : zlib().gzipSync(record).length;
  return Math.ceil((bytes * 4) / 3);
}

function checkHelmMetadata(subject: CheckedObject): void {
  const metadata = rootOf(subject).get('metadata');
  const managedBy = metadata.at('labels', MANAGED_BY);
  if (managedBy.text !== undefined && managedBy.text !== 'Helm') {
    managedBy.report(helmOwnedMetadata, 'Helm overwrites this label with "Helm".', 'remove it, or accept that.');
  }
  const hook = metadata.at('annotations', HOOK);
  if (hook.isSet) {
    const message =
      'Helm runs this object as a hook: it deletes and recreates it each time, with any data, and never removes it.';
    const fix = 'remove the annotation to have it delivered like any other.';
    hook.report(helmOwnedMetadata, message, fix, { severity: 'error' });
  }
}

/** Checks the objects of one release that viaHelm makes. */
export function checkViaHelm(
  { name = null, namespace = null }: ValueMap,
  subjects: readonly CheckedObject[],
  reporter: Reporter,
  target: Target,
): void {
  const inProp = mapPaths(reporter, (path) => ['viaHelm', ...path]);
  helmChecks().checkName(Field.root({ name, namespace }, undefined, { reporter: inProp, target, confidential: false }));
  subjects.forEach(checkHelmMetadata);
  subjects.forEach(checkNulls);
  const size = recordSize(subjects);
  if (size <= RECORD_LIMIT) return;
  reporter.report(
    releaseTooLarge,
    ['viaHelm'],
    `Helm's record of these ${subjects.length} objects would take about ${Math.round(size / 1024)} KiB, and may take 1024.`,
    'split the sources over two sets, each with a viaHelm name of its own.',
  );
}
