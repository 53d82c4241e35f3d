/** Built-in objects that the cluster changes in a way that the provider can't follow. */
import { valueAt } from '../../core/value';
import { isKind } from '../../kubernetes/identity';
import type { CheckedObject } from '../checked-object';
import { neverSettles } from './rules';
import { VIA_HELM } from './way-out';

export function checkLifetime({ identity, normalised: { spec }, context: { reporter } }: CheckedObject): void {
  if (isKind(identity, 'batch', 'Job') && typeof valueAt(spec, 'ttlSecondsAfterFinished') === 'number') {
    const message = 'The cluster deletes this Job once it has finished, and the next apply then runs it again.';
    reporter.report(
      neverSettles,
      ['spec', 'ttlSecondsAfterFinished'],
      message,
      'remove it, if the Job is to run once.',
    );
  }
  const mountsToken = (valueAt(spec, 'automountServiceAccountToken') ?? true) === true;
  if (isKind(identity, '', 'Pod') && mountsToken && Array.isArray(valueAt(spec, 'volumes'))) {
    const message =
      "Most clusters add a volume for the service account's token to a Pod. The provider can't take a longer list " +
      'here than it sent, so it fails and marks the Pod for replacement.';
    const fix = `set automountServiceAccountToken to false, use a Deployment or a Job, or ${VIA_HELM}.`;
    reporter.report(neverSettles, ['spec', 'volumes'], message, fix);
  }
}
