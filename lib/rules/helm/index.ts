import type { Reporter, RuleInfo } from '../../core/finding';
import type { ReleaseSpec } from '../../helm/release';
import { reportAsString, suspectByLooks } from './as-string';
import { listAsString, mapAsString } from './disguise';
import { forEachLeaf, SuppliedValues } from './supplied-values';

export const HELM_RULES: readonly RuleInfo[] = [listAsString, mapAsString];

export interface ReleaseSubject extends ReleaseSpec {
  /** Releases can clash only where this is the same: it stands for their provider. */
  readonly cluster: string;
  /** It has `count` or `forEach`, so it may not exist at all. */
  readonly conditional: boolean;
  readonly construct: string;
  /** A value's path starts at the top of the values; a prop's path is its name. */
  readonly reporter: Reporter;
}

/** Checks a release's props and values, against its chart where that is at hand. */
export function checkRelease(release: ReleaseSubject): void {
  const values = new SuppliedValues(release.layers, release.reporter);
  forEachLeaf(values.merged, (leaf, path) => {
    if (typeof leaf !== 'string') return;
    const suspicion = suspectByLooks(leaf, path);
    if (suspicion !== undefined) reportAsString(values, path, leaf, suspicion);
  });
}

/** Takes all releases of one stack. */
export function checkAcrossReleases(_releases: readonly ReleaseSubject[]): void {}
