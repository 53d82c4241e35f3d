/** The engine: plain objects and settings in, findings out. It knows nothing of cdktf. */
import { UNNAMED_CLUSTER } from '../kubernetes/cluster';
import type { CheckedInput } from './check-resource';
import { Checker } from './checker';
import { FindingCollector, type Findings } from './finding-collector';
import type { Input } from './input';

export interface CheckResult extends Findings {
  /** One for each input, in their order. */
  readonly inputs: readonly CheckedInput[];
}

/** Checks what is applied together, such as the files of one folder. `collector` may hold findings of the caller's. */
export function check(inputs: readonly Input[], { collector = new FindingCollector() } = {}): CheckResult {
  const stack = {
    clusters: inputs.map(({ cluster = UNNAMED_CLUSTER }) => cluster),
    read: () => ({ inputs, rawObjects: [], collector }),
  };
  const checked = new Checker(() => [stack]).check(stack);
  return { ...collector.results(), inputs: checked };
}
