import type { CrdVersion } from '../../schema/crd';
import type { CheckedObject } from '../checked-object';
import { definitions, resources } from './lazy';

export const checkCustomResource = (subject: CheckedObject, version: CrdVersion): void =>
  resources().checkCustomResource(subject, version);

export const checkCrd = (subject: CheckedObject): void => definitions().checkCrd(subject);
