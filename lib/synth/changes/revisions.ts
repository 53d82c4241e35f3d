/** The revisions of a stack's Secrets, as `planRevision` takes them. */
import type { ChangePlan } from '../../changes/plan';
import { planRevision, type Revision } from '../../changes/revisions';
import type { Resource } from '../../changes/stack';
import { groupBy } from '../../core/group-by';
import { isMap, valueAt } from '../../core/value';
import type { ObjectId } from '../../kubernetes/identity';
import { podTemplatePath } from '../../kubernetes/pod-template';
import { silentReader, type TokenReader } from '../../terraform/tokens/token-reader';
import type { CheckedApp, StackResult } from '../check-app';
import { safeResourceOf } from '../safe-resource';

const keyOf = ({ namespace }: ObjectId, annotation?: string): string => `${String(namespace)} ${annotation}`;

/** The App's workloads, by their namespace and each annotation of their pods. */
function readersInApp(app: CheckedApp): Map<string, ReturnType<Revision['readers']>> {
  const objects = app.resources().flatMap(({ objects: own, chart }) => [...own, ...(chart?.objects ?? [])]);
  const readers = objects.flatMap(({ identity: id, normalised }) => {
    const template = podTemplatePath(normalised);
    // A token may mean nothing in the Secret's stack.
    if (template === undefined || typeof id.name !== 'string') return [];
    const path = [...template, 'metadata', 'annotations'];
    const annotations = valueAt(normalised, ...path);
    return Object.keys(isMap(annotations) ? annotations : {}).map((key) => ({ id, path: [...path, key] }));
  });
  return groupBy(readers, ({ id, path }) => keyOf(id, path.at(-1)));
}

export function planRevisions({ resources, stack, addresses, app }: StackResult): ChangePlan[] {
  let reader: TokenReader | undefined;
  return resources.flatMap(({ resource }, index) => {
    const { revision, companions: [own, follower] = [] } = safeResourceOf(resource);
    if (revision === undefined || own === undefined) return [];
    const secret = stack.resources[index] as Resource;
    reader ??= silentReader(resource.cdktfStack);
    return planRevision(secret, {
      address: addresses.of(own),
      hash: revision.hash(reader),
      follower: follower && addresses.of(follower),
      readers: () => app.shared(readersInApp).get(keyOf(secret.id, revision.annotation)) ?? [],
    });
  });
}
