import type { Reporter, RuleInfo } from '../../core/finding';
import type { Unknown } from '../../core/unknown';
import { reportSensitive } from '../secrets';

const manifestUnknown: RuleInfo = {
  id: 'manifest-unknown-at-plan',
  severity: 'error',
  summary: 'A manifest that is one token, made from what a resource yields, so that the provider finds no kind in it.',
};

export const WHOLE_TOKEN_RULES: readonly RuleInfo[] = [manifestUnknown];

/** All that can be checked of a manifest that is one token. */
export function checkWholeToken(manifest: Unknown, reporter: Reporter): void {
  if (manifest.sensitive) reportSensitive([], 'plans would print it', reporter);
  if (manifest.knownAtPlan) return;
  reporter.report(
    manifestUnknown,
    [],
    'The whole manifest depends on a resource, and the provider must know its kind to plan it.',
    'write the object out, with tokens only for its values; or read the resource from a second stack.',
  );
}
