import { scanExpression } from '../../core/hcl-scanner';
import type { Expression } from '../../core/unknown';
import { isMap, unknownsIn, type Value, valueAt } from '../../core/value';
import { traitsOf } from './references';

/** From a list, a token or a computed key on, any part may be read. */
function partAt(value: Value | undefined, [key, ...rest]: readonly string[]): Value | undefined {
  return isMap(value) && key !== undefined && key !== '*' ? partAt(valueAt(value, key), rest) : value;
}

/** An expression that reads `each.value` is sensitive, or unknown at plan, if what it reads in the `for_each` map is. */
export function withinIteration(expression: Expression, forEach: Value | undefined): Expression {
  if (!isMap(forEach)) return expression;
  const { sensitive, knownAtPlan } = traitsOf(scanExpression(expression.hcl), ({ steps: [root, name, ...path] }) => {
    const items = root === 'each' && name === 'value' ? Object.values(forEach) : [];
    const read = items.flatMap((item) => unknownsIn(partAt(item, path)));
    return { sensitive: read.some((each) => each.sensitive), knownAtPlan: read.every((each) => each.knownAtPlan) };
  });
  return {
    ...expression,
    sensitive: expression.sensitive || sensitive,
    knownAtPlan: expression.knownAtPlan && knownAtPlan,
  };
}
