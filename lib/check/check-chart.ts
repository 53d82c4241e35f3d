import type { CheckedChart, CheckedRelease } from '../rules/helm';
import { helmChecks } from '../rules/helm/lazy';
import type { Crd } from '../schema/crd';
import { checkObject, type ObjectContext } from './check-object';
import type { Input } from './input';

/** The CRDs that an input's chart installs, from crds/ and from its templates. */
export function crdsOfChart({ release, origin: { settings } }: Input): Crd[] {
  return release ? helmChecks().crdsOfRelease({ ...release, target: settings.target, crds: settings.crds }) : [];
}

/** Checks a release, and each object that its chart renders as any other. */
export function checkChart(release: CheckedRelease, around: ObjectContext): CheckedChart | undefined {
  return helmChecks().checkRelease(release, ({ mayBeAbsent, ...rendered }, reporter) =>
    checkObject(
      { ...rendered, delivery: 'rendered', defaultNamespace: release.props.namespace || 'default' },
      reporter,
      {
        ...around,
        conditional: around.conditional || mayBeAbsent,
      },
    ),
  );
}
