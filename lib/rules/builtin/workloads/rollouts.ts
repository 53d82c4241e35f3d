/** How a workload replaces its pods. */
import type { Field } from '../../../schema/field';
import { invalidFormat, outOfRange } from '../../../schema/rules';
import { forbidSet } from '../dsl/relations';
import { nonNegative } from '../dsl/values';
import { kept, needsGateFor } from '../pod/gates';
import { conflictingFields } from '../rules';

/** Checks a number of pods or a percentage of them, and returns its figure where that is valid and known. */
function checkedShare(field: Field, fallback: number, mostPercent = 100): number | undefined {
  const { text } = field;
  if (text === undefined) {
    nonNegative(field);
    return field.numberOr(fallback);
  }
  if (!/^\d+%$/.test(text)) {
    const fix = /^\d+$/.test(text)
      ? `write the number ${text} unquoted, or '${text}%'.`
      : "write one such as 1 or '25%'.";
    field.report(invalidFormat, `${field.shown} is neither a number nor a percentage.`, fix);
    return undefined;
  }
  if (parseInt(text, 10) > mostPercent) field.report(outOfRange, `${field.shown} is above 100%.`, 'use 100% or less.');
  return parseInt(text, 10);
}

function reportStuck(maxUnavailable: Field): void {
  const message = 'With no pod unavailable and none extra, a rollout could never start.';
  maxUnavailable.report(conflictingFields, message, 'raise maxUnavailable or maxSurge above 0.');
}

/** The settings of a rolling update, where that is certainly the strategy. */
function rollingUpdateOf(strategy: Field): Field | undefined {
  return strategy.get('type').textOr('RollingUpdate') === 'RollingUpdate' ? strategy.get('rollingUpdate') : undefined;
}

function forbidRollingUpdate(strategy: Field, type: string): void {
  if (strategy.get('type').text === type) forbidSet(strategy.get('rollingUpdate'), `when the type is ${type}`);
}

export function checkDeploymentStrategy(strategy: Field): void {
  forbidRollingUpdate(strategy, 'Recreate');
  const rolling = rollingUpdateOf(strategy);
  if (rolling === undefined) return;
  const unavailable = checkedShare(rolling.get('maxUnavailable'), 25);
  const surge = checkedShare(rolling.get('maxSurge'), 25, Infinity);
  if (unavailable === 0 && surge === 0) reportStuck(rolling.get('maxUnavailable'));
}

export function checkDaemonSetStrategy(strategy: Field): void {
  const rolling = rollingUpdateOf(strategy);
  if (rolling === undefined) return;
  const unavailable = checkedShare(rolling.get('maxUnavailable'), 1);
  const surge = checkedShare(rolling.get('maxSurge'), 0);
  if (unavailable === 0 && surge === 0) reportStuck(rolling.get('maxUnavailable'));
  if (!unavailable || !surge) return;
  const message = 'A DaemonSet either surges or lets pods be unavailable, and maxUnavailable is 1 unless it is set.';
  rolling.get('maxSurge').report(conflictingFields, message, 'set maxUnavailable to 0, or remove maxSurge.');
}

export function checkStatefulSetStrategy(strategy: Field): void {
  needsGateFor('StatefulSetRecreateStrategy', strategy.get('type'), 'Recreate');
  forbidRollingUpdate(strategy, 'OnDelete');
  const rolling = rollingUpdateOf(strategy);
  if (rolling === undefined) return;
  nonNegative(rolling.get('partition'));
  const unavailable = kept(rolling.get('maxUnavailable'));
  if (unavailable && checkedShare(unavailable, 1) === 0) {
    unavailable.report(outOfRange, 'With no pod unavailable, a rollout could never start.', 'use 1 or more.');
  }
}

export function checkProgressDeadline(spec: Field): void {
  const [deadline, minReady] = [spec.get('progressDeadlineSeconds'), spec.get('minReadySeconds')];
  const [allowed, needed] = [deadline.numberOr(600), minReady.numberOr(0)];
  if (allowed === undefined || needed === undefined || allowed > needed) return;
  const message = `A rollout has ${allowed} seconds to make progress, and a pod needs ${needed} to count as ready.`;
  const place = deadline.isSet ? deadline : minReady;
  place.report(outOfRange, message, 'set progressDeadlineSeconds above minReadySeconds.');
}
