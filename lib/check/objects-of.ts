import type { CheckedObject } from '../rules/checked-object';
import type { CheckedInput } from './check-resource';

/** An input's own objects, or those that its chart installs. */
export const objectsOf = ({ objects, chart }: CheckedInput): readonly CheckedObject[] => chart?.objects ?? objects;
