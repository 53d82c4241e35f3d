import type { Target } from '../core/target';
import { NEWEST_TESTED_MINOR } from '../schema/builtin';
import { newestSatisfying, satisfies } from './version-constraint';

export type ProviderName = keyof Target['providers'];

/** The provider versions are those that the prebuilt cdktf bindings pin. */
export const DEFAULT_TARGET: Target = {
  kubernetes: NEWEST_TESTED_MINOR,
  providers: { kubernetes: '2.38.0', helm: '3.1.1' },
};

const RELEASES: Readonly<Record<ProviderName, readonly string[]>> = {
  kubernetes: ['2.38.0', '3.0.0', '3.0.1', '3.1.0', '3.2.0', '3.2.1'],
  helm: ['3.0.2', '3.1.0', '3.1.1', '3.1.2', '3.2.0'],
};

/** The faults that only some releases have. Every other rule and repair holds for all of RELEASES. */
const FAULTS = {
  /** For `kubernetes_manifest` alone, KUBE_CONFIG_PATH and its kin win over the provider block. */
  environmentBeatsProviderBlock: { provider: 'kubernetes', versions: '< 3.0.0' },
  /** The Helm in these reads a chart's schema with gojsonschema, which knows no draft after 7. */
  olderSchemaValidator: { provider: 'helm', versions: '< 3.1.2' },
  /** The Helm in this release, 3.18.5, fails on an HTTP `$ref` in a chart's schema. */
  httpSchemaRefFails: { provider: 'helm', versions: '= 3.1.2' },
} as const;

export function providerHasFault({ providers }: Target, fault: keyof typeof FAULTS): boolean {
  return satisfies(providers[FAULTS[fault].provider], FAULTS[fault].versions);
}

/** The release that a constraint in `required_providers` leads to. */
export function providerRelease(provider: ProviderName, constraint: string): string {
  return newestSatisfying(constraint, RELEASES[provider]) ?? DEFAULT_TARGET.providers[provider];
}
