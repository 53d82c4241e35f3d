import type { TextForm } from '../../../kubernetes/formats/names';
import { all, atMostOneOf, fields, form, nonNegative, type TypeChecks } from '../dsl/values';
import { autoscalerV1, autoscalerV2 } from './autoscaler';
import { limitRangeSpec } from './limit-range';
import { resourceQuotaSpec } from './quota';

const SHARE: TextForm = {
  name: 'a percentage up to 100%',
  advice: 'write one such as 25%, or a number without quotes.',
  test: (text) => /^\d+%$/.test(text) && parseInt(text, 10) <= 100,
};

const countOrShare = all(nonNegative, form(SHARE));

export const POLICY_CHECKS: TypeChecks = {
  'autoscaling.v1.HorizontalPodAutoscaler': autoscalerV1,
  'autoscaling.v2.HorizontalPodAutoscaler': autoscalerV2,
  'core.v1.LimitRangeSpec': limitRangeSpec,
  'core.v1.ResourceQuotaSpec': resourceQuotaSpec,
  'policy.v1.PodDisruptionBudgetSpec': fields(
    { minAvailable: countOrShare, maxUnavailable: countOrShare },
    atMostOneOf('minAvailable', 'maxUnavailable'),
  ),
};
