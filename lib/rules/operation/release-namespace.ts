import { didYouMean } from '../../core/suggest';
import { isKind } from '../../kubernetes/identity';
import type { CheckedObject, DeclaredObject } from '../checked-object';
import type { CheckedRelease } from '../helm';
import { IN_EVERY_CLUSTER } from '../wiring/references/known-names';
import { uncreatedNamespace } from './rules';

/** A namespace is taken to exist where the App creates none at all, or puts objects of its own in this one. */
export function checkReleaseNamespaces(
  releases: readonly CheckedRelease[],
  objects: readonly (DeclaredObject & Pick<CheckedObject, 'rendered'>)[],
  mayExist: (release: CheckedRelease, namespace: string) => boolean,
): void {
  const created = [
    ...objects.flatMap(({ identity }) => (isKind(identity, '', 'Namespace') ? [identity.name] : [])),
    ...releases.flatMap(({ props }) => (props.createNamespace ? [props.namespace] : [])),
  ];
  if (created.length === 0 || !created.every((name) => typeof name === 'string')) return;
  const inUse = objects.flatMap(({ identity, rendered }) => (rendered ? [] : [identity.namespace]));
  const known = new Set([...created, ...inUse, ...(IN_EVERY_CLUSTER.Namespace ?? [])]);
  for (const release of releases) {
    const { namespace } = release.props;
    if (typeof namespace !== 'string' || known.has(namespace) || mayExist(release, namespace)) continue;
    const advice = didYouMean(namespace, created) ?? 'create the Namespace, or set createNamespace: true.';
    const message = `The App creates other namespaces, and nothing in it creates ${namespace}. Helm fails without it.`;
    const fix = `${advice} If it exists, name it in Checks.external.`;
    release.reporter.report(uncreatedNamespace, ['namespace'], message, fix);
  }
}
