import type { RuleCase } from '../../../../support/rule-case';
import { container, cronJob, job, template, workload } from '../../../../support/workloads';

const deployment = (spec = {}) => workload('Deployment', spec);
const rolling = (maxUnavailable, maxSurge) => ({ rollingUpdate: { maxUnavailable, maxSurge } });
const expression = (operator) => ({ selector: { matchExpressions: [{ key: 'app', operator, values: ['shop'] }] } });
const indexed = (spec = {}) => job({ completionMode: 'Indexed', completions: 5, ...spec });
const succeeds = (succeededIndexes) => indexed({ successPolicy: { rules: [{ succeededIndexes }] } });
const failsOn = (onExitCodes) => job({ podFailurePolicy: { rules: [{ action: 'FailJob', onExitCodes }] } });
const named = (name, object) => ({ ...object, metadata: { name } });

const claiming = (name) =>
  workload('StatefulSet', {
    template: template({ containers: [container({ volumeMounts: [{ name: 'data', mountPath: '/data' }] })] }),
    volumeClaimTemplates: [
      { metadata: { name }, spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } } },
    ],
  });

// prettier-ignore
const ROWS: [title: string, rule: string, path: string, refused: object, accepted: object][] = [
  ['a label that differs', 'selector-mismatch', 'spec.selector.matchLabels.app',
    deployment({ template: template({}, { app: 'shops' }) }), deployment()],
  ['an expression that excludes the pods', 'selector-mismatch', 'spec.selector.matchExpressions[0]',
    workload('DaemonSet', expression('NotIn')), workload('DaemonSet', expression('In'))],
  ['an empty selector', 'required-field', 'spec.selector', workload('ReplicaSet', { selector: {} }), workload('ReplicaSet')],
  ['pods that end in a Deployment', 'conflicting-fields', 'spec.template.spec.restartPolicy',
    deployment({ template: template({ restartPolicy: 'Never' }) }), deployment({ template: template({ restartPolicy: '' }) })],
  ['a rollout that cannot start', 'conflicting-fields', 'spec.strategy.rollingUpdate.maxUnavailable',
    deployment({ strategy: rolling('0%', 0) }), deployment({ strategy: rolling(0, '200%') })],
  ['a number of pods in quotes', 'invalid-format', 'spec.strategy.rollingUpdate.maxSurge',
    deployment({ strategy: rolling(0, '1') }), deployment({ strategy: rolling(0, 1) })],
  ['a surge beside the default unavailability', 'conflicting-fields', 'spec.updateStrategy.rollingUpdate.maxSurge',
    workload('DaemonSet', { updateStrategy: rolling(undefined, 1) }), workload('DaemonSet', { updateStrategy: rolling(0, 1) })],
  ['readiness beyond the default deadline', 'out-of-range', 'spec.minReadySeconds',
    deployment({ minReadySeconds: 600 }), deployment({ minReadySeconds: 599 })],
  ['a mount of no claim template', 'undeclared-name', 'spec.template.spec.containers[0].volumeMounts[0].name',
    claiming('date'), claiming('data')],
  ['a Job whose pods never end', 'required-field', 'spec.template.spec.restartPolicy', job({ template: template() }), job()],
  ['a selector on a Job', 'conflicting-fields', 'spec.selector.matchLabels.app',
    job({ selector: { matchLabels: { app: 'shop' } } }), job({ selector: { matchLabels: { app: 'shop' } }, manualSelector: true })],
  ['the labels of an exported Job', 'conflicting-fields', 'spec.template.metadata.labels.controller-uid',
    job({ template: template({ restartPolicy: 'Never' }, { 'controller-uid': 'a' }) }),
    job({ template: template({ restartPolicy: 'Never' }, { 'job-name': 'shop' }) })],
  ['a Job name too long for a label', 'invalid-name', 'metadata.name', named('a'.repeat(64), job()), named('a'.repeat(63), job())],
  ['an Indexed Job name too long for a hostname', 'invalid-name', 'metadata.name',
    named('a'.repeat(62), indexed()), named('a'.repeat(61), indexed())],
  ['parallel indexes without a count', 'required-field', 'spec.completions',
    job({ completionMode: 'Indexed', parallelism: 2 }), job({ completionMode: 'Indexed' })],
  ['an index beyond the last', 'invalid-format', 'spec.successPolicy.rules[0].succeededIndexes', succeeds('0,3-5'), succeeds('0,3-4')],
  ['exit codes out of order', 'invalid-format', 'spec.podFailurePolicy.rules[0].onExitCodes.values[1]',
    failsOn({ operator: 'In', values: [2, 1] }), failsOn({ operator: 'NotIn', values: [0, 1] })],
  ['a schedule with seconds', 'invalid-schedule', 'spec.schedule', cronJob({ schedule: '0 0 2 * * *' }), cronJob({ schedule: '0 2 * * *' })],
  ['Sunday as 7', 'invalid-schedule', 'spec.schedule', cronJob({ schedule: '0 2 * * 7' }), cronJob({ schedule: '0 2 * * SUN' })],
  ['a zone in the schedule', 'invalid-schedule', 'spec.schedule',
    cronJob({ schedule: 'CRON_TZ=UTC 0 2 * * *' }), cronJob({ timeZone: 'UTC' })],
  ['a zone that does not exist', 'invalid-schedule', 'spec.timeZone',
    cronJob({ timeZone: 'America/San_Francisco' }), cronJob({ timeZone: 'America/Los_Angeles' })],
];

export const cases: RuleCase[] = ROWS.map(([title, rule, path, refused, accepted]) => ({
  title,
  rule,
  path,
  refused,
  accepted,
}));
