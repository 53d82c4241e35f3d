/** Probes and lifecycle hooks. */
import { PORT_NAME, type TextForm } from '../../../kubernetes/formats/names';
import { SINCE } from '../../../kubernetes/versions';
import type { Field } from '../../../schema/field';
import { outOfRange } from '../../../schema/rules';
import { demand, forbidSet, requiredForm } from '../dsl/relations';
import {
  all,
  atMostOneOf,
  type Check,
  exactlyOneOf,
  fields,
  named,
  nonNegative,
  portNumber,
  positive,
  required,
  type TypeChecks,
  unlessEmpty,
} from '../dsl/values';
import { invalidName } from '../rules';
import { kept, needsGate } from './gates';
import { isInPod } from './pod-spec';

const HEADER_NAME: TextForm = {
  name: 'an HTTP header name',
  advice: 'use letters, digits and "-".',
  test: (text) => /^[-A-Za-z0-9]+$/.test(text),
};

const portName = named(PORT_NAME);

const portNumberOrName: Check = all(
  required,
  unlessEmpty(portNumber, (port) => {
    if (!/^\d{1,5}$/.test(port.text ?? '')) return portName(port);
    const message = `${port.shown} is a string, so it is taken as the name of a port, and a name needs a letter.`;
    port.report(invalidName, message, `write the number ${Number(port.text)}, unquoted.`);
  }),
);

/** For a liveness or startup probe. */
export function succeedsOnce(probe: Field): void {
  const threshold = probe.get('successThreshold');
  if ((threshold.number ?? 1) <= 1) return;
  threshold.report(outOfRange, 'Only a readiness probe may wait for more than one success.', 'remove it, or write 1.');
}

export function hasNoGracePeriod(probe: Field): void {
  forbidSet(probe.get('terminationGracePeriodSeconds'), 'on a readiness probe, which never stops a container');
}

function gracePeriodOf(spec: Field): number | undefined {
  const seconds = spec.get('terminationGracePeriodSeconds').numberOr(30);
  return seconds !== undefined && seconds < 0 && isInPod(spec) ? 1 : seconds;
}

function checkSleep(sleep: Field | undefined, spec: Field): void {
  if (!sleep?.isSet) return;
  const seconds = sleep.get('seconds');
  const [length, gracePeriod] = [seconds.numberOr(0), gracePeriodOf(spec)];
  if (length === undefined || gracePeriod === undefined || length <= gracePeriod) return;
  const message = `The sleep is longer than the pod's grace period of ${gracePeriod} seconds.`;
  seconds.report(outOfRange, message, 'shorten it, or raise terminationGracePeriodSeconds.');
}

/** Checks a container's lifecycle against its pod. */
export function checkLifecycle(lifecycle: Field, spec: Field): void {
  if (!lifecycle.isSet) return;
  for (const hook of ['postStart', 'preStop']) checkSleep(kept(lifecycle.at(hook, 'sleep')), spec);
  const signal = kept(lifecycle.get('stopSignal'));
  if (!signal?.isSet) return;
  demand(spec.at('os', 'name'), 'when a container has a stopSignal');
  if (spec.at('os', 'name').text === 'windows' && signal.text !== 'SIGKILL' && signal.text !== 'SIGTERM') {
    forbidSet(signal, 'to anything but SIGKILL or SIGTERM in a Windows pod');
  }
}

const OLD_HOOK_ACTIONS = ['exec', 'httpGet', 'tcpSocket'];
const oneHookAction = exactlyOneOf(...OLD_HOOK_ACTIONS, 'sleep');

const hookAction: Check = (hook) => {
  const sleep = hook.get('sleep');
  if (kept(sleep) || sleep.isAbsent) oneHookAction(hook);
  else if (OLD_HOOK_ACTIONS.every((key) => hook.get(key).isAbsent)) needsGate('PodLifecycleSleepAction', sleep);
  else atMostOneOf(...OLD_HOOK_ACTIONS)(hook);
};

export const PROBE_CHECKS: TypeChecks = {
  'core.v1.Probe': fields(
    {
      initialDelaySeconds: nonNegative,
      timeoutSeconds: nonNegative,
      periodSeconds: nonNegative,
      successThreshold: nonNegative,
      failureThreshold: nonNegative,
      terminationGracePeriodSeconds: positive,
    },
    exactlyOneOf('exec', 'httpGet', 'tcpSocket', 'grpc'),
  ),
  'core.v1.LifecycleHandler': hookAction,
  'core.v1.ExecAction': fields({ command: required }),
  'core.v1.HTTPGetAction': fields({ port: portNumberOrName }),
  'core.v1.HTTPHeader': fields({ name: requiredForm(HEADER_NAME) }),
  'core.v1.TCPSocketAction': fields({ port: portNumberOrName }),
  'core.v1.GRPCAction': fields({ port: [required, unlessEmpty(portNumber)] }),
  'core.v1.SleepAction': fields({
    seconds: [
      nonNegative,
      (seconds) =>
        seconds.context.target.kubernetes < SINCE.PodLifecycleSleepActionAllowZero &&
        demand(seconds, `above 0 before Kubernetes 1.${SINCE.PodLifecycleSleepActionAllowZero}`),
    ],
  }),
};
