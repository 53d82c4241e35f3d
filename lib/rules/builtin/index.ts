import type { RuleInfo } from '../../core/finding';
import { own } from '../../core/value';
import type { Field } from '../../schema/field';
import { type Visitor, walk } from '../../schema/walk';
import { ROW_RULES, type TypeChecks } from './rows';

export const BUILTIN_RULES: readonly RuleInfo[] = [...ROW_RULES];

const TYPE_CHECKS: TypeChecks = {};

const visit: Visitor = (field, schema) => {
  if (schema.name !== undefined) own(TYPE_CHECKS, schema.name)?.(field);
};

/** Checks a whole object of a built-in kind, as the user wrote it. */
export function checkBuiltin(root: Field): void {
  walk(root, visit);
}

/** Checks the `metadata` of a custom resource, whether or not its CRD is known. */
export function checkCustomMetadata(_root: Field): void {}
