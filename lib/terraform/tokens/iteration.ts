import type { Expression } from '../../core/unknown';
import { isMap, unknownsIn, type Value, valueAt } from '../../core/value';

const EACH_VALUE = /\beach\.value((?:\.[\w-]+|\["[^"]*"\])*)/g;

/** An expression that reads `each.value` is as sensitive and as late as what it reads in the `for_each` map. */
export function withinIteration(expression: Expression, forEach: Value | undefined): Expression {
  if (!isMap(forEach)) return expression;
  const read = [...expression.hcl.matchAll(EACH_VALUE)].flatMap(([, steps = '']) => {
    const path = [...steps.matchAll(/\.([\w-]+)|\["([^"]*)"\]/g)].map(([, dotted, quoted]) => dotted ?? quoted ?? '');
    return Object.values(forEach).flatMap((item) => unknownsIn(valueAt(item, ...path)));
  });
  return {
    hcl: expression.hcl,
    sensitive:
      expression.sensitive || (!expression.hcl.includes('nonsensitive(') && read.some(({ sensitive }) => sensitive)),
    knownAtPlan: expression.knownAtPlan && read.every(({ knownAtPlan }) => knownAtPlan),
  };
}
