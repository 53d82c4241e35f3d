/** CEL outside CRDs, which the server compiles when it takes the object. */
import { once } from '../../../core/once';
import type { Field } from '../../../schema/field';
import { all, type Check, required } from '../dsl/values';
import { invalidExpression } from '../rules';
import type { Environment, Variables } from './compile';

const compiler = once(() => require('./compile') as typeof import('./compile'));

function expression(environmentOf: (field: Field) => Environment): Check {
  return all(required, (field) => {
    if (!field.text) return;
    const failure = compiler().compileFailure(field.text, environmentOf(field), field.context.target.kubernetes);
    if (failure === undefined) return;
    if (failure.undecided) return field.unchecked(`The expression was not compiled: ${failure.reason}.`);
    field.report(invalidExpression, `The expression does not compile: ${failure.reason}.`, 'correct the expression.');
  });
}

const REQUEST_FIELDS =
  'kind resource subResource requestKind requestResource requestSubResource name namespace operation userInfo dryRun options';

function requestVariables(field: Field): Variables {
  const common = {
    object: 'any',
    oldObject: 'any',
    namespaceObject: 'any',
    request: REQUEST_FIELDS.split(' '),
  } as const;
  return field.root.at('spec', 'paramKind').isAbsent ? common : { ...common, params: 'any' };
}

// Far more than a real policy has. Beyond it, comparing each with all before it would be slow.
const MOST_VARIABLES = 500;

/** Those of the policy too, or the first `count` of them. */
function policyVariables(field: Field, count?: number): Variables {
  const list = field.root.at('spec', 'variables');
  const isOpen = list.isUnknown || (Array.isArray(list.value) && list.value.length > MOST_VARIABLES);
  const names = isOpen ? [undefined] : list.items.slice(0, count).map((variable) => variable.get('name').text);
  return { ...requestVariables(field), variables: names.every((name) => name !== undefined) ? names : 'any' };
}

const AUTHORIZER = { authorizer: 'any' } as const;

export const condition = expression((field) => ({
  variables: { ...requestVariables(field), ...AUTHORIZER },
  gives: ['bool'],
}));

export const variableExpression = expression((field) => ({
  variables: { ...policyVariables(field, Number(field.parent?.key)), ...AUTHORIZER },
}));

export const validationExpression = expression((field) => ({
  variables: { ...policyVariables(field), ...AUTHORIZER },
  gives: ['bool'],
}));

export const messageExpression = expression((field) => ({ variables: policyVariables(field), gives: ['string'] }));

export const auditExpression = expression((field) => ({
  variables: { ...policyVariables(field), ...AUTHORIZER },
  gives: ['string', 'null_type'],
}));

export const deviceExpression = expression(() => ({
  variables: { device: ['driver', 'attributes', 'capacity', 'allowMultipleAllocations'] },
  gives: ['bool'],
  ofDevices: true,
}));
