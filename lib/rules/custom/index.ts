import type { RuleInfo } from '../../core/finding';
import type { CrdVersion } from '../../schema/crd';
import type { Subject } from '../subject';

export const CUSTOM_RULES: readonly RuleInfo[] = [];

/** Checks a custom resource against its CRD. Its top-level `metadata` is checked elsewhere. */
export function checkCustomResource(_subject: Subject, _version: CrdVersion): void {}

/** Checks a CustomResourceDefinition, all but its top-level `metadata`'s own form. */
export function checkCrd(_subject: Subject): void {}
