import { all, type Check, required } from '../rows';

export function expression(_result?: 'bool' | 'string'): Check {
  return all(required);
}
export const deviceExpression = required;
