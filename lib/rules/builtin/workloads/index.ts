import type { RuleInfo } from '../../../core/finding';
import type { TypeChecks } from '../dsl/values';
import { CONTROLLER_CHECKS } from './controllers';
import { CRON_JOB_CHECKS, invalidSchedule } from './cron-jobs';
import { JOB_POLICY_CHECKS } from './job-policies';
import { JOB_CHECKS } from './jobs';
import { selectorMismatch } from './selectors';

export const WORKLOAD_RULES: readonly RuleInfo[] = [selectorMismatch, invalidSchedule];

export const WORKLOAD_CHECKS: TypeChecks = {
  ...CONTROLLER_CHECKS,
  ...JOB_CHECKS,
  ...JOB_POLICY_CHECKS,
  ...CRON_JOB_CHECKS,
};
