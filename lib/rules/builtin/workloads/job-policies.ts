/** When a Job counts as failed or as done. */
import { QUALIFIED_NAME } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { invalidFormat, outOfRange } from '../../../schema/rules';
import { atMost, forbidSet, maxBytes, requiredName } from '../dsl/relations';
import {
  atLeastOneOf,
  type Check,
  fields,
  forbid,
  nonNegative,
  oneOf,
  required,
  type TypeChecks,
  unlessEmpty,
} from '../dsl/values';
import { containerLists, Declared } from '../pod/pod-spec';

const MOST_RULES = 20;

function checkExitCodes(requirement: Field): void {
  let previous = -Infinity;
  for (const code of requirement.get('values').items) {
    if (code.number === undefined) continue;
    if (code.number === 0 && requirement.get('operator').text === 'In') {
      code.report(outOfRange, 'A container that exits with 0 has not failed.', 'remove this code.');
    }
    if (code.number < previous)
      code.report(invalidFormat, 'The exit codes are out of order.', 'sort them, lowest first.');
    previous = code.number;
  }
}

const oneCause: Check = (rule) => {
  const [codes, conditions] = [rule.get('onExitCodes'), rule.get('onPodConditions')];
  if (codes.isSet) forbid(conditions, 'beside onExitCodes');
  else if (codes.isAbsent && conditions.isAbsent) atLeastOneOf('onExitCodes', 'onPodConditions')(rule);
  else if (codes.isAbsent) required(conditions);
};

export function checkFailurePolicy(spec: Field): void {
  const policy = spec.get('podFailurePolicy');
  if (!policy.isSet) return;
  const pod = spec.at('template', 'spec');
  const [restart, replacement] = [pod.get('restartPolicy'), spec.get('podReplacementPolicy')];
  if (restart.text === 'OnFailure') forbid(restart, 'to OnFailure beside a podFailurePolicy');
  if (replacement.text === 'TerminatingOrFailed')
    forbid(replacement, 'to TerminatingOrFailed beside a podFailurePolicy');
  const containers = Declared.in('container', ...containerLists(pod));
  for (const rule of policy.get('rules').items) {
    containers.check(rule.at('onExitCodes', 'containerName'));
    if (rule.get('action').text === 'FailIndex' && spec.get('backoffLimitPerIndex').isAbsent) {
      forbidSet(rule.get('action'), 'to FailIndex without a backoffLimitPerIndex');
    }
  }
}

/** How many indexes text such as `1,3-5` names. Undefined unless they rise and stay below `completions`. */
function countIndexes(text: string, completions: number): number | undefined {
  let [count, last] = [0, -1];
  for (const interval of text === '' ? [] : text.split(',')) {
    const [, from, to] = /^\+?(\d+)(?:-\+?(\d+))?$/.exec(interval) ?? [];
    const [low, high] = [Number(from), Number(to ?? from)];
    if (!(last < low && high < completions && (to === undefined || low < high))) return undefined;
    [count, last] = [count + high - low + 1, high];
  }
  return count;
}

export function checkSuccessRule(rule: Field, completions: number): void {
  const [indexes, count] = [rule.get('succeededIndexes'), rule.get('succeededCount')];
  const available = indexes.text === undefined ? completions : countIndexes(indexes.text, completions);
  if (available === undefined) {
    const fix = 'list rising numbers and ranges below completions, such as 0,2-4.';
    indexes.report(invalidFormat, `${indexes.shown} is not a list of this Job's indexes.`, fix);
  } else if ((count.number ?? 0) > available) {
    count.report(outOfRange, `Only ${available} indexes can count towards this rule.`, `use ${available} or less.`);
  }
}

export const JOB_POLICY_CHECKS: TypeChecks = {
  'batch.v1.PodFailurePolicy': fields({ rules: atMost(MOST_RULES) }),
  'batch.v1.PodFailurePolicyRule': fields({ action: required, onPodConditions: atMost(20) }, oneCause),
  'batch.v1.PodFailurePolicyOnExitCodesRequirement': fields(
    { operator: required, values: [required, atMost(255)] },
    checkExitCodes,
  ),
  'batch.v1.PodFailurePolicyOnPodConditionsPattern': fields({
    type: requiredName(QUALIFIED_NAME),
    status: unlessEmpty(oneOf('True', 'False', 'Unknown')),
  }),
  'batch.v1.SuccessPolicy': fields({ rules: [required, atMost(MOST_RULES)] }),
  'batch.v1.SuccessPolicyRule': fields(
    { succeededCount: nonNegative, succeededIndexes: maxBytes(64 * 1024) },
    atLeastOneOf('succeededCount', 'succeededIndexes'),
  ),
};
