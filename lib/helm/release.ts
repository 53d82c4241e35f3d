import type { Locator } from '../core/finding';
import { type Unknown, unknownKey } from '../core/unknown';
import type { ValueMap } from '../core/value';

/** One set of values: a values file, `values` or `sensitiveValues`. */
export interface ValuesLayer {
  readonly values: ValueMap;
  /** No finding may show what it holds. */
  readonly sensitive: boolean;
  /** For a file: its lines. */
  readonly locate?: Locator;
}

/** A Helm release as plain data. */
export interface ReleaseSpec {
  /** All props but the values, named as in TypeScript: `name`, `chart`, `repository`, `timeouts`, `reuseValues`… */
  readonly props: ValueMap;
  /** Later ones win. */
  readonly layers: readonly ValuesLayer[];
  /** The absolute path of the chart, where `chart` is a local folder or archive. */
  readonly localChart?: string;
  /** The absolute path of `chartCopy`, which may not exist. */
  readonly chartCopy?: string;
  /** The absolute path of the archive that `pull` has saved of a remote chart, if it has. */
  readonly pulledChart?: string;
}

/** For people: `Helm release monitoring/prometheus`. */
export function describeRelease({ props }: ReleaseSpec): string {
  return `Helm release ${String(props.namespace)}/${String(props.name)}`;
}

/** To the checks, values that are all one token are a map that may hold any key. */
export function anyEntries(values: Unknown): ValueMap {
  return { [unknownKey(values)]: values };
}
