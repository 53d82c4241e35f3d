import type { Reporter } from '../core/finding';
import type { Cluster } from '../kubernetes/cluster';
import { asProps } from '../providers/attribute-names';
import type { ProviderManifest } from '../providers/kubernetes/provider-manifest';
import { withExactData } from '../providers/kubernetes/typed-data';
import type { CheckedObject } from '../rules/checked-object';
import type { CheckedChart, CheckedRelease } from '../rules/helm';
import { checkManifestAttributes, checkProviderLimits } from '../rules/providers';
import { checkReleaseValues } from '../rules/providers/helm-release';
import { ATTRIBUTE_TRANSPORT, checkTransportLimits } from '../rules/providers/transport-limits';
import { checkViaHelm } from '../rules/providers/via-helm';
import { checkManifestExperiment } from '../rules/secrets/manifest-experiment';
import type { Input } from './input';

export interface CheckedInput {
  readonly input: Input;
  readonly cluster: Cluster;
  readonly reporter: Reporter;
  readonly objects: readonly CheckedObject[];
  readonly release?: CheckedRelease;
  /** What the release installs, where its chart is available. */
  readonly chart?: CheckedChart;
  /** The same with the names that references stand for, as the rules and the order see it. */
  readonly namedChart?: CheckedChart;
  /** For an object in a `kubernetes_manifest`. The rules and the encoding both need it. */
  readonly providerManifest?: ProviderManifest;
}

/** Runs the rules of the provider's resource that delivers an input. */
export function checkResource({ input, reporter, objects, release, providerManifest }: CheckedInput): void {
  if (input.resource === undefined) return;
  const { type, attributes, raw, manifestExperiment } = input.resource;
  const [object] = objects;
  if (object && providerManifest) {
    const { manifest, ...options } = attributes;
    checkProviderLimits(object, providerManifest, asProps(options));
  }
  if (manifestExperiment) checkManifestExperiment(release, objects, reporter);
  if (raw) {
    const { checkRawResource } =
      require('../rules/audit/raw-resources') as typeof import('../rules/audit/raw-resources');
    checkRawResource(attributes, object, reporter);
  } else if (type === 'kubernetes_manifest') checkManifestAttributes(attributes, reporter);
  else if (type !== 'helm_release') checkTransportLimits(withExactData(attributes), ATTRIBUTE_TRANSPORT, reporter);
  else if (release) checkReleaseValues(release);
  else checkViaHelm(attributes, objects, reporter, input.origin.settings.target);
}
