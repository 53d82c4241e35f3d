import {
  DNS_1035_LABEL,
  DNS_SUBDOMAIN,
  KIND_NAME,
  PATH_SEGMENT,
  QUALIFIED_NAME,
  type TextForm,
} from '../../../kubernetes/formats/names';
import {
  anyFilled,
  atMost,
  demand,
  distinctBy,
  forbidSet,
  maxBytes,
  notBoth,
  requiredForm,
  requiredName,
  requiredOneOf,
  union,
  whenSet,
} from '../dsl/relations';
import { type Check, each, fields, form, named, oneOf, present, required, unlessEmpty } from '../dsl/values';
import { auditExpression, messageExpression, validationExpression, variableExpression } from './expression';
import { matchConditions, matchResources } from './matching';

const API_VERSION: TextForm = {
  name: 'an API version',
  advice: 'write one such as v1 or example.com/v1.',
  test: (text) => {
    const slash = text.indexOf('/');
    return DNS_1035_LABEL.test(text.slice(slash + 1)) && (slash <= 0 || DNS_SUBDOMAIN.test(text.slice(0, slash)));
  },
};

const ONE_LINE: TextForm = {
  name: 'one line of text',
  advice: 'write a message without line breaks, or leave it out.',
  test: (text) => /^[^\n\r]+$/.test(text.trim()),
};

const AUDIT_KEY: TextForm = {
  name: 'the key of an audit annotation',
  advice: 'use up to 63 letters, digits, "-", "_" and ".", starting and ending with a letter or digit.',
  test: (text) => !text.includes('/') && QUALIFIED_NAME.test(text),
};

const CEL_RESERVED =
  'true false null in as break const continue else for function if import let loop package namespace return var void while';

const CEL_IDENTIFIER: TextForm = {
  name: 'a CEL identifier',
  advice: 'use letters, digits and "_", not starting with a digit, and no reserved word.',
  test: (text) => /^[A-Za-z_]\w*$/.test(text) && !CEL_RESERVED.split(' ').includes(text),
};

const validation = fields({
  expression: validationExpression,
  message: unlessEmpty(form(ONE_LINE)),
  messageExpression: unlessEmpty(messageExpression),
  reason: oneOf('Forbidden', 'Invalid', 'RequestEntityTooLarge'),
});

const auditAnnotation = fields({
  key: requiredName(AUDIT_KEY),
  valueExpression: [auditExpression, maxBytes(5 * 1024)],
});

const matching = fields({
  paramKind: whenSet(fields({ apiVersion: requiredForm(API_VERSION), kind: requiredForm(KIND_NAME) })),
  matchConstraints: [present, whenSet(matchResources, fields({ resourceRules: required }))],
  matchConditions,
});

const policySpec = fields(
  {
    variables: each(fields({ name: requiredName(CEL_IDENTIFIER), expression: variableExpression })),
    validations: each(validation),
    auditAnnotations: [atMost(20), distinctBy('key'), each(auditAnnotation)],
  },
  matching,
  anyFilled('validations', 'auditAnnotations'),
);

export const admissionPolicy: Check = fields({ spec: policySpec });

const paramRef = fields(
  { name: named(PATH_SEGMENT), parameterNotFoundAction: requiredOneOf('Allow', 'Deny') },
  (ref) => {
    const [name, selector] = [ref.get('name'), ref.get('selector')];
    if (name.isFilled) forbidSet(selector, 'beside name');
    if (selector.isAbsent) demand(name, 'unless there is a selector');
  },
);

const binding = fields({ policyName: requiredName(DNS_SUBDOMAIN), paramRef: whenSet(paramRef), matchResources });

export const admissionPolicyBinding: Check = fields({
  spec: [binding, fields({ validationActions: [required, notBoth('Deny', 'Warn')] })],
});

const mutableOperations = fields({
  resourceRules: each(fields({ operations: each(oneOf('*', 'CONNECT', 'CREATE', 'UPDATE')) })),
});

// The library's CEL can't build objects, as these expressions and the variables for them do.
const uncompiled = fields({ expression: [required, (field) => field.unchecked('The expression was not compiled.')] });

const mutation = fields(
  { applyConfiguration: whenSet(uncompiled), jsonPatch: whenSet(uncompiled) },
  union('patchType', { ApplyConfiguration: 'applyConfiguration', JSONPatch: 'jsonPatch' }),
);

export const mutatingPolicy: Check = fields({
  spec: fields(
    {
      failurePolicy: oneOf('Fail', 'Ignore'),
      matchConstraints: mutableOperations,
      mutations: [required, each(mutation)],
      reinvocationPolicy: requiredOneOf('IfNeeded', 'Never'),
      variables: each(fields({ name: requiredName(CEL_IDENTIFIER) }, uncompiled)),
    },
    matching,
  ),
});

export const mutatingPolicyBinding: Check = fields({ spec: [binding, fields({ matchResources: mutableOperations })] });
