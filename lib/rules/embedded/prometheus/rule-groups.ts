/** Alerting and recording rules, in a rule file or a PrometheusRule. */
import type { Field } from '../../../schema/field';
import { anyFilled, unique } from '../../builtin/dsl/relations';
import { all, type Check, forbid } from '../../builtin/dsl/values';
import {
  type ConfigSchema,
  exclusive,
  lenient,
  list,
  map,
  needs,
  NUMBER,
  refuse,
  struct,
  suspect,
  text,
  TEXT,
  TEXTS,
} from '../config-schema';
import { checkAlertTemplate } from './alert-template';
import { DURATION, labelKeys, OPTIONAL_DURATION, parseDuration } from './values';

const TEMPLATE: ConfigSchema = { ...TEXT, isTemplate: true };

const LABELS = map(TEMPLATE, labelKeys, (labels) => forbid(labels.get('__name__'), 'among the labels of a rule'));

const RECORD = text((record) => {
  const name = record.text ?? '';
  if (/[{}]/.test(name)) {
    refuse(record, "A recorded metric's name may not have braces.", 'move the selector to expr, or to labels.');
  } else if (!/^([a-zA-Z_:][\w:.]*)?$/.test(name)) {
    suspect(record, "Before Prometheus 3, a metric's name has only letters, digits, _ and :.", 'rename it.');
  }
});

const EXPRESSION = text((field) => (require('./promql') as typeof import('./promql')).checkPromql(field));

const isComplete = all(anyFilled('alert', 'record'), needs('expr'));

/** Prometheus 2 reads the word null as a name or an expression. */
const checkComplete: Check = (rule) => {
  const hasNull = ['alert', 'record', 'expr'].some((key) => rule.get(key).value === null);
  (hasNull ? lenient(isComplete) : isComplete)(rule);
};

const checkRule: Check = (rule) => {
  if (rule.get('alert').isFilled) {
    for (const key of ['labels', 'annotations']) rule.get(key).entries.forEach(checkAlertTemplate);
  } else if (rule.get('record').isFilled) {
    const waits = ['for', 'keep_firing_for'].map((key) => rule.get(key));
    const isSet = ({ text: duration }: Field): boolean => Boolean(parseDuration(duration));
    for (const field of [rule.get('annotations'), ...waits.filter(isSet)]) forbid(field, 'in a recording rule');
  }
};

function ruleGroups(duration: ConfigSchema): ConfigSchema {
  const rule = struct(
    {
      record: RECORD,
      alert: TEXT,
      expr: EXPRESSION,
      'for keep_firing_for': duration,
      labels: LABELS,
      annotations: map(TEMPLATE, labelKeys),
    },
    exclusive('alert record'),
    checkComplete,
    checkRule,
  );
  const group = struct(
    {
      name: TEXT,
      'interval query_offset': duration,
      limit: NUMBER,
      labels: LABELS,
      rules: list(rule),
      // The rulers of Thanos and Mimir read these.
      partial_response_strategy: TEXT,
      source_tenants: TEXTS,
      evaluation_delay: duration,
    },
    needs('name'),
  );
  return struct({ groups: list(group, unique('name')) });
}

export const RULE_FILE = ruleGroups(DURATION);
export const RULE_SPEC = ruleGroups(OPTIONAL_DURATION);
