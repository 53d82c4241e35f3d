import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformStack } from 'cdktf';
import { Checks, type Finding, inspect, type KubeObject, SafeManifestSet } from '../../lib';
import type { ValueMap } from '../../lib/core/value';

export interface LibraryOptions {
  readonly crds: readonly ValueMap[];
  /** The Kubernetes release to target. */
  readonly release: string;
  /** An App needs a folder, though nothing is synthesized. */
  readonly outdir: string;
}

/** The errors that a user would get for a stack that holds just this object. */
export function errorsOf(object: ValueMap, { crds, release, outdir }: LibraryOptions): Finding[] {
  const app = new App({ outdir, stackTraces: false });
  const stack = new TerraformStack(app, 'conformance');
  new KubernetesProvider(stack, 'kubernetes');
  new HelmProvider(stack, 'helm');
  Checks.of(app)
    .targetKubernetes(release)
    .addCrds(...(crds as KubeObject[]));
  new SafeManifestSet(stack, 'objects', { sources: [object as KubeObject], namespace: 'default' });
  const errors = inspect(stack).findings.filter((finding) => finding.severity === 'error');
  // An exception must not pass for a catch.
  if (errors[0]?.rule === 'check-failed') throw new Error(errors[0].message);
  return errors;
}
