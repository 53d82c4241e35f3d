import { describeObject, identityKey } from '../../kubernetes/identity';
import type { CheckedObject } from '../checked-object';
import { duplicateObject } from './rules';

export function checkDuplicates(subjects: readonly CheckedObject[]): void {
  const seen = new Map<string, CheckedObject>();
  for (const subject of subjects) {
    const { identity, cluster, conditional, context } = subject;
    if (conditional || identity.kind === undefined || identity.name === undefined) continue;
    const key = `${JSON.stringify(cluster)}/${identityKey(identity)}`;
    const first = seen.get(key);
    if (first === undefined) {
      seen.set(key, subject);
      continue;
    }
    const message = `${describeObject(identity)} is declared by ${first.construct} too.`;
    context.reporter.report(duplicateObject, ['metadata', 'name'], message, 'remove or rename one of the two.');
  }
}
