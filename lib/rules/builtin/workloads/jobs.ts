import { quote, textsDiffer } from '../../../core/value';
import { DNS_LABEL, DNS_SUBDOMAIN, DOMAIN_PREFIXED_PATH } from '../../../kubernetes/formats/names';
import { type LabelLookup, requirementsOf } from '../../../kubernetes/selectors';
import type { Field } from '../../../schema/field';
import { outOfRange, requiredField } from '../../../schema/rules';
import { demandSet, forbidSet, maxBytes } from '../dsl/relations';
import { all, fields, form, nonNegative, present, type TypeChecks } from '../dsl/values';
import { kept } from '../pod/gates';
import { conflictingFields, invalidName } from '../rules';
import { checkFailurePolicy, checkSuccessRule } from './job-policies';
import { checkSelects, labelsOf } from './selectors';

const NAME_LABELS = ['job-name', 'batch.kubernetes.io/job-name'];
const UID_LABELS = ['controller-uid', 'batch.kubernetes.io/controller-uid'];
const MANY = 100_000;

function mustEnd(template: Field): void {
  const policy = template.at('spec', 'restartPolicy');
  if (!template.get('spec').isSet || policy.textOr('Always') !== 'Always') return;
  const message = 'The pods of a Job must be able to end, and by default they always restart.';
  policy.report(policy.isEmpty ? requiredField : conflictingFields, message, 'set it to Never or OnFailure.');
}

function notAbove(field: Field, most: number | undefined, when: string): void {
  if (field.number === undefined || most === undefined || field.number <= most) return;
  field.report(outOfRange, `${field.shown} is too many ${when}.`, `use ${most} or less.`);
}

/** A Job, though not the template in a CronJob, makes one completion where it sets neither number. */
function completionsOf(spec: Field): number | undefined {
  const isDefaulted = spec.parent === spec.root && spec.get('parallelism').isAbsent;
  return isDefaulted ? spec.get('completions').numberOr(1) : spec.get('completions').number;
}

function checkIndexed(spec: Field): void {
  const [parallelism, maxFailed] = [spec.get('parallelism'), spec.get('maxFailedIndexes')];
  const completions = completionsOf(spec);
  const when = 'for an Indexed Job';
  if (spec.parent !== spec.root || parallelism.isSet) demandSet(spec.get('completions'), when);
  if (maxFailed.isSet) demandSet(spec.get('backoffLimitPerIndex'), 'beside maxFailedIndexes');
  notAbove(maxFailed, completions, "for this Job's completions");
  const isHuge = (completions ?? 0) > MANY && spec.get('backoffLimitPerIndex').isSet;
  if (isHuge) demandSet(maxFailed, `with a backoffLimitPerIndex and more than ${MANY} completions`);
  for (const field of [parallelism, maxFailed]) notAbove(field, isHuge ? MANY / 10 : MANY, when);
  for (const rule of kept(spec.get('successPolicy'))?.get('rules').items ?? []) {
    checkSuccessRule(rule, completions ?? Infinity);
  }
}

function checkCompletionMode(spec: Field): void {
  const mode = spec.get('completionMode').textOr('NonIndexed');
  if (mode === 'Indexed') checkIndexed(spec);
  if (mode !== 'NonIndexed') return;
  for (const key of ['backoffLimitPerIndex', 'maxFailedIndexes', 'successPolicy']) {
    if (kept(spec.get(key))) forbidSet(spec.get(key), 'unless completionMode is Indexed');
  }
}

function checkHostnames(spec: Field, name: Field): void {
  const completions = completionsOf(spec);
  if (spec.get('completionMode').text !== 'Indexed' || !completions || completions < 0) return;
  const hostname = `${name.text}-${completions - 1}`;
  if (!DNS_SUBDOMAIN.test(name.text ?? '') || DNS_LABEL.test(hostname)) return;
  const message = `The last pod of this Indexed Job would have the hostname ${quote(hostname)}, which is no DNS label.`;
  name.report(invalidName, message, 'use a name without "." that leaves room for the index within 63 characters.');
}

/** Unless its selector is manual, the server labels a Job's pods with its name and uid, and selects by those. */
function checkGeneratedSelector(spec: Field, name: Field): void {
  if ((name.text?.length ?? 0) > 63) {
    name.report(invalidName, "The name of a Job becomes a label's value, which takes 63 characters.", 'shorten it.');
  }
  const places = [spec.at('template', 'metadata', 'labels'), spec.at('selector', 'matchLabels')];
  for (const key of UID_LABELS) {
    for (const place of places) forbidSet(place.get(key), 'in a new Job: the server sets it to the uid');
  }
  for (const label of NAME_LABELS.map((key) => spec.at('template', 'metadata', 'labels', key))) {
    if (!textsDiffer(label.text, name.text)) continue;
    label.report(conflictingFields, "The server keeps this label for the Job's own name.", 'remove it.');
  }
  const generated: LabelLookup = (key) => {
    if (NAME_LABELS.includes(key)) return name.text;
    return UID_LABELS.includes(key) ? undefined : null;
  };
  const fix = 'remove the selector, or set manualSelector to true.';
  checkSelects(requirementsOf(spec.get('selector')), generated, (place) =>
    place.report(conflictingFields, 'The server makes the selector of a Job from its name and uid.', fix),
  );
}

function checkJob(job: Field): void {
  const [spec, name] = [job.get('spec'), job.at('metadata', 'name')];
  checkHostnames(spec, name);
  const manual = spec.get('manualSelector');
  if (manual.isEmpty) return checkGeneratedSelector(spec, name);
  if (!manual.boolean) return;
  demandSet(spec.get('selector'), 'when manualSelector is true');
  checkSelects(requirementsOf(spec.get('selector')), labelsOf(spec.get('template')));
}

const managedBy = all(form(DOMAIN_PREFIXED_PATH), maxBytes(63));

export const JOB_CHECKS: TypeChecks = {
  'batch.v1.Job': fields({ spec: present }, checkJob),
  'batch.v1.JobSpec': fields(
    {
      parallelism: nonNegative,
      completions: nonNegative,
      activeDeadlineSeconds: nonNegative,
      backoffLimit: nonNegative,
      backoffLimitPerIndex: nonNegative,
      maxFailedIndexes: nonNegative,
      ttlSecondsAfterFinished: nonNegative,
      managedBy: (field) => kept(field) && managedBy(field),
      template: [present, mustEnd],
    },
    checkCompletionMode,
    checkFailurePolicy,
  ),
};
