/** Every synth asks this of every pod, so it reads plain values, and spares most synths the checks of containers. */
import { isMap, type Value, valueAt, type ValueMap } from '../../core/value';

const USUAL_IMAGE = /^(?=.{1,200}$)[a-z\d]+(?:[./-][a-z\d]+)*(?::\w[\w.-]{0,127})?$/;
const USUAL_BYTES = /^[1-9]\d*[MG]i?$/;
const USUAL_CPUS = /^(\d{1,6}m|[\d.]{1,4})$/;
const NONE: readonly Value[] = [];

const listOf = (value: Value | undefined): readonly Value[] => (Array.isArray(value) ? value : NONE);
const matches = (value: Value | undefined, usual: RegExp): boolean =>
  typeof value === 'object' || value === undefined || usual.test(String(value));

function hasUsualUnits(amounts: Value | undefined): boolean {
  if (!isMap(amounts)) return true;
  const { memory, 'ephemeral-storage': storage, cpu } = amounts;
  return matches(memory, USUAL_BYTES) && matches(storage, USUAL_BYTES) && matches(cpu, USUAL_CPUS);
}

function isPlainProbe(probe: Value | undefined, ports: Value | undefined): boolean {
  if (!isMap(probe)) return true;
  const port = valueAt(probe.httpGet ?? probe.tcpSocket, 'port');
  return !probe.exec && (typeof port !== 'string' || listOf(ports).some((each) => isMap(each) && each.name === port));
}

function usesVariable(item: Value): boolean {
  const text = isMap(item) ? item.value : item;
  return typeof text === 'string' && text.includes('$(');
}

const runsAsZero = ({ securityContext }: ValueMap): boolean =>
  isMap(securityContext) && securityContext.runAsUser === 0;

function isPlainContainer(container: Value): boolean {
  if (!isMap(container)) return true;
  const { image, ports, resources, command, args, env, volumeMounts } = container;
  return (
    matches(image, USUAL_IMAGE) &&
    isPlainProbe(container.livenessProbe, ports) &&
    isPlainProbe(container.readinessProbe, ports) &&
    isPlainProbe(container.startupProbe, ports) &&
    !container.lifecycle &&
    !runsAsZero(container) &&
    (!isMap(resources) || (hasUsualUnits(resources.requests) && hasUsualUnits(resources.limits))) &&
    !(listOf(env).some(usesVariable) || listOf(command).some(usesVariable) || listOf(args).some(usesVariable)) &&
    !listOf(volumeMounts).some((mount) => command || (isMap(mount) && mount.subPath))
  );
}

/** Whether the checks that look at nothing but a pod's spec would find nothing in this one. */
export function isPlainPod(spec: Value | undefined): boolean {
  if (!isMap(spec)) return true;
  return (
    !runsAsZero(spec) &&
    listOf(spec.containers).every(isPlainContainer) &&
    listOf(spec.initContainers).every(isPlainContainer)
  );
}
