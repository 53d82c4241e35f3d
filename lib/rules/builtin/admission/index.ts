import { inVersions } from '../dsl/relations';
import type { TypeChecks } from '../dsl/values';
import { admissionPolicy, admissionPolicyBinding, mutatingPolicy, mutatingPolicyBinding } from './policies';
import { webhookConfiguration } from './webhooks';

export const ADMISSION_CHECKS: TypeChecks = {
  'admissionregistration.v1.MutatingWebhookConfiguration': webhookConfiguration,
  'admissionregistration.v1.ValidatingWebhookConfiguration': webhookConfiguration,
  ...inVersions('admissionregistration', ['v1', 'v1beta1'], {
    MutatingAdmissionPolicy: mutatingPolicy,
    MutatingAdmissionPolicyBinding: mutatingPolicyBinding,
    ValidatingAdmissionPolicy: admissionPolicy,
    ValidatingAdmissionPolicyBinding: admissionPolicyBinding,
  }),
};
