/** Containers that the API server takes and the kubelet can't run. Every synth runs this, so each check exits early. */
import { isMap, type Value, valueAt } from '../../core/value';
import { imageFault } from '../../kubernetes/formats/image';
import type { Field } from '../../schema/field';
import { amountOf, ONE } from '../builtin/amounts';
import { allContainers } from '../builtin/pod/pod-spec';
import { handlersOf, runsOnWindows } from './pods';
import { invalidImage, missingProbePort, runsAsRoot, wrongUnit } from './rules';

function checkImage(image: Field): void {
  // An OpenShift trigger fills in an image that is blank.
  const fault = image.text?.trim() ? imageFault(image.text) : undefined;
  if (fault) image.report(invalidImage, `${image.shown} is not an image reference, so the pod would not start.`, fault);
}

function checkProbePorts(container: Field): void {
  for (const handler of handlersOf(container)) {
    const port = handler.at(handler.has('httpGet') ? 'httpGet' : 'tcpSocket', 'port');
    if (port.text === undefined || /^\d*$/.test(port.text)) continue;
    const ports = container.get('ports');
    const names = ports.items.map((each) => each.get('name'));
    if (ports.isUnknown || names.some((name) => name.isUnknown || name.text === port.text)) continue;
    const theirs = names.flatMap(({ text }) => text || []).join(', ');
    const fix = `give a port of this container that name, or use a number${theirs && ` or one of ${theirs}`}.`;
    port.report(missingProbePort, `The container has no port named ${port.shown}, so the kubelet can't run this.`, fix);
  }
}

function checkUser(container: Field, spec: Field): void {
  const setting = (key: string): Field => {
    const own = container.at('securityContext', key);
    return own.isAbsent ? spec.at('securityContext', key) : own;
  };
  const user = setting('runAsUser');
  if (user.number !== 0 || !setting('runAsNonRoot').boolean || runsOnWindows(spec)) return;
  const message = `The container ${container.get('name').shown} has runAsNonRoot and the user 0, so the kubelet would not start it.`;
  user.report(runsAsRoot, message, 'use another user, or set runAsNonRoot: false on that container.');
}

/** No container runs in fewer bytes, and no node has as many CPUs. */
const IMPLAUSIBLE = 100_000n * ONE;
const USUAL_BYTES = /^[1-9]\d*[MG]i?$/;
const USUAL_CPUS = /^(\d+m|[\d.]{1,4})$/;

function hasUsualUnits(amounts: Value | undefined): boolean {
  if (!isMap(amounts)) return true;
  const { memory = '1Gi', 'ephemeral-storage': storage = '1Gi', cpu = 1 } = amounts;
  return USUAL_BYTES.test(String(memory)) && USUAL_BYTES.test(String(storage)) && USUAL_CPUS.test(String(cpu));
}

function checkUnits(container: Field, key: 'requests' | 'limits'): void {
  if (hasUsualUnits(valueAt(container.value, 'resources', key))) return;
  for (const field of container.at('resources', key).entries) {
    const [amount = 0n, digits = ''] = [amountOf(field), /^[\d.]+(?=m?$|[MG]i?$)/.exec(String(field.value))?.[0]];
    if (digits === '' || amount === 0n) continue;
    if (field.name === 'cpu' && amount >= IMPLAUSIBLE) {
      // A limit is the request too, where there is none.
      const isRequest = key === 'requests' || container.at('resources', 'requests', 'cpu').isAbsent;
      const message = `${field.shown} is ${amount / ONE} CPUs, which no node has.`;
      field.report(wrongUnit, message, `did you mean ${digits}m?`, isRequest ? undefined : { severity: 'warning' });
    } else if (
      (field.name === 'memory' || field.name === 'ephemeral-storage') &&
      amount < IMPLAUSIBLE &&
      amount !== ONE
    ) {
      const unit = field.text?.endsWith('m') ? 'm stands for thousandths of a byte' : 'a bare number counts bytes';
      const message = `${field.shown} is too little for any container: ${unit}.`;
      field.report(
        wrongUnit,
        message,
        `did you mean ${digits}Mi?`,
        key === 'limits' ? undefined : { severity: 'warning' },
      );
    }
  }
}

function usesVariables({ value }: Field): boolean {
  const has = (text: Value | undefined): boolean => typeof text === 'string' && text.includes('$(');
  return ['env', 'command', 'args'].some((key) => {
    const list = valueAt(value, key);
    return Array.isArray(list) && list.some((item) => has(isMap(item) ? item.value : item));
  });
}

export function checkContainers(spec: Field): void {
  for (const container of allContainers(spec)) {
    checkImage(container.get('image'));
    checkProbePorts(container);
    if (container.has('securityContext') || spec.has('securityContext')) checkUser(container, spec);
    checkUnits(container, 'requests');
    checkUnits(container, 'limits');
    if (container.has('env') && usesVariables(container)) {
      (require('./variables') as typeof import('./variables')).checkVariables(container);
    }
  }
}
