import { once } from '../../../core/once';
import { didYouMean } from '../../../core/suggest';
import { neverFires, scheduleFault } from '../../../kubernetes/formats/cron';
import { forbidSet } from '../dsl/relations';
import {
  type Check,
  fields,
  forbid,
  nonNegative,
  present,
  required,
  type TypeChecks,
  unlessEmpty,
} from '../dsl/values';
import { impossibleDate, invalidSchedule } from '../rules';

type Zones = typeof import('../../../kubernetes/formats/generated/time-zones');
const timeZones = once(() => (require('../../../kubernetes/formats/generated/time-zones') as Zones).TIME_ZONES);

export const schedule: Check = (field) => {
  const fault = field.text === undefined ? undefined : scheduleFault(field.text);
  if (fault) field.report(invalidSchedule, fault.message, fault.fix);
  else if (field.text && neverFires(field.text) && field.parent?.get('suspend').isEmpty) {
    const fix = 'name a day that the month has. For a CronJob that is only run by hand, set suspend: true.';
    field.report(impossibleDate, `${field.shown} names no day that exists, so it never runs.`, fix);
  }
};

/** A server also finds what its own zoneinfo folder holds beside the zones. */
const isTimeZone = (name: string): boolean =>
  name === 'posixrules' || timeZones().includes(name.replace(/^(posix|right)\//, ''));

export const timeZone: Check = (field) => {
  const { text } = field;
  if (text === undefined || isTimeZone(text)) return;
  const fix = didYouMean(text, timeZones()) ?? 'use a name such as Etc/UTC or Europe/Berlin.';
  field.report(invalidSchedule, `${field.shown} is not in the IANA time zone database.`, fix);
};

const jobSpec: Check = (spec) => {
  const when = 'in a CronJob: each of its Jobs gets a selector of its own';
  forbidSet(spec.get('selector'), when);
  forbid(spec.get('manualSelector'), when);
};

export const CRON_JOB_CHECKS: TypeChecks = {
  'batch.v1.CronJob': fields({ spec: present }),
  'batch.v1.CronJobSpec': fields({
    schedule: [required, unlessEmpty(schedule)],
    timeZone,
    startingDeadlineSeconds: nonNegative,
    successfulJobsHistoryLimit: nonNegative,
    failedJobsHistoryLimit: nonNegative,
    jobTemplate: present,
  }),
  'batch.v1.JobTemplateSpec': fields({ spec: [present, jobSpec] }),
};
