import type { ValueMap } from '../core/value';

export interface Postcondition {
  /** A Terraform expression. */
  readonly condition: string;
  readonly message: string;
}

/** What a safe resource gives Terraform. */
export interface ResourceOutput {
  /** The provider's attributes, by their names in Terraform. */
  readonly attributes: ValueMap;
  /** Beside those of the user's `lifecycle`. */
  readonly ignoreChanges?: readonly string[];
  readonly postconditions?: readonly Postcondition[];
}
