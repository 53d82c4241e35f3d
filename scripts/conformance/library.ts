import { check } from '../../lib/check';
import type { Input } from '../../lib/check/input';
import type { Finding } from '../../lib/core/finding';
import type { ValueMap } from '../../lib/core/value';
import { DEFAULT_TARGET } from '../../lib/providers/versions';
import * as wiring from '../../lib/rules/wiring/rules';
import { readCrd } from '../../lib/schema/crd';

export interface LibraryOptions {
  readonly crds: readonly ValueMap[];
  /** The Kubernetes release to target. */
  readonly release: string;
}

const WIRING_RULES = new Set(Object.values(wiring).map(({ id }) => id));

/** These rules find what the API server takes and what then can't work, so its verdict says nothing about them. */
export const isWiringRule = (id: string): boolean => WIRING_RULES.has(id);

/** The engine's errors for one object: by the API server's rules alone, or with those of `kubernetes_manifest` too. */
export function errorsOf(object: ValueMap, delivery: 'kubectl' | 'manifest', options: LibraryOptions): Finding[] {
  const target = { ...DEFAULT_TARGET, kubernetes: Number(options.release.split('.')[1]) };
  const crds = options.crds.flatMap((crd) => readCrd(crd) ?? []);
  const resource = { type: 'kubernetes_manifest', attributes: { manifest: object }, providerAlias: '' };
  const input: Input = {
    origin: { owner: 'conformance', settings: { target, crds, acknowledgements: [], rules: [] } },
    objects: [{ object, delivery, defaultNamespace: 'default' }],
    resource: delivery === 'manifest' ? resource : undefined,
  };
  return check([input]).findings.filter((finding) => finding.severity === 'error' && !isWiringRule(finding.rule));
}
