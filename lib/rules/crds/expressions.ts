import { leastEstimatedCost, mostInRequest } from '../../cel/cost';
import { kubernetesLibrary } from '../../cel/functions';
import { compile, type Program } from '../../cel/program';
import { CelError } from '../../cel/values';
import { Unknown } from '../../core/unknown';
import { SINCE } from '../../kubernetes/versions';
import type { CustomSchema } from '../../schema/crd/custom-schema';
import { resolveFieldPath } from '../../schema/crd/field-path';
import type { Field } from '../../schema/field';
import { invalidFormat, requiredField } from '../../schema/rules';
import { demand, forbidSet } from '../builtin/dsl/relations';
import { oneOf } from '../builtin/dsl/values';
import { invalidExpression } from '../builtin/rules';
import type { SchemaPosition } from './schema-position';

/** An expression, and the least that the server estimates it to cost for one object. */
export interface ExpressionCost {
  readonly expression: Field;
  readonly cost: number;
}

const reason = oneOf('FieldValueInvalid', 'FieldValueForbidden', 'FieldValueRequired', 'FieldValueDuplicate');
const spansLines = ({ text = '' }: Field): boolean => /[\r\n]/.test(text.trim());

function checkWording(entry: Field, schema: CustomSchema): void {
  const [rule, message, fieldPath] = [entry.get('rule'), entry.get('message'), entry.get('fieldPath')];
  if (rule.isEmpty) rule.report(requiredField, 'This entry has no rule.', 'set it.');
  for (const blank of [rule, message, entry.get('messageExpression')]) {
    if (blank.text && blank.text.trim() === '')
      blank.report(requiredField, 'This is blank.', 'fill it in or remove it.');
  }
  if (spansLines(message)) message.report(invalidFormat, 'A message may not have line breaks.', 'write one line.');
  if (spansLines(rule)) demand(message, 'where the rule has line breaks');
  reason(entry.get('reason'));
  if (fieldPath.text && resolveFieldPath(fieldPath.text, schema) === undefined) {
    const message = `${fieldPath.shown} leads to no field below this one.`;
    fieldPath.report(invalidFormat, message, "write one like .a['b.c'].");
  }
}

function compileField(field: Field, gives: 'bool' | 'string', schema: CustomSchema, flag: Field): Program | undefined {
  if (!field.text?.trim() || flag.value instanceof Unknown) return undefined;
  const minor = field.context.target.kubernetes;
  const options = { library: kubernetesLibrary(), minor, schema, gives, optionalOldSelf: flag.boolean };
  const program = compile(field.text, options);
  if (!(program instanceof CelError)) return program;
  if (program.undecided) field.unchecked(`The expression was not compiled, since ${program.reason}.`);
  else
    field.report(invalidExpression, `The expression does not compile: ${program.reason}.`, 'correct it or the schema.');
  return undefined;
}

/** Checks one entry of `x-kubernetes-validations`. `schema` is the node that has it. */
export function checkValidation(entry: Field, schema: CustomSchema, place: SchemaPosition): ExpressionCost[] {
  checkWording(entry, schema);
  const [rule, wording, flag] = [entry.get('rule'), entry.get('messageExpression'), entry.get('optionalOldSelf')];
  const program = compileField(rule, 'bool', schema, flag);
  if (program === undefined) return [];
  if (!program.usesOldSelf && entry.context.target.kubernetes >= SINCE.CRDValidationRatcheting)
    forbidSet(flag, 'where the rule does not use oldSelf');
  if (program.usesOldSelf && place.uncorrelated) {
    const message = 'The server cannot match old and new items of the list around this, so there is no oldSelf.';
    rule.report(invalidExpression, message, 'give that list x-kubernetes-list-type: map, or move the rule above it.');
  }
  const times = Number.isFinite(place.cardinality) ? place.cardinality : mostInRequest(schema);
  const costs = [{ expression: rule, cost: times * leastEstimatedCost(program, schema) }];
  const message = compileField(wording, 'string', schema, flag);
  return message ? [...costs, { expression: wording, cost: leastEstimatedCost(message, schema) }] : costs;
}

const MOST_FOR_ONE = 10_000_000;
const MOST_FOR_ALL = 100_000_000;

export function checkCosts(root: Field, costs: readonly ExpressionCost[]): void {
  const fix = 'bound the lists, maps and strings in and around it with maxItems, maxProperties and maxLength.';
  const costly = costs.filter(({ cost }) => cost > MOST_FOR_ONE);
  for (const { expression, cost } of costly) {
    const times =
      cost / MOST_FOR_ONE > 100 ? 'over 100' : `at least ${(Math.floor((10 * cost) / MOST_FOR_ONE) / 10).toFixed(1)}`;
    expression.report(invalidExpression, `At worst this costs ${times} times what the server allows.`, fix);
  }
  if (costly.length > 0 || costs.reduce((total, { cost }) => total + cost, 0) <= MOST_FOR_ALL) return;
  root.report(invalidExpression, "At worst this schema's rules together cost more than the server allows.", fix);
}
