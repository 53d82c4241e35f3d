import type { Value, ValueMap } from '../core/value';

/** What a safe resource gives Terraform. */
export interface ResourceOutput {
  /** The provider's attributes, by their names in Terraform. */
  readonly attributes: ValueMap;
  /** The resource is replaced when this changes. */
  readonly replaceOn?: Value;
}
