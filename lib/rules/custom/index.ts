import type { RuleInfo } from '../../core/finding';
import {
  droppedField,
  invalidSchema,
  requestTooLarge,
  schemaAlternatives,
  statusLeftOut,
  validationRule,
} from './rules';

export { checkCrd } from './definition';
export { checkCustomResource } from './resource';

export const CUSTOM_RULES: readonly RuleInfo[] = [
  validationRule,
  schemaAlternatives,
  droppedField,
  statusLeftOut,
  invalidSchema,
  requestTooLarge,
];
