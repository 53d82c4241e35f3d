import type { TerraformResource } from 'cdktf';
import type { CheckedInput } from '../check/check-resource';
import type { ResourceOutput } from '../providers/resource-output';

/** One safe resource: read, checked and encoded. */
export interface CheckedResource extends CheckedInput {
  readonly resource: TerraformResource;
  /** The resources that its tokens need. */
  readonly after: ReadonlySet<TerraformResource>;
  readonly output: ResourceOutput;
}
