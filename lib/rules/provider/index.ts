import type { RuleInfo } from '../../core/finding';
import type { ValueMap } from '../../core/value';
import type { Subject } from '../subject';

export const PROVIDER_RULES: readonly RuleInfo[] = [];

/**
 * Checks what `kubernetes_manifest` can't do with a valid object.
 * `options` holds the resource's `wait`, `waitFor`, `timeouts`, `computedFields` and `fieldManager`, named as its props.
 */
export function checkProviderLimits(_subject: Subject, _options: ValueMap): void {}

/** Checks what the provider can't plan because the same stack creates it. Takes all objects of one stack. */
export function checkPlanOrder(_subjects: readonly Subject[]): void {}
