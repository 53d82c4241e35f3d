import type { CheckedObject } from '../rules/checked-object';
import type { CheckedInput } from './check-resource';
import { withLiteralNames } from './literal-names';

/** An input's own objects, or those that its chart installs. */
export const objectsOf = ({ objects, chart }: CheckedInput): readonly CheckedObject[] => chart?.objects ?? objects;

/** The same objects as the rules and the order see them, with the names that references stand for. */
export const namedObjectsOf = (checked: CheckedInput): readonly CheckedObject[] =>
  checked.namedChart?.objects ?? checked.objects.map(withLiteralNames);
