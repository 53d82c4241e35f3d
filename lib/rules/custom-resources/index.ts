import type { RuleInfo } from '../../core/finding';
import type { CrdVersion } from '../../schema/crd';
import type { CheckedObject } from '../checked-object';
import { definitions, resources } from './lazy';
import {
  droppedField,
  invalidSchema,
  requestTooLarge,
  schemaAlternatives,
  statusLeftOut,
  validationRule,
} from './rules';

export const CUSTOM_RULES: readonly RuleInfo[] = [
  validationRule,
  schemaAlternatives,
  droppedField,
  statusLeftOut,
  invalidSchema,
  requestTooLarge,
];

export const checkCustomResource = (subject: CheckedObject, version: CrdVersion): void =>
  resources().checkCustomResource(subject, version);

export const checkCrd = (subject: CheckedObject): void => definitions().checkCrd(subject);
