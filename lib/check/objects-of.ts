import type { CheckedObject } from '../rules/checked-object';
import type { CheckedInput } from './check-resource';

export const objectsOf = ({ objects }: CheckedInput): readonly CheckedObject[] => objects;
