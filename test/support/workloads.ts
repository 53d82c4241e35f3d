/** The smallest valid objects that make pods. Each takes what to add to its spec. */

export const container = (rest = {}) => ({ name: 'main', image: 'registry.example/shop:1.0', ...rest });

const podSpec = (rest = {}) => ({ containers: [container()], ...rest });
const object = (apiVersion, kind, spec) => ({ apiVersion, kind, metadata: { name: 'shop' }, spec });

export const pod = (spec = {}) => object('v1', 'Pod', podSpec(spec));

export const template = (spec = {}, labels: object = { app: 'shop' }) => ({
  metadata: { labels },
  spec: podSpec(spec),
});

/** A Deployment, ReplicaSet, StatefulSet or DaemonSet. */
export const workload = (kind, spec = {}) =>
  object('apps/v1', kind, { selector: { matchLabels: { app: 'shop' } }, template: template(), ...spec });

export const job = (spec = {}) =>
  object('batch/v1', 'Job', { template: template({ restartPolicy: 'Never' }), ...spec });

export const cronJob = (spec = {}) =>
  object('batch/v1', 'CronJob', { schedule: '@daily', jobTemplate: { spec: job().spec }, ...spec });
