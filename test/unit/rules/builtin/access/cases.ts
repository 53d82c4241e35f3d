import { fixture, spoiled } from '../../../../support/fixtures';
import type { RuleCase } from '../../../../support/rule-case';

const admission = (kind) => fixture('admission.yaml', kind);

export const cases: RuleCase[] = [
  ...spoiled(
    fixture('access.yaml', 'Role'),
    ['required-field', 'rules[0].apiGroups', undefined],
    ['conflicting-fields', 'rules[0]', { nonResourceURLs: ['/'], verbs: ['get'] }, 'rules[0].nonResourceURLs'],
  ),
  ...spoiled(
    fixture('access.yaml', 'ClusterRoleBinding'),
    ['unsupported-value', 'roleRef.kind', 'Role'],
    ['required-field', 'subjects[0].namespace', undefined],
    ['conflicting-fields', 'subjects[0].apiGroup', 'rbac.authorization.k8s.io'],
  ),
  ...spoiled(
    fixture('access.yaml', 'CertificateSigningRequest'),
    ['invalid-format', 'spec.request', 'b25l'],
    ['invalid-format', 'spec.signerName', 'shop'],
  ),
  ...spoiled(
    admission('ValidatingWebhookConfiguration'),
    ['invalid-name', 'webhooks[0].name', 'shop.example'],
    ['unsupported-value', 'webhooks[0].admissionReviewVersions', ['v2']],
    ['invalid-format', 'webhooks[0].clientConfig.service.path', '/Validate'],
    ['conflicting-fields', 'webhooks[0].rules[0].operations[1]', '*'],
    ['conflicting-fields', 'webhooks[0].rules[0].resources[3]', 'baskets/scale'],
    ['invalid-expression', 'webhooks[0].matchConditions[0].expression', 'request.user == "a"'],
  ),
  ...spoiled(admission('MutatingWebhookConfiguration'), [
    'invalid-format',
    'webhooks[0].clientConfig.url',
    'http://hooks.example.com',
  ]),
  ...spoiled(
    admission('ValidatingAdmissionPolicy'),
    ['required-field', 'spec.matchConstraints.resourceRules', undefined],
    ['invalid-expression', 'spec.paramKind', undefined, 'spec.variables[0].expression'],
    ['invalid-expression', 'spec.variables[0].expression', 'variables.limit'],
    ['invalid-expression', 'spec.matchConditions[0].expression', 'variables.limit > 0'],
    ['invalid-expression', 'spec.validations[0].expression', 'object.spec.size <'],
    ['invalid-expression', 'spec.validations[0].expression', 'variables.limits > 0'],
    ['invalid-expression', 'spec.validations[0].expression', 'object.spec.approved'],
    ['invalid-expression', 'spec.validations[0].messageExpression', 'size(object.spec.items)'],
    ['invalid-expression', 'spec.validations[0].messageExpression', "authorizer.path('/').check('get').reason()"],
  ),
  ...spoiled(
    admission('ValidatingAdmissionPolicyBinding'),
    ['conflicting-fields', 'spec.validationActions[1]', 'Warn'],
    ['required-field', 'spec.paramRef.parameterNotFoundAction', undefined],
  ),
];
