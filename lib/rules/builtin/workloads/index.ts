import type { TypeChecks } from '../dsl/values';
import { CONTROLLER_CHECKS } from './controllers';
import { CRON_JOB_CHECKS } from './cron-jobs';
import { JOB_POLICY_CHECKS } from './job-policies';
import { JOB_CHECKS } from './jobs';

export const WORKLOAD_CHECKS: TypeChecks = {
  ...CONTROLLER_CHECKS,
  ...JOB_CHECKS,
  ...JOB_POLICY_CHECKS,
  ...CRON_JOB_CHECKS,
};
