import type { RuleInfo } from '../core/finding';
import type { Subject } from './subject';

export const ACROSS_OBJECT_RULES: readonly RuleInfo[] = [];

/** Takes all objects of one stack. */
export function checkAcrossObjects(_subjects: readonly Subject[]): void {}
