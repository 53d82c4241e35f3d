import { MASK } from '../../core/secrets';
import { describeObject } from '../../kubernetes/identity';
import { type FieldChange, fieldChanges, type Remark } from '../diff/changes';
import { findChartSecrets } from '../diff/chart-secrets';
import { chartOnDisk, type ChartPlaces } from '../diff/render';
import type { Secrets } from '../diff/secrets';
import { releaseKey } from '../release-record';
import type { Drift } from './drift';

function messageOf({ change, managers = [], detail, left }: Drift): string {
  const how = change === 'pending' ? '' : managers.length > 0 ? ` with ${managers.join(', ')}` : ' by hand';
  return `${change}${how}${detail ? ` (${detail})` : ''}${left ? `; reconcile leaves this, as ${left}` : ''}`;
}

const masked = ({ path, before, after }: FieldChange): FieldChange => ({
  path,
  before: before === undefined ? undefined : MASK,
  after: after === undefined ? undefined : MASK,
});

/** Drift as plain data with no secret in it. A field's `before` is what was applied, and its `after` is live. */
export function describeDrift(all: readonly Drift[], secrets: Secrets, places: ChartPlaces): Remark[] {
  for (const { attributes, record } of new Set(all.flatMap(({ source }) => source ?? []))) {
    findChartSecrets({ attributes: [attributes], records: [record], chart: chartOnDisk(attributes, places) }, secrets);
  }
  return all.map((drift) => {
    const { object, release, objects, hasUnknownSecrets } = drift;
    const names = [object && describeObject(object), release && `release ${releaseKey(release)}`];
    const fields = objects ? fieldChanges(objects.applied, objects.live, secrets) : [];
    return {
      subject: secrets.inName(names.filter(Boolean).join(' in ')),
      message: secrets.inName(messageOf(drift)),
      fields: hasUnknownSecrets ? fields.map(masked) : fields,
    };
  });
}
