import type { Field } from '../../schema/field';
import { eachEntry } from '../../rules/builtin/dsl/relations';
import { all, type Check, oneOf, unlessEmpty } from '../../rules/builtin/dsl/values';
import {
  annotationsOf,
  anything,
  choice,
  decimalText,
  duration,
  ignores,
  integerIn,
  integerText,
  ordered,
  quantity,
  quoted,
  report,
  secondsIn,
  textThat,
  unlessSetting,
  words,
} from '../dsl';

const AUTOSCALING = 'autoscaling.knative.dev';
const [KPA, HPA] = [`kpa.${AUTOSCALING}`, `hpa.${AUTOSCALING}`];

const wholeSeconds = textThat('a whole number of seconds', 'round it.', (text) =>
  Number.isInteger(secondsIn(text) ?? 0),
);
const seconds = (min: string, max?: string): Check => all(duration(min, max), wholeSeconds);

const notZero: Check = (field) => {
  if (integerIn(field) === 0) report(field, 'A revision starts with at least one pod.', 'use 1 or more.');
};

const autoscaling = annotationsOf(AUTOSCALING, {
  class: (field) => (field.text?.endsWith('.knative.dev') ? oneOf(KPA, HPA) : shortClass)(field),
  'min-scale minScale max-scale maxScale': integerText(0),
  'initial-scale initialScale': [integerText(0), unlessSetting('allow-zero-initial-scale: "true"', notZero)],
  'activation-scale': integerText(2),
  target: decimalText(0.01),
  'target-utilization-percentage targetUtilizationPercentage': decimalText(1, 100),
  'target-burst-capacity targetBurstCapacity': (field) => Number(field.text) !== -1 && decimalText(0)(field),
  'panic-window-percentage panicWindowPercentage': decimalText(1, 100),
  'panic-threshold-percentage panicThresholdPercentage': decimalText(110, 1000),
  window: seconds('6s', '1h'),
  'scale-down-delay scaleDownDelay': seconds('0s', '1h'),
  'scale-to-zero-pod-retention-period scaleToZeroPodRetentionPeriod': duration('0s', '1h'),
  'metric metric-aggregation-algorithm metricAggregationAlgorithm': anything,
});

/** Knative leaves an unknown class to another autoscaler, so with a bare `kpa` or `hpa` nothing scales the revision. */
const shortClass = ignores(
  textThat("an autoscaler's class", `write ${KPA} or ${HPA}.`, (text) => !/^[kh]pa$/i.test(text)),
);

const scalesAgree: Check = (map) => {
  const at = (key: string, olderKey = key): Field =>
    map.get(`${AUTOSCALING}/${map.has(`${AUTOSCALING}/${key}`) ? key : olderKey}`);
  const [min, activation] = [at('min-scale', 'minScale'), at('activation-scale')];
  // A maximum of 0 is none.
  const most = integerIn(at('max-scale', 'maxScale')) || undefined;
  ordered(min, [integerIn(min), most], 'max-scale');
  ordered(min, [integerIn(min), integerIn(activation)], 'activation-scale');
  ordered(activation, [integerIn(activation), most], 'max-scale');

  const [scaler, metric] = [at('class'), oneOf('concurrency', 'rps')];
  if (scaler.isAbsent) unlessSetting(`pod-autoscaler-class: ${HPA}`, metric)(at('metric'));
  if (scaler.text !== KPA) return;
  metric(at('metric'));
  choice('linear weighted-exponential weightedExponential')(
    at('metric-aggregation-algorithm', 'metricAggregationAlgorithm'),
  );
};

const NETWORKING = words(`ingress.class ingress-class certificate.class certificate-class disableAutoTLS
  disable-auto-tls disable-external-domain-tls httpOption http-protocol`).map((key) => `networking.knative.dev/${key}`);

function misplaced(isMisplaced: (key: string) => boolean, message: string, fix: string): Check {
  return eachEntry((entry) => isMisplaced(entry.name ?? '') && report(entry, message, fix));
}

export const REVISION_ANNOTATIONS: Check = all(
  quoted,
  autoscaling,
  scalesAgree,
  annotationsOf('serving.knative.dev', { 'progress-deadline': unlessEmpty(seconds('0s')) }),
  annotationsOf('queue.sidecar.serving.knative.dev', {
    'resource-percentage resourcePercentage': decimalText(0.1, 100),
    'cpu-resource-request cpu-resource-limit memory-resource-request memory-resource-limit': quantity,
    'ephemeral-storage-resource-request ephemeral-storage-resource-limit': quantity,
  }),
  misplaced(
    (key) => key.startsWith('networking.knative.dev') && !NETWORKING.includes(key),
    'A revision takes no such annotation.',
    'remove it. Visibility is a label of the Service.',
  ),
);

/** Those of a Service, a Configuration or a Route itself. */
export const OWN_ANNOTATIONS: Check = all(
  annotationsOf('serving.knative.dev', { 'rollout-duration rolloutDuration': unlessEmpty(seconds('0s')) }),
  misplaced(
    (key) => key.startsWith(AUTOSCALING),
    'Autoscaling is set for each revision.',
    'move it to spec.template.metadata.annotations.',
  ),
);
