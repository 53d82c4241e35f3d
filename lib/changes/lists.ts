/** The `terraform_data` blocks that list objects. Users' states hold these addresses. */
import { toHcl } from '../core/hcl';
import type { Value } from '../core/value';
import { type Block, expression } from '../terraform/encode/blocks';
import { forEachIn } from './blocks';

export const OWN_LIST = 'terraform_data.protected';
/** The bare keys of the entries whose names come from other resources. */
export const COMPUTED_NAMES_LIST = 'terraform_data.protected_computed_names';
/** The bare keys of the other entries, in a stack that has such names. */
export const OTHER_NAMES_LIST = 'terraform_data.protected_other_names';
export const CHARTS_LIST = 'terraform_data.protected_in_charts';
/** No consent to all opens this list. A plan also fails on whatever is moved to a key that it lacks. */
export const KEPT_LIST = 'terraform_data.kept';

export const instanceOf = (list: string, key: string): string => `${list}[${toHcl(key)}]`;

/** While the state holds instances made with this provider, a plan fails without it: even if all of the library goes. */
export const PROVIDER_ALIAS = 'protection';

export function listBlocks(address: string, instances: Value, settings: Block, dependsOn?: string[]): Block[] {
  return forEachIn(address, instances, {
    attributes: { triggers_replace: expression('each.value') },
    references: { provider: `terraform.${PROVIDER_ALIAS}`, depends_on: dependsOn },
    blocks: [settings],
  });
}
